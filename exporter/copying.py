"""A part of a Scene under other names, enabled, and moved as one."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .. import engine
from ..engine.maths import compose, matrix_of, unit
from ..engine.turns import CONJUGATE
from ..engine.values import Array, Quaternion, Vector
from .templates import named_in

if TYPE_CHECKING:
    from .scene import Placement, Scene, SceneBody
    from .soft.entry import SceneSoftBody

Pose = tuple[Vector, Quaternion]


@dataclass(frozen=True, eq=False)
class Move:
    """A turn about the world's origin, and then a shift. Each method takes one row or many."""

    turn: Array  # (4, 1)
    shift: Array  # (3,) m

    @staticmethod
    def between(start: Pose, end: Pose) -> Move:
        old, new = (unit(np.array([rotation], float).T) for _, rotation in (start, end))
        turn = compose(new, old * CONJUGATE)
        return Move(turn, end[0] - matrix_of(turn)[:, :, 0] @ start[0])

    def vectors(self, vectors: ArrayLike) -> Any:
        return (np.asarray(vectors, float) @ matrix_of(self.turn)[:, :, 0].T).tolist()

    def points(self, points: ArrayLike | None) -> Any:
        return None if points is None else (self.vectors(points) + self.shift).tolist()

    def rotations(self, rotations: ArrayLike | None) -> Any:
        if rotations is None:
            return None
        columns = np.reshape(rotations, (-1, 4)).T.astype(float)
        turned = compose(self.turn.repeat(columns.shape[1], axis=1), columns)
        return turned.T.reshape(np.shape(rotations)).tolist()

    def pose(self, thing: engine.Body | Placement) -> dict[str, Any]:
        if keys := thing.keyframes:
            poses = self.points(keys.positions), self.rotations(keys.rotations)
            keys = engine.Keyframes(keys.times, *poses, loop=keys.loop, handovers=keys.handovers)
        position, rotation = self.points(thing.position), self.rotations(thing.rotation)
        return {"position": tuple(position), "rotation": tuple(rotation), "keyframes": keys}


def copied(part: Scene, suffix: str, move: Move) -> Scene:
    """Each name gets the `suffix`. What refers to something outside the `part` still does."""
    copier = _Copier({each.name for each in (*named_in(part), *part.pieces)}, suffix, move)
    return replace(
        part,
        bodies=tuple(map(copier.body, part.bodies)),
        scenery=tuple(map(copier.placement, part.scenery)),
        markers=tuple(map(copier.placement, part.markers)),
        joints=tuple(map(copier.joint, part.joints)),
        controllers=tuple(map(copier.controller, part.controllers)),
        surroundings=tuple(map(copier.surrounding, part.surroundings)),
        soft_bodies=tuple(map(copier.soft_body, part.soft_bodies)),
    )


class _Copier:
    def __init__(self, names: set[str], suffix: str, move: Move) -> None:
        self._names, self._suffix, self._move = names, suffix, move

    def body(self, entry: SceneBody) -> SceneBody:
        body, move = entry.body, self._move
        body = replace(
            body,
            name=self._new(body.name),
            enabled=True,
            velocity=move.vectors(body.velocity),
            angular_velocity=move.vectors(body.angular_velocity),
            **move.pose(body),
        )
        if fracture := entry.fracture:  # its pieces lie in its own frame
            pieces = (
                replace(each, body=replace(each.body, name=self._new(each.name)))
                for each in fracture.pieces
            )
            fracture = replace(fracture, pieces=tuple(pieces))
        return replace(entry, body=body, fracture=fracture)

    def placement(self, entry: Placement) -> Placement:
        names = {"name": self._new(entry.name), "carrier": self._cited(entry.carrier)}
        return replace(entry, enabled=True, **names, **self._move.pose(entry))

    def soft_body(self, entry: SceneSoftBody) -> SceneSoftBody:
        """Its surface lies in the world, and is left behind."""
        body = replace(
            entry.body,
            name=self._new(entry.name),
            enabled=True,
            points=self._move.points(entry.body.points),
            velocity=self._move.vectors(entry.body.velocity),
            pins=[engine.Pin(pin.particles, self._cited(pin.body)) for pin in entry.body.pins],
        )
        return replace(entry, body=body, surface=None)

    def joint(self, joint: engine.Joint) -> engine.Joint:
        move = self._move
        track = {"points": move.points(joint.points)} if isinstance(joint, engine.Path) else {}
        return replace(
            joint,
            name=self._new(joint.name),
            body=self._cited(joint.body),
            base=self._cited(joint.base),
            position=move.points(joint.position),
            rotation=move.rotations(joint.rotation),
            base_position=move.points(joint.base_position),
            base_rotation=move.rotations(joint.base_rotation),
            **track,
        )

    def controller(self, own: engine.Controller) -> engine.Controller:
        move, changes = self._move, dict[str, Any]()
        if isinstance(own, engine.Governor):
            changes = {"target": move.vectors(own.target), "route": self._route(own.route)}
        elif isinstance(own, engine.PathFollower):
            changes = {"points": move.points(own.points), "wagons": [*map(self._cited, own.wagons)]}
        elif isinstance(own, engine.Vehicle):
            changes["tires"] = [
                replace(tire, body=self._cited(tire.body), joint=self._new(tire.joint))
                for tire in own.tires
            ]
        return replace(own, body=self._cited(own.body), **changes)

    def surrounding(self, own: Any) -> engine.Surrounding:
        """It lies in the frame of its body."""
        named = {"name": self._new(own.name)} if hasattr(own, "name") else {}
        return replace(own, body=self._cited(own.body), **named)

    def _route(self, route: engine.Patrol | engine.Follow | None) -> Any:
        if isinstance(route, engine.Patrol):
            return replace(route, points=self._move.points(route.points))
        return route and replace(route, leader=self._cited(route.leader))

    def _new(self, name: Any) -> Any:
        return name and name + self._suffix

    def _cited(self, name: Any) -> Any:
        return self._new(name) if name in self._names else name
