"""What a report says of each body, as plain data for JSON."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from ...engine import Hull, TriangleMesh
from ...engine.definitions import is_ever_dynamic
from ..scene import Scene, SceneBody
from ..shapes.wording import shapes_text
from ..soft.entry import SceneSoftBody


@dataclass(frozen=True)
class Cost:
    """What a game has to store and test for one body."""

    shapes: int
    hull_vertices: int
    triangles: int  # of its triangle mesh colliders
    pieces: int  # that it breaks into
    visual_triangles: int

    @property
    def elements(self) -> int:
        """A rough measure by which to sort bodies."""
        return self.shapes + self.hull_vertices + self.triangles + self.pieces


def cost_of(entry: SceneBody) -> Cost:
    shapes = [collider.shape for collider in entry.body.colliders]
    return Cost(
        len(shapes),
        sum(len(shape.points) for shape in shapes if isinstance(shape, Hull)),
        sum(len(shape.triangles) for shape in shapes if isinstance(shape, TriangleMesh)),
        len(entry.fracture.pieces) if entry.fracture else 0,
        len(entry.visual.triangles) if entry.visual else 0,
    )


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
