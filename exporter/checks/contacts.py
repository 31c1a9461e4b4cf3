"""Which bodies touch or overlap, by the engine's own narrow phase."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...engine import constants
from ...engine.collision.broad import in_order, pair_keys, with_triangles
from ...engine.collision.closest import closest_cores, cores_of
from ...engine.collision.features import triangle_normal
from ...engine.collision.forms import Kind
from ...engine.collision.geometry import Geometry
from ...engine.collision.manifolds import Couples
from ...engine.collision.narrow import PART
from ...engine.collision.pieces import Pieces, pieces_of
from ...engine.collision.routines import batches, routine_numbers
from ...engine.collision.search import Closest, Search, closest_points
from ...engine.collision.tree import Tree, overlapping
from ...engine.maths import NEXT, cross, gather, rotate, rows_where, unit
from ...engine.table import Table
from ...engine.values import Array, Vector
from .layout import Layout

# Bodies touch if their gap is under this share of the smaller piece's radius. Artists leave such
# gaps in a stack, and the first ticks close them.
NEAR = 0.05


@dataclass(frozen=True)
class Contact:
    """Two bodies that collide, where they overlap most or come nearest. Neither is a trigger."""

    body: str  # dynamic, or a character
    other: str  # of any kind
    depth: float  # m; negative for a gap
    normal: Vector  # the way that `other` pushes `body`: up, if that rests on it
    point: Vector


@dataclass
class Touches(Table):
    """M contacts, as arrays."""

    body: Array  # (M,) a row of the layout
    other: Array
    depth: Array
    normal: Array  # (3, M)
    point: Array  # (3, M)

    @property
    def ends(self) -> Array:
        return np.array([self.body, self.other])

    def turned(self, where: Array) -> Touches:
        """With the two bodies changed round in the columns that `where` marks."""
        body, other = np.where(where, [self.other, self.body], [self.body, self.other])
        return replace(self, body=body, other=other, normal=self.normal * np.where(where, -1, 1))

    def deepest(self, keys: Array) -> Touches:
        """One for each of the `keys`, (M,), in their order."""
        order = np.lexsort((self.other, self.body, -self.depth, keys))
        return self.take(order.take(np.unique(keys.take(order), return_index=True)[1]))


def touches_at_start(layout: Layout) -> Touches:
    """One for each pair of bodies of which at least the first is loose."""
    pieces = layout.pieces
    own = rows_where(layout.loose.take(pieces.body))
    query, other, _ = layout.queries.pieces_in(_roomy(layout, pieces, own))
    ends = np.array([own.take(query), other])
    once = (ends[0] < ends[1]) | ~layout.loose.take(pieces.body.take(other))
    found = _between(layout, pieces, ends[:, once])
    return found.deepest(pair_keys(found.ends))


def touches_if_moved(layout: Layout, rows: Array, offsets: Array) -> Touches:
    """Those of each body at `rows`, if it alone were moved by its offset, (3, n)."""
    pieces, own = _with_moved(layout, rows, offsets)
    query, other, _ = layout.queries.pieces_in(_roomy(layout, pieces, own))
    return _between(layout, pieces, np.array([own.take(query), other]))


def touches_among_moved(layout: Layout, rows: Array, offsets: Array) -> Touches:
    """Those of the bodies at `rows` with each other, if all were moved. The later one is first."""
    pieces, own = _with_moved(layout, rows, offsets)
    boxes = pieces.boxes(layout.geometry, own)
    query, other = Tree.build(boxes, own).search(overlapping(boxes), np.zeros(len(own), np.int64))
    ends = np.array([own.take(query), other])
    return _between(layout, pieces, ends[:, ends[0] > ends[1]])


def named(layout: Layout, touches: Touches) -> tuple[Contact, ...]:
    columns = (column.T.tolist() for column in vars(touches).values())
    return tuple(
        Contact(layout.names[body], layout.names[other], depth, tuple(normal), tuple(point))
        for body, other, depth, normal, point in zip(*columns, strict=True)
    )


def _with_moved(layout: Layout, rows: Array, offsets: Array) -> tuple[Pieces, Array]:
    """All pieces, then moved copies of these bodies'; and where the copies are."""
    copies = layout.pieces.take(pieces_of(layout.bodies, rows))
    copies.position += np.repeat(offsets, layout.bodies.piece_count.take(rows), axis=1)
    return Pieces.join([layout.pieces, copies]), len(layout.pieces) + np.arange(len(copies))


def _roomy(layout: Layout, pieces: Pieces, rows: Array) -> Array:
    return pieces.boxes(layout.geometry, rows) - NEAR * pieces.size.take(rows)


def _between(layout: Layout, pieces: Pieces, ends: Array) -> Touches:
    """The pairs of pieces, (2, M), that touch. A mesh gives one for each triangle that does."""
    geometry = layout.geometry
    ends = ends[:, layout.collide(pieces.body.take(ends))]
    ends = ends[:, ~pieces.are_meshes(geometry, ends).all(axis=0)]
    ordered = in_order(geometry, pieces, ends)
    swapped = ordered[0] != ends[0]
    halves = [_tested(layout, pieces, ordered[:, half]) for half in (swapped, ~swapped)]
    return Touches.join([halves[0], halves[1].turned(np.ones(len(halves[1]), bool))])


def _tested(layout: Layout, pieces: Pieces, ends: Array) -> Touches:
    """For pairs in the narrow phase's order, A and B. B's body comes first in the result."""
    geometry = layout.geometry
    ends, triangle = with_triangles(geometry, pieces, ends, _roomy(layout, pieces, ends[1]))
    shapes, size = pieces.shape.take(ends), pieces.size.take(ends).min(axis=0)
    axes, position = pieces.relative_poses(ends)
    couples = Couples(
        shapes[0], shapes[1], triangle, axes, position, NEAR * size, size, 0 * position
    )
    closest = Closest(np.zeros(len(size)), *np.zeros((3, 3, len(size))))
    for _, rows in batches(routine_numbers(geometry, shapes)) if len(size) else ():
        for part in np.array_split(rows, -(-len(rows) // PART)):
            closest.put(part, _closest(geometry, couples.take(part)))

    rounding = geometry.shapes.rounding.take(shapes)
    depth = rounding.sum(axis=0) - closest.gap
    frame, on_b = gather(pieces.axes, ends[0]), closest.on_b - closest.normal * rounding[1]
    point = gather(pieces.position, ends[0]) + rotate(frame, on_b + closest.normal * depth / 2)
    other, body = pieces.body.take(ends)
    touches = Touches(body, other, depth, rotate(frame, closest.normal), point)
    return touches.take(rows_where(depth > -couples.margin))


def _closest(geometry: Geometry, couples: Couples) -> Closest:
    """The engine leaves a triangle by its face. The shortest way out may be across an edge."""
    closest = closest_cores(geometry, couples)
    is_mesh = geometry.shapes.kind.take(couples.a) == Kind.MESH
    rows = rows_where(is_mesh & (closest.gap < -constants.GRAZE * couples.size))
    if not len(rows):
        return closest
    deep = couples.take(rows)
    corners, tolerance = geometry.triangle_corners(deep.triangle), constants.SLOP * deep.size
    search = Search(
        corners, cores_of(geometry, deep.b), deep.axes, deep.position, deep.margin, tolerance
    )
    face = triangle_normal(corners)
    for edge in (corners.take(NEXT, axis=1) - corners).transpose(1, 0, 2):
        across = closest_points(search, unit(cross(edge, face)))
        better = rows_where(across.gap > closest.gap.take(rows) + tolerance)
        closest.put(rows.take(better), across.take(better))
    return closest
