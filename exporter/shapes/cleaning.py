"""From a mesh as the artist left it to one that geometry can rely on."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...engine.facets import area_vectors, dot, length, weld
from ...engine.values import Array
from ..findings import Finding
from ..wording import counted
from .edges import is_watertight
from .request import Surface
from .slivers import are_ample, has_area, stitched, without_needles

FARTHEST = 1e9  # m. Beyond it a coordinate is damage, and a shape could pass the engine's limits.
# Odd numbers with no pattern in their bits: rows that differ hardly ever get the same weighted sum.
_SCRAMBLE = np.array([0x4F1BBCDCBFA53E0B, 0x2545F4914F6CDD1D, 0x1D8E4E27C47D124F], np.int64)


@dataclass(frozen=True, eq=False)
class CleanSurface(Surface):
    # (T,): whether the triangle was there with both windings. Such a face is a sheet, or the wall
    # between two parts that touch; either way, neither of its sides is known to be the inside.
    two_sided: Array
    sources: Array  # (T,): the triangle of the mesh as it came that each one is, or is part of

    @cached_property
    def areas(self) -> Array:
        """(T, 3): each triangle's normal times its area."""
        # Taken so, the triangles lie side by side in memory, which halves the time of the sums.
        return area_vectors(self.points.T.take(self.triangles.T, axis=1).T)

    @cached_property
    def planes(self) -> tuple[Array, Array]:
        """Each triangle's unit normal, (T, 3), and its level along that, (T,)."""
        normals = self.areas / length(self.areas)[:, None]
        return normals, dot(normals, self.points.take(self.triangles[:, 0], axis=0))

    @cached_property
    def is_watertight(self) -> bool:
        return is_watertight(self.triangles)


def clean(surface: Surface, keep_loose: bool) -> tuple[CleanSurface, list[Finding]]:
    """`surface` at float32's precision, welded, and with only triangles that count.

    Vertices that belong to no face stay if `keep_loose`, or if there are no faces at all.
    """
    if flawless := _if_flawless(surface):
        return flawless, []

    findings = []
    sound = finite_part(surface)
    if lost := len(surface.points) - len(sound.points):
        findings.append(_bad_vertices(lost))

    points = sound.points.astype(np.float32).astype(np.float64)
    kept, places = weld(points)
    welded = len(points) - len(kept)
    points, faces = points[kept], places[sound.triangles]
    # A mesh that came from a game's format is often only split along its seams.
    if welded and not lost and (flawless := _if_flawless(Surface(points, faces))):
        return flawless, [_cleaned(welded, 0, 0)]

    joined, with_area = faces, has_area(points[faces])
    if not with_area.all():
        joined = without_needles(points, faces, faces[~with_area])
        with_area = has_area(points[joined])
    distinct, two_sided = _distinct(joined[with_area])
    triangles, rows = stitched(points, joined[with_area][distinct], joined[~with_area])
    two_sided = two_sided[rows]
    is_sound = _usable(surface.points)[np.asarray(surface.triangles, np.int64).reshape(-1, 3)]
    sources = np.flatnonzero(is_sound.all(axis=1))[with_area][distinct[rows]]
    # A sliver that gave way to a split in its neighbour is no loss, nor the artist's to mend.
    doubled = int(with_area.sum()) - len(distinct)
    degenerate = max(len(faces) - doubled - len(triangles), 0)
    if welded or degenerate or doubled:
        findings.append(_cleaned(welded, degenerate, doubled))

    if keep_loose or not len(triangles):
        return CleanSurface(points, triangles, two_sided, sources), findings
    if loose := len(points) - int(np.count_nonzero(np.bincount(faces.ravel()))):
        findings.append(_loose_vertices(loose))
    used = used_part(Surface(points, triangles))
    return CleanSurface(used.points, used.triangles, two_sided, sources), findings


