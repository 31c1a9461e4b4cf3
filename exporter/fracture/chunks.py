"""Closed meshes: how one falls apart into islands, and how a crumb joins its neighbour."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...engine.dynamics.sleep import islands
from ...engine.facets import area_vectors, dot, length, weld
from ...engine.values import Array
from ..shapes.convex.primitives import spiral
from ..shapes.measuring.topology import border, pieces

INNER = -1  # the source of a triangle that the artist did not model
CRUMB = 0.03  # of the mean volume. A smaller piece costs a body, and is hardly seen.
_PROBES = 16  # of a crumb's vertices: enough to tell which piece is nearest

# Two sets of points that lie apart along one of these have hulls that do too.
_DIRECTIONS = np.vstack([np.eye(3), spiral(128)[:64]])


@dataclass(frozen=True, eq=False)
class Chunk:
    """A closed mesh in the frame of the whole body. It may have several shells."""

    points: Array  # (V, 3) m
    triangles: Array  # (T, 3), anticlockwise from outside
    normals: Array  # (T, 3): of the faces that they were cut from, so true even for a sliver
    sources: Array  # (T,): the artist's triangle that each lies in, or INNER

    @cached_property
    def volumes(self) -> Array:
        """(T,) m^3: of the tetrahedra from each triangle to one point. Some are negative."""
        corners = self.points[self.triangles] - self.points[:1]
        result: Array = dot(corners[:, 0], area_vectors(corners)) / 3
        return result

    @property
    def volume(self) -> float:
        return float(self.volumes.sum())

    def only(self, rows: Array) -> Chunk:
        used, numbers = np.unique(self.triangles[rows], return_inverse=True)
        triangles = numbers.reshape(-1, 3).astype(np.int64)
        return Chunk(self.points[used], triangles, self.normals[rows], self.sources[rows])

    def split(self, labels: Array) -> list[Chunk]:
        """One chunk for the triangles of each of `labels`, (T,)."""
        order = np.argsort(labels, kind="stable")
        starts = np.flatnonzero(np.diff(labels[order])) + 1
        return [self.only(rows) for rows in np.split(order, starts) if len(rows)]

    def shells(self) -> Array:
        """(T,): a label shared by the triangles that hang together."""
        labels: Array = pieces(self.triangles, len(self.points))[self.triangles[:, 0]]
        return labels

    def reversed(self) -> Chunk:
        return replace(self, triangles=self.triangles[:, ::-1], normals=-self.normals)

    def welded(self) -> Chunk:
        """With one vertex for each place, and without the triangles that this collapses."""
        kept, numbers = weld(self.points)
        triangles = numbers[self.triangles]
        is_whole = (triangles != triangles[:, [1, 2, 0]]).all(axis=1)
        return replace(self, points=self.points[kept], triangles=triangles).only(is_whole)


def joined(chunks: Sequence[Chunk]) -> Chunk:
    firsts = np.cumsum([0, *(len(chunk.points) for chunk in chunks[:-1])])
    return Chunk(
        np.vstack([chunk.points for chunk in chunks]),
        np.vstack([chunk.triangles + first for chunk, first in zip(chunks, firsts, strict=True)]),
        np.vstack([chunk.normals for chunk in chunks]),
        np.concatenate([chunk.sources for chunk in chunks]),
    )


def apart(chunk: Chunk, gap: float) -> list[Chunk]:
    """Its islands. Shells stay together unless their convex hulls are plainly `gap` apart.

    So a table's leg stays on its top, a cavity stays in its block, and no island's collider starts
    inside another's.
    """
    labels = np.unique(chunk.shells(), return_inverse=True)[1]
    while labels.any():
        parts = chunk.split(labels)
        spans = [dot(part.points[:, None], _DIRECTIONS) for part in parts]
        lows = np.array([span.min(axis=0) for span in spans])
        highs = np.array([span.max(axis=0) for span in spans]) + gap
        meet = np.ones((len(parts), len(parts)), bool)
        for low, high in zip(lows.T, highs.T, strict=True):
            meet &= (low[:, None] <= high) & (low <= high[:, None])
        if meet.sum() == len(parts):
            return parts
        groups = islands(np.argwhere(meet).T, len(parts))
        labels = np.unique(groups, return_inverse=True)[1][labels]
    return [chunk] if len(chunk.triangles) else []


def with_crumbs(chunks: Sequence[Chunk]) -> list[list[Chunk]]:
    """Each of the chunks that are large enough to be a piece, and after it the crumbs beside it."""
    least = CRUMB * sum(chunk.volume for chunk in chunks) / len(chunks)
    groups = [[chunk] for chunk in chunks if chunk.volume >= least]
    points = np.vstack([host.points for (host,) in groups])
    starts = np.cumsum([0, *(len(host.points) for (host,) in groups[:-1])])
    for crumb in (chunk for chunk in chunks if chunk.volume < least):
        probes = crumb.points[:: 1 + len(crumb.points) // _PROBES]
        gaps = np.array([np.minimum.reduceat(length(points - probe), starts) for probe in probes])
        most_shared = np.lexsort((gaps.min(axis=0), -(gaps == 0).sum(axis=0)))[0]
        groups[most_shared].append(crumb)
    return groups


def fused(piece: Chunk, crumb: Chunk) -> Chunk:
    """The two as one, without the wall between them if both have just the same one."""
    both = joined([piece, crumb])
    whole = both.welded()
    is_crumbs = np.arange(len(whole.triangles)) >= len(piece.triangles)
    shared = np.intersect1d(whole.triangles[is_crumbs], whole.triangles[~is_crumbs])
    between = (whole.sources == INNER) & np.isin(whole.triangles, shared).all(axis=1)
    return both if len(border(whole.triangles[between])) else whole.only(~between)
