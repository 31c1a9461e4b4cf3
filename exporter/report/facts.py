"""What a report says of each body, as plain data for JSON."""

from __future__ import annotations

from dataclasses import asdict, dataclass, fields
from typing import Any

from ...engine.definitions import is_ever_dynamic
from ..checks.budgets import costs_of
from ..scene import Scene, SceneBody
from ..soft.entry import SceneSoftBody
from ..wording import shapes_text


@dataclass(frozen=True)
class Cost:
    """What one body adds to the totals of these names."""

    colliders: int
    hull_vertices: int
    collision_triangles: int
    visual_triangles: int
    pieces: int

    @property
    def elements(self) -> int:
        """A rough measure of what collision has to store and test, by which to sort bodies."""
        return self.colliders + self.hull_vertices + self.collision_triangles + self.pieces


def cost_of(entry: SceneBody) -> Cost:
    costs = costs_of(entry)
    return Cost(*(costs[field.name] for field in fields(Cost)))


def facts(scene: Scene) -> dict[str, Any]:
    return {
        "bodies": [_body(entry) for entry in scene.bodies],
        "soft_bodies": [_soft_body(entry) for entry in scene.soft_bodies],
    }


def _body(entry: SceneBody) -> dict[str, Any]:
    body = entry.body
    return {
        "name": entry.name,
        "motion": body.motion,
        "trigger": body.trigger,
        "mass": body.mass if is_ever_dynamic(body) else None,
        "shape": shapes_text(body.colliders),
        "reason": entry.reason,
        "error": asdict(entry.error) if entry.error else None,
        "cost": asdict(cost_of(entry)),
    }


def _soft_body(entry: SceneSoftBody) -> dict[str, Any]:
    cost = {
        "particles": len(entry.body.points),
        "visual_triangles": len(entry.visual.triangles) if entry.visual else 0,
    }
    return {"name": entry.name, "cost": cost}