def finite_part(surface: Surface) -> Surface:
    """`surface` without its unusable vertices and their triangles."""
    points = np.asarray(surface.points, np.float64).reshape(-1, 3)
    triangles = np.asarray(surface.triangles, np.int64).reshape(-1, 3)
    return _only(Surface(points, triangles), _usable(points))


def used_part(surface: Surface) -> Surface:
    """`surface` without the vertices that no triangle uses."""
    used = np.zeros(len(surface.points), bool)
    used[surface.triangles] = True
    return _only(surface, used)


def _if_flawless(surface: Surface) -> CleanSurface | None:
    """`surface` at float32's precision, if a few sums show that there is nothing to repair."""
    points, triangles = np.reshape(surface.points, (-1, 3)), np.array(surface.triangles, np.int64)
    if not (triangles.size and (reach := float(np.abs(points).max())) <= FARTHEST):
        return None
    rounded, triangles = points.astype(np.float32), triangles.reshape(-1, 3)
    count = len(triangles)
    result = CleanSurface(
        rounded.astype(np.float64),
        triangles,
        np.zeros(count, bool),
        np.arange(count, dtype=np.int64),
    )
    is_flawless = (
        _all_differ((rounded + np.float32(0)).view(np.int32))  # the sum turns -0 into 0
        and np.bincount(triangles.ravel(), minlength=len(points)).all()
        and _all_differ(np.sort(triangles, axis=1))
        and (are_ample(result.areas, reach) or has_area(result.points[triangles]).all())
    )
    return result if is_flawless else None


def _all_differ(rows: Array) -> bool:
    """True only if no two of `rows`, (N, 3) whole numbers, are equal; and then nearly always."""
    sums = np.sort(rows @ _SCRAMBLE)
    return bool((sums[1:] != sums[:-1]).all())


def _usable(points: Array) -> Array:
    result: Array = (np.abs(np.reshape(points, (-1, 3))) <= FARTHEST).all(axis=1)
    return result


def _only(surface: Surface, wanted: Array) -> Surface:
    if wanted.all():
        return Surface(surface.points.copy(), surface.triangles.astype(np.int64))
    whole = surface.triangles[wanted[surface.triangles].all(axis=1)]
    return Surface(surface.points[wanted], (np.cumsum(wanted, dtype=np.int64) - 1)[whole])


def _distinct(triangles: Array) -> tuple[Array, Array]:
    """The first row of each set of triangles on the same corners, and whether it faces both ways.

    Triangles collide on both sides, so one that is merely wound the other way is a duplicate.
    """
    kept, places = weld(np.sort(triangles, axis=1))
    windings = np.sign(triangles - triangles[:, [1, 2, 0]]).prod(axis=1)
    two_sided = np.zeros(len(kept), bool)
    two_sided[places[windings != windings[kept][places]]] = True
    return kept, two_sided


def _bad_vertices(count: int) -> Finding:
    return Finding(
        "bad-vertices",
        "warning",
        None,
        f"The collider leaves out {counted(count, 'vertex', 'vertices')} whose position is not a "
        "usable number, and the faces there.",
        "Delete those vertices, or repair the modifier that makes them.",
    )


def _cleaned(welded: int, degenerate: int, doubled: int) -> Finding:
    repairs = (
        (welded, f"{counted(welded, 'doubled vertex', 'doubled vertices')} welded"),
        (degenerate, f"{counted(degenerate, 'degenerate triangle')} removed"),
        (doubled, f"{counted(doubled, 'duplicate triangle')} removed"),
    )
    return Finding(
        "mesh-cleaned",
        "note",
        None,
        f"For the collider, the mesh had {', '.join(text for count, text in repairs if count)}.",
        "To clean the mesh itself, use Merge by Distance and Degenerate Dissolve.",
    )


def _loose_vertices(count: int) -> Finding:
    return Finding(
        "loose-vertices",
        "note",
        None,
        f"The collider leaves out {counted(count, 'vertex', 'vertices')} that no face uses.",
        "Use Delete Loose, or choose Convex Hull or a primitive if they should count.",
    )
