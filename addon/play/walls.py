"""What a following view must not go through: all that is static, solid, unbreakable and seen."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...engine import World
from ...engine.maths import frame_around
from ...engine.values import ALL_BITS, ORIGIN, Array
from ...exporter.scene import Scene
from ..preview.doubles import is_hidden

# A fan of rays, to the eye and to four points around it, keeps the view's edges out of a wall too.
_FAN = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)], np.float64)


class Walls:
    """A world of its own, so that the main thread can ask it while the player's is in mid-tick."""

    def __init__(self, scene: Scene) -> None:
        self._world = World(length_scale=scene.settings.length_scale, threads=1)
        for entry in scene.bodies:
            is_wall = entry.body.motion == "static" and not (entry.body.trigger or entry.fracture)
            if is_wall and not is_hidden(entry):
                self._world.add(replace(entry.body, ray_mask=ALL_BITS))
        self._world.raycast(ORIGIN, (0, 0, 1))  # which builds its index now

    def clear_share(self, start: Array, eye: Array, margin: float) -> float:
        """How much of the way from `start` to `eye` is free, with `margin` metres to spare."""
        way = eye - start
        if (length := float(np.linalg.norm(way))) < margin:
            return 1.0
        sideways = frame_around(way[:, None] / length)[:, :2, 0]
        rays = way + margin * _FAN @ sideways.T
        hits = self._world.raycast_many(np.tile(start, (len(rays), 1)), rays, length + margin)
        free = float(hits.distances.min())
        return min(max(free - margin, free / 2) / length, 1.0)
