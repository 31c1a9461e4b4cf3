"""The bodies that keys can steer, and what steering and a following view need to know of them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...engine import Body, Character, Controller, Governor, Vehicle, WorldSettings
from ...engine.controllers.base import up_of
from ...engine.values import Array
from ...exporter.playback.running import wheels_of
from ...exporter.scene import Scene, SceneBody
from ...exporter.shapes.stretching import outline
from ...exporter.templates import at_start, disabled_in

FRONT = (0.0, -1.0, 0.0)  # of a body that has no controller to say otherwise, as in Blender


@dataclass(frozen=True, eq=False)
class Playable:
    entry: SceneBody
    row: int  # in the Scene
    controller: Character | Governor | Vehicle | None  # None for a plain Actor
    wheels: tuple[str, ...]  # the bodies that go with a vehicle
    flies: bool  # whether a walker is also steered up and down
    points: Array  # (P, 3) m, in the body's frame: the outline of its colliders

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def drives(self) -> bool:
        return isinstance(self.controller, Vehicle)

    @property
    def forward(self) -> Array:
        return np.array(self.controller.forward if self.controller else FRONT)

    @property
    def center(self) -> Array:
        return (self.points.min(axis=0) + self.points.max(axis=0)) / 2

    @property
    def size(self) -> float:
        """m: its longest side."""
        return float(np.ptp(self.points, axis=0).max()) or 1.0


def playables_of(scene: Scene) -> dict[str, Playable]:
    """By name, the likeliest hero first: characters, vehicles, actors, and those on a route."""
    controllers = {each.body: each for each in scene.controllers}
    running = {each.body for each in at_start(scene).controllers}
    waiting = {*disabled_in(scene), *controllers.keys() - running}
    found = []
    for row, entry in enumerate(scene.bodies):
        body, own = entry.body, controllers.get(entry.name)
        is_plain = entry.role == "actor" and body.motion == "dynamic" and not body.keyframes
        if body.name not in waiting and (
            isinstance(own, Character | Governor | Vehicle) or (own is None and is_plain)
        ):
            points = np.vstack([outline(each) for each in body.colliders] or [np.zeros(3)])
            flies = _flies(body, own, scene.settings)
            found.append(Playable(entry, row, own, wheels_of(own, scene), flies, points))
    return {each.name: each for each in sorted(found, key=lambda each: _rank(each.controller))}


def vertical_of(settings: WorldSettings) -> int:
    """The world's axis that is nearest to up."""
    return int(np.abs(up_of(settings)).argmax())


def _flies(body: Body, controller: Controller | None, settings: WorldSettings) -> bool:
    if isinstance(controller, Governor):
        return controller.axes[vertical_of(settings)]
    return not (body.gravity_scale and any(settings.gravity))


def _rank(controller: Controller | None) -> int:
    if isinstance(controller, Character | Vehicle):
        return 0 if isinstance(controller, Character) else 1
    return 3 if isinstance(controller, Governor) and controller.route else 2
