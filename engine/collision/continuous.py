"""Continuous collision: correct a manifold for where its pair is going.

A speculative contact is a plane between two shapes as they stand. It never lets them through each
other, but it can stop what would have passed by, and a fast pair may meet with other features than
those that are nearest now. Three corrections follow the pair's straight relative motion.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .. import constants
from ..maths import (
    NEXT,
    TINY,
    cross,
    dot,
    gather,
    length,
    pick,
    rotate,
    rows_where,
    unrotate,
)
from ..values import Array
from .closest import cores_of, toward_b
from .features import triangle_normal
from .forms import Kind
from .geometry import Geometry
from .manifolds import UNUSED, Couples, Manifolds, graze_of
from .primitives import box_box, sphere_sphere
from .routines import Routine
from .search import reach_along, support

# A pair that slides farther than this share of its size before it meets is tested again there.
SIDEWAYS = 0.25

# So is any pair that travels this share of its size in a tick, even with a triangle that its
# neighbours hide. Anything slower meets that triangle before it can sink far.
FAST = 0.5

# Each round is a further call of the routine. A hit on a face needs one, a near miss two.
ROUNDS = 2


@dataclass
class Swept:
    rows: Array  # (S,) the manifolds that were corrected
    time: Array  # (S,) the share of the tick after which each pair meets


def look_ahead(
    geometry: Geometry,
    routine: Routine,
    couples: Couples,
    manifolds: Manifolds,
    shift: Array,
) -> Swept | None:
    """Correct `manifolds` in place. `shift`, (3, M), is how B moves against A in this tick."""
    closing = -dot(manifolds.normal, shift)
    if routine in (box_box, sphere_sphere):  # these need only the second correction
        due = (closing > manifolds.gap) & (closing > graze_of(couples.size))
        if due.any():
            due &= _doubtful(couples, shift, manifolds, np.False_)
    else:  # a round shape meets a seam at a very flat angle
        least = constants.SEARCH_TOLERANCE * couples.size
        due = closing > np.maximum(manifolds.gap - graze_of(couples.size), least)
    coming = rows_where(due)
    if not len(coming):
        return None
    couples, shift, found = couples.take(coming), gather(shift, coming), manifolds.take(coming)
    kind, time = geometry.shapes.kind.take(couples.a), np.full(len(coming), -1.0)

    solid = (kind == Kind.HULL) | (kind == Kind.BOX)
    if routine is not box_box and len(rows := rows_where(solid & found.touching())):
        rows, along = _along_faces(geometry, couples, shift, found, rows)
        found.put(rows, along.like(found))
        time[rows] = 0
    if len(rows := rows_where(_doubtful(couples, shift, found, kind == Kind.MESH) & (time < 0))):
        time[rows], later = _advance(
            geometry, routine, couples.take(rows), gather(shift, rows), found.take(rows)
        )
        found.put(rows, later)
    if len(rows := rows_where((kind == Kind.MESH) & ~found.touching())):
        rows, time_of_hit, onto = _onto_triangles(geometry, couples, shift, rows)
        found.put(rows, onto.like(found))
        time[rows] = time_of_hit

    changed = rows_where(time >= 0)
    if not len(changed):
        return None
    manifolds.put(coming.take(changed), found.take(changed))
    return Swept(coming.take(changed), time.take(changed))


def _along_faces(
    geometry: Geometry, couples: Couples, shift: Array, found: Manifolds, rows: Array
) -> tuple[Array, Manifolds]:
    """Where B stays outside the plane of one of A's faces all through the tick, use that plane.

    So what slides from one box or hull onto the next does not catch on the edge between them.
    """
    couples, shift = couples.take(rows), gather(shift, rows)
    planes, cores = geometry.some_planes(couples.a), cores_of(geometry, couples.b)
    rounding = geometry.shapes.rounding.take(couples.b)
    gaps = dot(planes[:3], couples.position[:, None]) + planes[3] - rounding
    gaps -= reach_along(cores, -unrotate(couples.axes, planes[:3]))
    least = gaps + np.minimum(dot(planes[:3], shift[:, None]), 0)
    best = least.argmax(axis=0)
    normal, gap = pick(planes[:3], best), pick(gaps, best)
    point = _lowest_point(geometry, couples, cores, normal)
    another = dot(normal, gather(found.normal, rows)) < 1 - 1e-9
    clear = rows_where(another & (pick(least, best) > -graze_of(couples.size)))
    return rows.take(clear), Manifolds.of_one_point(gap, normal, point).take(clear)


def _doubtful(couples: Couples, shift: Array, found: Manifolds, mesh: Array | np.bool_) -> Array:
    """Which pairs may meet otherwise than their manifolds say."""
    closing = -dot(found.normal, shift)
    sideways = length(shift + found.normal * closing) * found.gap
    slides = sideways > SIDEWAYS * couples.size * closing
    fast = length(shift) > FAST * couples.size
    distant = found.gap > constants.SKIN * couples.size
    return np.where(
        found.touching(),
        slides | (fast & distant),
        (fast | ~mesh) & (closing > found.gap),
    )


def _advance(
    geometry: Geometry, routine: Routine, couples: Couples, shift: Array, found: Manifolds
) -> tuple[Array, Manifolds]:
    """Conservative advancement (Mirtich, 1996): move B up to the plane, and test again there.

    Returns when each pair was last tested, and that manifold, moved back to the tick's start.
    """
    time, start_gap = np.zeros(len(couples)), found.gap.copy()
    skin = constants.SKIN * couples.size
    for _ in range(ROUNDS):
        closing, touching = -dot(found.normal, shift), found.touching()
        # Boxes that meet corner to corner have no points until they overlap a little.
        ahead = np.maximum(found.gap + skin * ~touching, 0) / np.maximum(closing, TINY)
        busy = (found.gap < closing * (1 - time)) & (closing > 0)
        rows = rows_where(busy & ((found.gap > skin) | ~touching | (time == 0)))
        if not len(rows):
            break
        time[rows] = np.minimum(time + ahead, 1).take(rows)
        moved = replace(couples, position=couples.position + shift * time, guess=found.normal)
        found.put(rows, routine(geometry, moved.take(rows)))

    lead = shift * time
    gaps = found.gaps - dot(found.normal, lead)
    # Past a corner the new plane cuts through B as it stands now, which is no overlap.
    gaps = np.maximum(gaps, np.minimum(start_gap, 0))
    gaps = np.where(found.gaps < UNUSED / 2, gaps, UNUSED)
    return time, Manifolds(start_gap, found.normal, found.points - lead[:, None], gaps)


def _onto_triangles(
    geometry: Geometry, couples: Couples, shift: Array, rows: Array
) -> tuple[Array, Array, Manifolds]:
    """Where B's lowest point will land inside a triangle that its neighbours now hide, use that."""
    couples, shift = couples.take(rows), gather(shift, rows)
    corners = geometry.triangle_corners(couples.triangle)
    face = triangle_normal(corners)
    normal = toward_b(geometry, couples, corners, face)
    point = _lowest_point(geometry, couples, cores_of(geometry, couples.b), normal)
    gap, closing = dot(normal, point - corners[:, 0]), -dot(normal, shift)
    time = np.maximum(gap, 0) / np.maximum(closing, TINY)
    spokes = corners - (point + shift * np.minimum(time, 1))[:, None]
    inside = dot(cross(spokes, spokes.take(NEXT, axis=1)), face[:, None]) >= -1e-12
    graze = graze_of(couples.size)
    hits = rows_where(inside.all(axis=0) & (time < 1) & (gap > -graze) & (closing > graze))
    return rows.take(hits), time.take(hits), Manifolds.of_one_point(gap, normal, point).take(hits)


def _lowest_point(geometry: Geometry, couples: Couples, cores: Array, normal: Array) -> Array:
    """(3, M): the point of B that lies farthest against `normal`, in A's frame."""
    core = rotate(couples.axes, support(cores, -unrotate(couples.axes, normal)))
    return couples.position + core - normal * geometry.shapes.rounding.take(couples.b)
