"""What lies under a body as the level starts, whether or not that can hold it."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal

from ....engine import Body, BodyHandle, Collider, TriangleMesh, World
from ....engine.values import Array
from ...layers import layers_agree
from ...scene import Placement, SceneBody
from .falling import reach
from .run import Run

Kind = Literal["body", "trigger", "unmet", "scenery", "mesh"]

_RESTING = 0.05  # m: a body no higher than this over a trigger was meant to stand on it
_PAST = 1e-4  # m by which a ray goes on from a surface that does not count
_MOST_SURFACES = 16  # that a ray passes: its own body's, and those of triggers


@dataclass(frozen=True)
class Underlay:
    kind: Kind  # "unmet": their layers differ; "mesh": a body's, where its collider is not
    name: str


class Survey:
    """A still copy of the level, in which rays also see scenery and the meshes of `misfits`."""

    def __init__(self, run: Run, down: Array, misfits: Container[object]) -> None:
        self._run, self._down, self._world = run, down, World(threads=1)
        self._things: dict[BodyHandle, Underlay] = {}
        for entry in run.scene.bodies:
            self._add(entry, entry.body.colliders, "body")
        drawn: list[SceneBody | Placement] = [e for e in run.scene.bodies if e.name in misfits]
        drawn += run.scene.scenery
        for each in drawn:
            if each.visual and len(each.visual.triangles):
                mesh = Collider(TriangleMesh(each.visual.positions, each.visual.triangles))
                self._add(each, [mesh], "mesh" if isinstance(each, SceneBody) else "scenery")

    def _add(self, entry: SceneBody | Placement, colliders: Sequence[Collider], kind: Kind) -> None:
        still = Body(colliders, motion="static", position=entry.position, rotation=entry.rotation)
        self._things[self._world.add(still)] = Underlay(kind, entry.name)

    def under(self, bodies: Sequence[int], origins: Array) -> list[Underlay | None]:
        """The first thing below each of `origins`, (n, 3), that concerns its body."""
        found: list[Underlay | None] = [None] * len(bodies)
        rows, origins = list(range(len(bodies))), origins.copy()
        for _ in range(_MOST_SURFACES):
            if not rows:
                break
            hits = self._world.raycast_many(origins[rows], self._down)
            answers = zip(rows, hits.bodies, hits.points, strict=True)
            struck = [(row, self._things[hit], point) for row, hit, point in answers if hit]
            for row, thing, point in struck:
                found[row] = self._concern(bodies[row], thing, point)
                origins[row] = point + self._down * _PAST * self._run.scale
            rows = [row for row, *_ in struck if found[row] is None]
        return found

    def _concern(self, number: int, thing: Underlay, point: Array) -> Underlay | None:
        run, body = self._run, self._run.bodies[number]
        if thing.name == body.name:
            return None
        if thing.kind != "body":
            return thing
        other = run.bodies[run.numbers[thing.name]]
        if other.trigger:
            gap = point @ self._down - reach(body, body.position, body.rotation, self._down)
            return Underlay("trigger", thing.name) if abs(gap) < _RESTING * run.scale else None
        return thing if layers_agree(body, other) else Underlay("unmet", thing.name)
