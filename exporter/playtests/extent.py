"""The room that bodies take up."""

from __future__ import annotations

from itertools import product

import numpy as np

from ...engine import Body, BodyHandle
from ...engine.values import Array
from ..rotations import rotation_matrix
from ..shapes.bounds import bounds_along


class Extent:
    """The box around a body's colliders, along its own axes."""

    def __init__(self, body: Body) -> None:
        self._low, self._high = bounds_along(body.colliders, np.eye(3))
        self._corners = np.array(list(product(*zip(self._low, self._high, strict=True))))

    def corners(self, pose: Body | BodyHandle) -> Array:
        """(8, 3) m, in the world."""
        corners: Array = self._corners @ rotation_matrix(pose.rotation).T + pose.position
        return corners

    def distances(self, pose: Body | BodyHandle, points: Array) -> Array:
        """(n,) m: from each of `points`, (n, 3), to the box."""
        local = (points - pose.position) @ rotation_matrix(pose.rotation)
        distances: Array = np.linalg.norm(local - local.clip(self._low, self._high), axis=1)
        return distances
