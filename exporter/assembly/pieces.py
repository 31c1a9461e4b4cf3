"""Meshes as they lie in their owner's frame. Equal pieces are one object, which keys the caches."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...engine.values import Array
from ..shapes.measuring.topology import pieces as connected
from ..shapes.request import Surface
from ..source import SourceMesh
from ..tidying import NOISE, tidy_columns
from .frames import Frame, is_mirror

_UNIT = np.eye(3).tolist()


@dataclass(frozen=True, eq=False)
class Piece:
    mesh: SourceMesh
    linear: Array  # (3, 3)
    offset: Array  # (3,), metres

    @property
    def is_in_place(self) -> bool:
        """Whether the mesh's coordinates are its owner's, as they are with an applied scale."""
        return self.linear.tolist() == _UNIT and not any(self.offset.tolist())

    def place(self, points: Array) -> Array:
        """The mesh's `points`, (N, 3), in the owner's frame."""
        with np.errstate(invalid="ignore"):  # a broken vertex stays broken, for its user to report
            result: Array = points.astype(np.float64)
            result = result + 0.0 if self.is_in_place else result @ self.linear.T + self.offset
        return result

    def wind(self, triangles: Array) -> Array:
        """A mirror turns triangles inside out; swapping two corners turns them back."""
        return triangles[:, (0, 2, 1)] if is_mirror(self.linear) else triangles


class Pieces:
    """Hands out one Piece for all placements of a mesh that differ only by float32 noise."""

    def __init__(self) -> None:
        self._alike: dict[tuple[object, ...], list[Piece]] = {}
        self._unmoved: dict[tuple[SourceMesh, bytes], Piece] = {}  # a short cut for the usual case

    def get(self, mesh: SourceMesh, frame: Frame, owner: Frame) -> Piece:
        """`mesh`, which `frame` places in the world, as it is seen from `owner`."""
        if frame is not owner:
            offset, axes = frame.pose_in(owner)
            linear = tidy_columns(axes @ frame.residue)
            return self._known(mesh, linear, offset, frame.noise_beside(owner))
        key = mesh, frame.residue.tobytes()
        if key not in self._unmoved:
            self._unmoved[key] = self._known(mesh, frame.residue, np.zeros(3), noise=0.0)
        return self._unmoved[key]

    def _known(self, mesh: SourceMesh, linear: Array, offset: Array, noise: float) -> Piece:
        # The rounded key only narrows the search. Whether two are equal is decided below.
        columns, place = linear.T.tolist(), offset.tolist()
        rough = [round(1000 * value) for column in columns for value in column]
        alike = self._alike.setdefault((mesh, *rough, *(round(100 * value) for value in place)), [])
        for piece in alike:  # three times the noise allows for the tidying of each
            pairs = zip(piece.linear.T.tolist(), columns, strict=True)
            if _is_within(piece.offset.tolist(), place, 3 * noise) and all(
                _is_within(known, own, 3 * NOISE * math.hypot(*own)) for known, own in pairs
            ):
                return piece
        alike.append(Piece(mesh, linear, offset))
        return alike[-1]


def _is_within(a: list[float], b: list[float], slack: float) -> bool:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]), abs(a[2] - b[2])) <= slack


def surface(pieces: Sequence[Piece]) -> Surface:
    """The pieces as one mesh, for the shape factory."""
    if len(pieces) == 1:
        (piece,) = pieces
        return Surface(piece.place(piece.mesh.positions), piece.wind(piece.mesh.triangles).copy())
    points, triangles, first = [np.empty((0, 3))], [np.empty((0, 3), np.int32)], 0
    for piece in pieces:
        points.append(piece.place(piece.mesh.positions))
        triangles.append(piece.wind(piece.mesh.triangles) + first)
        first += len(piece.mesh.positions)
    return Surface(np.concatenate(points), np.concatenate(triangles))


def islands(whole: Surface) -> list[Surface]:
    """The parts of a mesh that no triangle connects. Vertices in one place count as one."""
    points, index = np.unique(whole.points, axis=0, return_inverse=True)
    triangles = index.reshape(-1)[whole.triangles]
    labels = connected(triangles, len(points))[triangles[:, 0]]

    parts = []
    for island in np.unique(labels):
        used, renumbered = np.unique(triangles[labels == island], return_inverse=True)
        parts.append(Surface(points[used], renumbered.reshape(-1, 3)))
    return parts if len(parts) > 1 else [whole]
