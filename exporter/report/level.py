"""A whole level's colliders, drawn from any place in bounded time."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...engine import Collider, MultiSphere, TriangleMesh
from ...engine.values import Array
from ..rotations import rotation_matrix
from ..scene import Scene
from .drawing import Camera, draw
from .solids import CUBE, Part, corners_of

TINTS = {  # linear
    "static": (0.66, 0.67, 0.7),
    "kinematic": (0.3, 0.62, 0.48),
    "dynamic": (0.2, 0.45, 0.9),
    "warning": (0.95, 0.55, 0.08),
    "error": (0.85, 0.13, 0.1),
}
_SIDES = 16  # of a round shape, which is small here
_CREASE = np.cos(np.radians(30))  # more than the step between its facets
_GHOST = 0.45  # how strongly a body shows through the static ones before it
_GROUND = 4.0  # times as wide as all else: such a collider is ground, and need not be seen whole
_MOST_LAYERS = 30  # of colliders over each pixel: a library with every prop at the origin has more
_COARSENESS = (1, 2, 4, 10, 20)  # each divides a picture's width and height


class Level:
    """Triggers are left out, as they would hide what is in them."""

    def __init__(self, scene: Scene, blame: Mapping[str | None, str]) -> None:
        self._parts, self._is_mesh, self.tints = list[Part](), list[bool](), list[str]()
        local = lru_cache(256)(_rough_corners)
        for entry in scene.bodies:
            axes, tint = rotation_matrix(entry.rotation), blame.get(entry.name, entry.body.motion)
            for collider in () if entry.body.trigger else entry.body.colliders:
                corners = (local(collider) @ axes.T + entry.position).reshape(-1, 3, 3)
                colors = np.broadcast_to(TINTS[tint], (len(corners), 3))
                self._parts.append(Part(corners, colors, _CREASE))
                self._is_mesh.append(isinstance(collider.shape, TriangleMesh))
                self.tints.append(tint)
        bounds = np.array([part.bounds for part in self._parts]).reshape(-1, 2, 3)
        self._low, self._high = bounds[:, 0], bounds[:, 1]

    def __bool__(self) -> bool:
        return bool(self._parts)

    def sights(self) -> list[Array]:
        """The points that a picture of all of it must show."""
        points = [part.points for part in self._parts]
        widths = (self._high - self._low).max(axis=1)
        rest = np.arange(len(widths)) != widths.argmax()
        if rest.any():
            span = self._high[rest].max(axis=0) - self._low[rest].min(axis=0)
            if widths.max() > _GROUND * span.max():
                del points[widths.argmax()]
        return points

    def picture(self, camera: Camera, roof: float = np.inf) -> Array:
        """What lies above `roof` is left out. Whatever moves or is to blame shows through walls."""
        boxes = (self._low + self._high)[:, None] / 2 + (self._high - self._low)[:, None] * CUBE
        seen = camera.pixels(boxes)[:, :, :2].clip(0, (camera.width, camera.height))
        areas = np.ptp(seen, axis=1).prod(axis=1) * (self._low[:, 2] < roof)
        layers = areas.sum() / (camera.width * camera.height)
        step = next((n for n in _COARSENESS if layers <= _MOST_LAYERS * n * n), _COARSENESS[-1])
        coarse = replace(
            camera,
            scale=camera.scale / step,
            width=camera.width // step,
            height=camera.height // step,
        )
        shown = {index: self._below(index, roof) for index in np.flatnonzero(areas).tolist()}
        picture = draw(list(shown.values()), coarse)
        ghosts = draw([shown[index] for index in shown if self.tints[index] != "static"], coarse)
        picture[..., :3] += _GHOST * ghosts[..., 3:] * (ghosts - picture)[..., :3]
        return picture.repeat(step, axis=0).repeat(step, axis=1)

    def _below(self, index: int, roof: float) -> Part:
        """A mesh loses its triangles above the roof. A solid stays whole."""
        part = self._parts[index]
        if not self._is_mesh[index] or self._high[index, 2] < roof:
            return part
        kept = part.corners[:, :, 2].min(axis=1) < roof
        return Part(part.corners[kept], part.colors[kept], part.crease)


def _rough_corners(collider: Collider) -> Array:
    """(3 T, 3). A multi-sphere's hull is slow to find, so it has still fewer sides."""
    sides = _SIDES // 2 if isinstance(collider.shape, MultiSphere) else _SIDES
    return corners_of(collider, sides).reshape(-1, 3)
