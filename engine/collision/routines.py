"""Which routine finds the manifold of which pair of shapes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..maths import groups_of
from ..values import Array
from .convex import convex_convex
from .forms import KINDS, Kind
from .geometry import Geometry
from .manifolds import Couples, Manifolds
from .primitives import box_box, box_sphere, sphere_sphere

Routine = Callable[[Geometry, Couples], Manifolds]

# The pairs of kinds that have a routine of their own. All others take `convex_convex`.
SPECIAL: dict[tuple[int, int], Routine] = {
    (Kind.BOX, Kind.BOX): box_box,
    (Kind.BOX, Kind.SPHERE): box_sphere,
    (Kind.SPHERE, Kind.SPHERE): sphere_sphere,
}

# A batch is padded to its largest hull, so hulls of more vertices get a batch of their own.
MANY_VERTICES = 40

ROUTINES = (*SPECIAL.values(), convex_convex, convex_convex)
_NUMBERS = np.full((len(KINDS), len(KINDS)), len(SPECIAL))
_NUMBERS[tuple(np.transpose(list(SPECIAL)))] = range(len(SPECIAL))


def routine_numbers(geometry: Geometry, shapes: Array) -> Array:
    """(M,): the index into ROUTINES for each pair of `shapes`, (2, M)."""
    kind = geometry.shapes.kind.take(shapes)
    wide = (geometry.shapes.vertex_count.take(shapes) > MANY_VERTICES) & (kind != Kind.MESH)
    return _NUMBERS[kind[0], kind[1]] + (wide[0] | wide[1])


def batches(numbers: Array) -> list[tuple[Routine, Array]]:
    """Each routine that `numbers` calls for, with the rows that call for it."""
    return [(ROUTINES[number], rows) for number, rows in groups_of(numbers)]


def manifolds_of(geometry: Geometry, couples: Couples) -> Manifolds:
    """The manifolds of any mix of couples."""
    manifolds = Manifolds.without_points(np.zeros(len(couples)), np.zeros((3, len(couples))))
    for routine, rows in batches(routine_numbers(geometry, np.array([couples.a, couples.b]))):
        manifolds.put(rows, routine(geometry, couples.take(rows)).in_full())
    return manifolds
