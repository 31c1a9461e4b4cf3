"""What a level costs, against what the project allows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ...engine import Hull, TriangleMesh
from ...engine.definitions import is_ever_dynamic
from ..findings import Finding
from ..scene import Scene, SceneBody
from ..settings import TOTALS
from ..visual import Visual
from .subject import Subject
from .verdict import Total

MOST_NAMED = 3  # of the costliest objects: enough to start on
# One object is to blame if the rest fit the budget, and it costs this many times the next.
OUTSTANDING = 2

_REMEDIES = {
    "bodies": "Join static pieces into fewer objects, or give decoration the role None",
    "dynamic_bodies": "Make static what need not move",
    "colliders": "Lower Max Parts or raise Tolerance on the costliest objects",
    "hull_vertices": "Give the costliest objects simpler shapes, or lower max_hull_vertices",
    "collision_triangles": "Set Max Triangles or add a `physics` Decimate on the costliest objects",
    "visual_triangles": "Simplify the costliest meshes",
    "joints": "Use fewer links, or make one body of parts that are welded together",
    "pieces": "Break things into fewer pieces",
    "particles": "Give ropes and cloth fewer vertices",
}


def totals_of(subject: Subject) -> tuple[Total, ...]:
    amounts: Counter[str] = Counter()
    for _, costs in _costs(subject.scene):
        amounts.update(costs)
    budgets = subject.settings.budgets
    return tuple(Total(key, label, amounts[key], budgets.get(key)) for key, label in TOTALS.items())


def exceeded(subject: Subject, totals: Sequence[Total]) -> Iterator[Finding]:
    for total in totals:
        if total.budget is not None and total.amount > total.budget:
            shares = [(costs.get(total.name, 0), name) for name, costs in _costs(subject.scene)]
            shares.sort(key=lambda share: -share[0])
            yield _over(total, total.budget, shares[:MOST_NAMED])


def costs_of(entry: SceneBody) -> dict[str, int]:
    """What a body adds to the totals while it is whole."""
    shapes = [collider.shape for collider in entry.body.colliders]
    return {
        "bodies": 1,
        "dynamic_bodies": int(is_ever_dynamic(entry.body)),
        "colliders": len(shapes),
        "hull_vertices": sum(len(each.points) for each in shapes if isinstance(each, Hull)),
        "collision_triangles": sum(
            len(each.triangles) for each in shapes if isinstance(each, TriangleMesh)
        ),
        "visual_triangles": _triangles(entry.visual),
        "pieces": len(entry.fracture.pieces) if entry.fracture else 0,
    }


def _costs(scene: Scene) -> Iterator[tuple[str, dict[str, int]]]:
    for entry in scene.bodies:
        yield entry.name, costs_of(entry)
    for placement in scene.scenery:
        yield placement.name, {"visual_triangles": _triangles(placement.visual)}
    for joint in scene.joints:
        yield joint.name, {"joints": 1}
    for soft in scene.soft_bodies:
        drawn = _triangles(soft.surface.visual if soft.surface else None)
        yield soft.name, {"particles": len(soft.body.points), "visual_triangles": drawn}


def _triangles(visual: Visual | None) -> int:
    return len(visual.triangles) if visual else 0


def _over(total: Total, budget: int, costliest: list[tuple[int, str]]) -> Finding:
    excess = total.amount - budget
    message = f"{total.label}: {total.amount:,}, which is {excess:,} over the budget of {budget:,}."
    named = {name: cost for cost, name in costliest if cost > 1}
    if named:
        listed = ", ".join(f'"{name}" ({cost:,})' for name, cost in named.items())
        message += f" The costliest: {listed}."
    first, second, *_ = *named.values(), 0, 0
    culprit = next(iter(named)) if first >= max(excess, OUTSTANDING * second) else None
    return Finding(
        "budget-exceeded",
        "error",
        culprit,
        message,
        f"{_REMEDIES[total.name]}. Or raise {total.name} under [budgets] in rigidkit.toml.",
        others=tuple(name for name in named if name != culprit),
    )
