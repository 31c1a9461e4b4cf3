"""How far a skin stands off a mesh that is all in sight from its middle, as most rocks are.

Each triangle of such a mesh owns the cone from the middle through it, and what is outside the mesh
there is what lies above that triangle. So the skin can be cut into pieces that are wholly outside,
each over one triangle. Distance to a triangle is convex, so a piece's highest corner bounds it.
Where another triangle is nearer to that corner, the piece is cut again, halfway between the two.

Pieces are (axis, corner, N) here, which NumPy runs through fastest.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ....engine.facets import cross, dot, length
from ....engine.maths import LAST, NEXT, einsum
from ....engine.values import Array
from ..edges import is_watertight
from ..request import Surface
from .nearest import TriangleTree
from .search import PRECISION, Peak, greatest

MAX_TRIANGLES = 4096  # the cut visits each; on a denser mesh the general search is the quicker
MAX_PAIRS = 1 << 21  # of a triangle of the mesh and one of the skin
LEAST_FACING = 1e-3  # the cosine between a face's normal and the way from the middle to it
BREADTH = 32  # pieces that a round cuts, the highest first
MAX_ROUNDS = 20  # five are usual

# By which of its corners are beyond a wall, one bit each: a piece's odd one out, and its side.
_TIP = np.array([0, 0, 1, 2, 2, 1, 0, 0])
_IS_TIP_BEYOND = np.array([0, 1, 1, 0, 1, 0, 0, 0], bool)
_FROM_TIP = np.array([_TIP, NEXT[_TIP], LAST[_TIP]])


@dataclass(frozen=True, eq=False)
class Star:
    """A closed mesh that each ray from `middle` leaves once."""

    surface: Surface
    middle: Array  # (3,)
    normals: Array  # (4, T, 3): of each triangle, and inward of the three sides of its cone
    offsets: Array  # (4, T): of those planes, from the middle

    @classmethod
    def of(cls, surface: Surface) -> Star | None:
        points, triangles = surface.points, surface.triangles
        if not 0 < len(triangles) <= MAX_TRIANGLES or not is_watertight(triangles):
            return None
        corners = points.take(triangles.T, axis=0)
        areas = length(cross(corners[1] - corners[0], corners[2] - corners[0]))
        middle = (areas @ corners).sum(axis=0) / (3 * areas.sum() or 1)
        a, b, c = corners = corners - middle
        sides = cross(corners, corners[NEXT])
        normals = sides.sum(axis=0)
        volumes, (la, lb, lc) = dot(normals, a), length(corners)
        if (volumes <= LEAST_FACING * areas * la).any():
            return None
        # One shell within another fills the sphere twice (Van Oosterom and Strackee, 1983).
        spreads = la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb
        if np.arctan2(volumes, spreads).sum() > 3 * math.pi:
            return None
        offsets = np.zeros((4, len(triangles)))
        offsets[0] = volumes
        return cls(surface, middle, np.concatenate([normals[None], sides]), offsets)

    def bulge(self, skin: Surface, tree: TriangleTree, noise: float, limit: float) -> Peak | None:
        """The most that `skin` stands off the mesh, whose `tree` that is; or some over `limit`.

        None if it could not be told within the budget.
        """
        if len(skin.triangles) * len(self.surface.triangles) > MAX_PAIRS:
            return None
        pieces, below = self._outside(skin)
        record, where = noise, None
        for _ in range(MAX_ROUNDS):
            heights = tree.corner_distances(pieces, below)
            bounds = heights.max(axis=0)
            (hopeful,) = (bounds > record * (1 + PRECISION)).nonzero()
            if not len(hopeful):
                break
            hopeful = hopeful[greatest(bounds[hopeful], len(hopeful))]
            tried = hopeful[:BREADTH]
            points = pieces[:, heights[:, tried].argmax(axis=0), tried].T
            distances, nearest = tree.nearest(points)
            if distances.max() > record:
                record, where = float(distances.max()), points[distances.argmax()]
            hopeful = hopeful[bounds[hopeful] > record * (1 + PRECISION)]
            if record > limit or not len(hopeful):
                break
            tried, waiting = hopeful[:BREADTH], hopeful[BREADTH:]
            nearest, cut = nearest[: len(tried)], pieces.take(tried, axis=2)
            gains = heights[:, tried] - tree.corner_distances(cut, nearest)
            halves, rows = _clipped(np.concatenate([cut, cut], 2), np.hstack([gains, -gains]))
            owners = np.concatenate([nearest, below[tried]])[rows]
            pieces = np.concatenate([halves, pieces.take(waiting, axis=2)], axis=2)
            below = np.concatenate([owners, below[waiting]])
        else:
            return None
        return (0.0, None) if where is None else (record, where)

    def _outside(self, skin: Surface) -> tuple[Array, Array]:
        """The pieces of `skin` that are outside the mesh, and the triangle below each."""
        points = skin.points - self.middle
        corners = points.take(skin.triangles.T, axis=0)
        sides = cross(corners, corners[NEXT])
        sides *= np.sign(dot(sides[0], corners[2]))[:, None]
        # Two triangles cannot overlap if a wall of either has all of the other beyond it.
        beyond = points @ self.normals.swapaxes(1, 2) < self.offsets[:, None]
        apart = _all_beyond(beyond, skin.triangles)
        beyond = (self.surface.points - self.middle) @ sides.swapaxes(1, 2) < 0
        apart |= _all_beyond(beyond, self.surface.triangles).T
        faces, below = (~apart).nonzero()
        pieces = corners.T.swapaxes(1, 2).take(faces, axis=2)
        for normals, offsets in zip(self.normals, self.offsets, strict=True):
            heights = einsum("icn,in->cn", pieces, normals.T.take(below, axis=1)) - offsets[below]
            pieces, rows = _clipped(pieces, heights)
            below = below[rows]
        return pieces + self.middle[:, None, None], below


def _all_beyond(beyond: Array, triangles: Array) -> Array:
    """(T, S): whether a triangle is wholly beyond one of S sets' walls, from (walls, V, S)."""
    codes = np.zeros(beyond.shape[1:], np.uint8)
    for wall in beyond:
        codes += codes + wall
    a, b, c = codes.take(triangles.T, axis=0)
    result: Array = a & b & c != 0
    return result


def _clipped(pieces: Array, heights: Array) -> tuple[Array, Array]:
    """The parts of `pieces` where their corners' `heights`, (3, N), blend to zero or more, and
    the piece that each part is of."""
    a, b, c = (heights < 0).view(np.uint8)
    cases = a + 2 * b + 4 * c
    (whole,), (cut,) = (cases == 0).nonzero(), (cases % 7).nonzero()
    cases = cases[cut]
    from_tip = _FROM_TIP.take(cases, axis=1) * heights.shape[1] + cut
    parts, heights = pieces.reshape(3, -1).take(from_tip, axis=1), heights.take(from_tip)
    tips, shares = parts[:, :1], heights[0] / (heights[0] - heights[1:])
    crossings = tips + shares * (parts[:, 1:] - tips)
    # Where the tip is cut off, four corners stay, which make two triangles.
    is_stump = _IS_TIP_BEYOND.take(cases)
    (stumps,) = is_stump.nonzero()
    seconds = np.concatenate([parts[:, 1:], crossings[:, 1:]], axis=1).take(stumps, axis=2)
    parts[:, 0] = np.where(is_stump, parts[:, 1], parts[:, 0])
    parts[:, 1:] = crossings
    kept = np.concatenate([pieces.take(whole, axis=2), parts, seconds], axis=2)
    return kept, np.concatenate([whole, cut, cut[stumps]])
