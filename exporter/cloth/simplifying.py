"""One simpler mesh for a whole bake, and how far it strays from the full one."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...engine.facets import length
from ...engine.values import Array
from ..assembly.visuals import distinct_rows
from ..clip import smooth_normals
from ..shapes.edges import edge_lengths
from ..shapes.measuring.nearest import TriangleTree
from ..shapes.request import Progress, Surface
from ..source import SourceMesh
from .anchors import Anchors
from .bake import ClothBake
from .collapsing import collapse
from .corners import attributes, compact, of_corners
from .shading import groups_of

POSES = 24  # frames by which a merge is judged


class Motion:
    """The frames of a bake that may be played, in metres."""

    def __init__(self, name: str, bake: ClothBake, lead_in: int) -> None:
        self._bake, self._matrices = bake, bake.matrices[name]
        count = len(bake.positions)
        self._rows = range(min(bake.first - bake.start + lead_in, count - 1), count)

    def poses(self, anchors: Anchors) -> Array:
        """(K, P, 3): the rest pose, then frames from all over the range."""
        spread = np.unique(np.linspace(self._rows[0], self._rows[-1], POSES).round().astype(int))
        return anchors.follow(np.stack([self._at(row) for row in (0, *spread)]))

    def error(self, anchors: Anchors, triangles: Array) -> tuple[float, int]:
        """The farthest that a simulated vertex is from the simpler surface, and at which frame.

        Each is tied to that surface at rest. How far it is from that place bounds its distance
        cheaply, so that few vertices of few frames need a search for the true one.
        """
        used = np.unique(self._bake.mesh.triangles)

        def both(row: int) -> tuple[Array, Array]:
            full = self._at(row)
            return full[used], anchors.follow(full[None])[0]

        def bounds(full: Array, simple: Array) -> Array:
            return length(ties.follow(simple[None])[0] - full)

        ties = Anchors.nearest(*both(0), triangles)
        worst, worst_row = 0.0, self._rows[0]
        for bound, row in sorted(((bounds(*both(r)).max(), r) for r in self._rows), reverse=True):
            if bound <= worst:
                break
            full, simple = both(row)
            suspects = full[bounds(full, simple) > worst]
            distance = TriangleTree(Surface(simple, triangles)).distances(suspects, worst).max()
            if distance > worst:
                worst, worst_row = float(distance), row
        return worst, self._bake.start + worst_row

    def _at(self, row: int) -> Array:
        # Not `@`, whose last bit may depend on BLAS's threads.
        linear, positions = self._matrices[row, :3, :3], self._bake.positions[row]
        pose: Array = np.einsum("ij,vj->vi", linear, positions.astype(np.float64))
        return pose


def within_budget(
    mesh: SourceMesh, poses: Array, pinned: Array, budget: int, progress: Progress
) -> tuple[SourceMesh, Array]:
    """The simpler mesh, and the vertices that it kept. `mesh` has `slots` and no loose vertex."""
    assert mesh.slots is not None
    groups = groups_of(mesh)
    flat = _is_flat(mesh.triangles, groups)
    # Flat faces merge with each other, and each triangle that is left is a flat face.
    labels = mesh.triangles.ravel(), np.where(flat, 0, groups + 1).ravel(), mesh.slots.repeat(3)
    rows = np.hstack([np.column_stack(labels).astype(np.uint32), attributes(mesh)])
    wedges = distinct_rows(rows)[1].reshape(-1, 3)

    poses = np.concatenate([poses, _reliefs(mesh, poses[0])])
    corners = collapse(poses, mesh.triangles, wedges, pinned, budget, progress)
    faces = groups.max() + 1 + np.arange(len(corners))[:, None]
    smoothing = np.where(flat.ravel()[corners], faces, groups.ravel()[corners]).astype(np.int32)
    return compact(replace(of_corners(mesh, corners), smoothing=smoothing, normals=None))


def _is_flat(triangles: Array, groups: Array) -> Array:
    """(T, 3). A smooth group is at one vertex, and a flat face's is at all of its own."""
    flat = (groups[:, 0] == groups[:, 1]) & (triangles[:, 0] != triangles[:, 1])
    return np.broadcast_to(flat[:, None], groups.shape)


def _reliefs(mesh: SourceMesh, rest: Array) -> Array:
    """(C, V, 3): poses in which each channel of the colour is a height, and its border a fold."""
    if mesh.colors is None:
        return np.empty((0, *rest.shape))
    colors = np.zeros((len(rest), 4))
    colors[mesh.triangles] = np.nan_to_num(mesh.colors).clip(0, 1)
    normals = smooth_normals(rest, mesh.triangles, np.arange(len(rest)))
    heights = colors.T[np.ptp(colors, axis=0) > 0] * edge_lengths(rest[mesh.triangles]).mean()
    reliefs: Array = rest + heights[..., None] * normals
    return reliefs
