"""How far colliders and their mesh part ways, in both directions.

The bulge is the greatest distance from the colliders' outer skin to the mesh. Skin inside the
solid does not count, nor does a seam, where one part lies against another. The sink is the
greatest distance from the mesh to the colliders, where it is outside them. A triangle mesh has
no inside, so for it these are simply the distances between the two surfaces.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from ....engine import Collider
from ....engine.facets import length
from ....engine.values import Array
from ..request import FitError, Surface
from .forms import Form, Polyhedron, Round, heights_over
from .nearest import TriangleTree
from .search import BREADTH, EXPLORING_ROUNDS, Peak, Samples, Search, greatest, quartered, spreads
from .solid import Solid
from .topology import Topology
from .union import Union

SEAM = 0.002  # of the diagonal: skin that faces another part across so little is a seam
PEAK_PRECISION = 0.3  # `bulges` narrows each down until nothing near can be this much higher
MAX_PEAKS = 512


def measure(solid: Solid, colliders: Sequence[Collider], limit: float = math.inf) -> FitError:
    """Once either way is known to exceed `limit`, both figures may be too low."""
    if not colliders or not len(solid.surface.points):
        return FitError(sink=math.inf if len(solid.surface.points) else 0.0)
    union = Union(colliders)
    if _is_the_mesh(solid.surface, union):
        return FitError()
    sink, sunk_at = _sink(solid, union, limit)
    bulge, bulges_at = _bulge(solid, union, limit) if sink <= limit else (0.0, None)
    bulge, sink = (way if way > solid.noise else 0.0 for way in (bulge, sink))
    where = bulges_at if bulge > sink else sunk_at
    if where is None or not (bulge or sink):
        return FitError(bulge, sink)
    x, y, z = where.tolist()
    return FitError(bulge, sink, (x, y, z))


def bulges(solid: Solid, colliders: Sequence[Collider], above: float) -> Array:
    """(N, 3): the peaks of the outer skin that stand more than `above` off, the highest first.

    None is nearer to a higher one than half of that one's height.
    """
    if not colliders or not len(solid.surface.triangles):
        return np.empty((0, 3))
    union, above = Union(colliders), max(above, solid.noise)
    corners = union.skin.points[union.skin.triangles]
    owners, found = np.arange(len(corners)), []
    waiting, waiting_owners, hopes = corners[:0], owners[:0], np.empty(0)
    for _ in range(EXPLORING_ROUNDS + 2):
        points, values, bounds = _skin_samples(solid, union, corners, owners, above)
        found.append(np.column_stack([points, values])[values > above])
        # Where a bulge is known already, only a much higher one is news.
        hope = bounds - np.maximum(above, values * (1 + PEAK_PRECISION))
        waiting = np.concatenate([waiting, corners[hope > 0]])
        waiting_owners = np.concatenate([waiting_owners, owners[hope > 0]])
        hopes = np.concatenate([hopes, hope[hope > 0]])
        if not len(hopes):
            break
        split, rest = np.split(greatest(hopes, len(hopes)), [2 * BREADTH])
        corners, owners = quartered(waiting[split]), np.tile(waiting_owners[split], 4)
        waiting, waiting_owners, hopes = waiting[rest], waiting_owners[rest], hopes[rest]
    samples = np.vstack(found)
    if not len(samples):  # what `measure` would object to must not go unreported
        height, where = _bulge(solid, union, math.inf)
        return where[None] if where is not None and height > above else np.empty((0, 3))
    return _peaks(samples[:, :3], samples[:, 3])


def _peaks(points: Array, heights: Array) -> Array:
    left, peaks = greatest(heights, len(heights)), list[int]()
    while len(left) and len(peaks) < MAX_PEAKS:
        peaks.append(left[0])
        left = left[length(points[left] - points[left[0]]) > heights[left[0]] / 2]
    return points[peaks]


def _is_the_mesh(surface: Surface, union: Union) -> bool:
    if union.forms or len(union.meshes) > 1:
        return False
    mesh = union.meshes[0]
    same_faces = np.array_equal(mesh.triangles, surface.triangles)
    return same_faces and np.array_equal(mesh.points, surface.points)


def _sink(solid: Solid, union: Union, limit: float) -> Peak:
    points, triangles = solid.surface.points, solid.surface.triangles
    if len(union.forms) == 1 and not union.meshes:
        return _farthest_out(points, union.forms[0], solid.noise)
    loose = np.setdiff1d(np.arange(len(points)), triangles)
    source = Surface(points, np.vstack([triangles, loose.repeat(3).reshape(-1, 3)]))

    def probe(corners: Array, _: Array, enough: float) -> Samples:
        return union.samples(corners, enough, solid.noise)

    holes = None
    if union.meshes:
        holes = TriangleTree(union.skin), lambda: Topology(union.skin).brinks()
    search = Search(source, probe, solid.noise, max(limit, solid.noise)).run(holes=holes)
    return search.record, search.where


def _farthest_out(points: Array, form: Form, noise: float) -> Peak:
    """Distance to a convex shape is convex, so of a mesh only the vertices need be tried."""
    heights = form.heights(points)
    points, heights = points[heights > noise], heights[heights > noise]
    if len(points) and not isinstance(form, Round):
        heights = TriangleTree(form.skin).distances(points)
    return _highest(points, heights)


def _bulge(solid: Solid, union: Union, limit: float) -> Peak:
    if not len(solid.surface.triangles):  # bare vertices have no surface to stand off
        return 0.0, None
    form = union.forms[0] if len(union.forms) == 1 and not union.meshes else None
    if form and solid.convex_planes:
        # The same argument the other way round: the peak is one of the collider's extremes.
        normals, offsets = solid.convex_planes
        points = form.extremes(normals)
        points = points[heights_over(normals, offsets, points) > solid.noise]
        return _highest(points, solid.distances(points)) if len(points) else (0.0, None)
    star = solid.star if isinstance(form, Polyhedron) else None
    if star and (peak := star.bulge(union.skin, solid.tree, solid.noise, limit)):
        return peak
    probe = partial(_skin_samples, solid, union)
    search = Search(union.skin, probe, solid.noise, max(limit, solid.noise))
    search.run(holes=(solid.tree, lambda: solid.topology.brinks()))
    return search.record, search.where


def _highest(points: Array, heights: Array) -> Peak:
    return (float(heights.max()), points[heights.argmax()]) if len(points) else (0.0, None)


def _skin_samples(
    solid: Solid, union: Union, corners: Array, owners: Array, enough: float
) -> Samples:
    """How far pieces of the skin stand off the solid."""
    centers, radii = spreads(corners)
    points, normals, curved = union.feet(centers, owners)
    distances, nearest = solid.tree.nearest(points, enough / 4)
    bounds = np.where(curved, distances + radii, solid.tree.reach(corners, nearest))
    values = distances.copy()
    if not union.forms:
        return Samples(points, values, bounds)

    rows = np.flatnonzero((bounds > enough) & ~union.is_mesh(owners))
    if len(union.forms) > 1:
        step = SEAM * solid.diagonal * normals
        depths = union.depths(points[rows] + step[rows])
        covered = rows[depths >= 0]
        wholly = union.holds(corners[covered] + step[covered, None]) & ~curved[covered]
        values[covered] = 0
        bounds[covered[wholly | (depths[depths >= 0] > radii[covered])]] = 0
        rows = rows[bounds[rows] > 0]

    rows = rows[solid.contains(points[rows])]
    values[rows] = 0
    if solid.has_openings:  # through one, a piece can leave the solid far from any face
        rows = rows[solid.contains(corners[rows].reshape(-1, 3)).reshape(-1, 3).all(axis=1)]
    known = np.where(distances[rows] > enough / 4, distances[rows], 0)  # the rest are only bounds
    bounds[rows] = np.minimum(bounds[rows], radii[rows] - known)
    return Samples(points, values, bounds)
