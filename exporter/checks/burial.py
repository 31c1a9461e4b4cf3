"""Bodies that need touch nothing to be lost: sealed in a closed mesh, or under the floor."""

from __future__ import annotations

from functools import cache

import numpy as np

from ...engine import ForceField, Governor, Water
from ...engine.collision.broad import pair_keys
from ...engine.collision.tree import boxes_between
from ...engine.dynamics.sleep import islands
from ...engine.maths import LAST, NEXT, dot, frame_around, gather, rows_where, unrotate
from ...engine.queries import Hits
from ...engine.values import Array
from ..shapes.measuring.topology import net_edges
from ..shapes.measuring.winding import Winding
from .contacts import Touches
from .layout import Layout
from .rims import LEVEL
from .subject import Subject

BEARS = 0.5  # the least cosine between up and the normal of a contact that holds a body up
# A body that is half sunk is not sealed in, so its heart is taken this share of its size higher.
RAISED = 0.02

# A closed mesh is a room, whichever way it faces, if it holds so many bodies. So it is if it is
# so many times as wide as one of them, with half of that above it.
CROWD = 3
ROOMY = 4.0

FLOOR_WIDTH = 1.5  # m: what is narrower is a shelf or a table
DEEPEST = 10.0  # m, or a body's sizes: what is farther overhead is a roof or a bridge
RAYS = 5  # that `_around` casts for each body


class Interiors:
    """The insides of the closed triangle meshes, which the engine takes for empty."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._winding = cache(lambda shape: _winding(layout, shape))

    def holders(self, rows: Array, offsets: Array) -> Array:
        """(n,): the body whose mesh holds each of those at `rows`, if so moved; or -1."""
        layout, pieces = self._layout, self._layout.pieces
        hearts = layout.hearts(rows) + offsets
        hearts += layout.up[:, None] * (RAISED * layout.sizes.take(rows))
        query, piece, _ = layout.queries.pieces_in(boxes_between(hearts, hearts))
        wanted = pieces.are_meshes(layout.geometry, piece)
        wanted &= layout.collide(np.array([rows.take(query), pieces.body.take(piece)]))
        order = rows_where(wanted)[np.lexsort((piece[wanted], pieces.shape.take(piece[wanted])))]
        query, piece = query.take(order), piece.take(order)
        offset = gather(hearts, query) - gather(pieces.position, piece)
        local = unrotate(gather(pieces.axes, piece), offset).T

        holders = np.full(len(rows), -1)
        shapes, starts = np.unique(pieces.shape.take(piece), return_index=True)
        for shape, run in zip(shapes, np.split(np.arange(len(piece)), starts)[1:], strict=True):
            if winding := self._winding(shape):
                inside = run[winding.numbers(local[run]) > 0.5]
                holders[query.take(inside)] = pieces.body.take(piece.take(inside))
        return holders


def _winding(layout: Layout, shape: int) -> Winding | None:
    """None unless the mesh is closed."""
    geometry, ((start,), (count,)) = layout.geometry, layout.triangles_of(np.array([shape]))
    own = slice(start, start + count)
    corners, wings = geometry.triangles.corners[:, own], geometry.triangles.wings[:, own]
    unpaired = wings == corners.take(LAST, axis=0)
    if not count or len(net_edges(corners[unpaired], corners.take(NEXT, axis=0)[unpaired])):
        return None
    first = geometry.shapes.first_vertex[shape]
    points = geometry.vertices[:3, first : first + geometry.shapes.vertex_count[shape]]
    return Winding(points.T, corners.T - first)


def sealed(subject: Subject, interiors: Interiors, resting: Touches) -> Touches:
    """Each loose body inside a closed mesh that is no room. `resting` are the sound contacts."""
    layout = subject.layout
    rows = rows_where(layout.loose)
    holders = interiors.holders(rows, np.zeros((3, len(rows))))
    rows, holders = rows[holders >= 0], holders[holders >= 0]
    hearts, across = layout.hearts(rows), 2 * layout.sizes.take(rows)
    cover = layout.cast(hearts, layout.up).distance

    borne = resting.take(rows_where(layout.up @ resting.normal > BEARS))
    within = np.isin(pair_keys(borne.ends), pair_keys(np.array([rows, holders])))
    roomy = (layout.breadth(holders) > ROOMY * across) & (cover > ROOMY / 2 * across)
    roomy |= np.bincount(holders).take(holders) >= CROWD
    roomy &= ~np.isin(holders, borne.other[~within])  # what others stand on is the ground
    rooms = np.concatenate([holders[roomy], borne.other[within]])
    found = Touches(rows, holders, cover, layout.ups(len(rows)), hearts)
    return found.take(rows_where(~np.isin(holders, rooms) & np.isfinite(cover)))


def under_floor(subject: Subject) -> Touches:
    """Each loose body with a floor close above it, and nothing below to land on."""
    layout, touches, up = subject.layout, subject.touches, subject.layout.up
    rows = rows_where(layout.loose)
    hearts, ups = layout.hearts(rows), layout.ups(len(rows))
    above = layout.cast(layout.soles(rows), up)
    scale = subject.scene.settings.length_scale
    covered = above.distance < DEEPEST * np.maximum(scale, layout.sizes.take(rows))
    floors = np.maximum(above.body, 0)
    covered &= layout.collide(np.array([rows, floors])) & layout.bodies.static.take(floors)
    found = Touches(rows, floors, above.distance, ups, hearts).take(rows_where(covered))
    least = np.maximum(FLOOR_WIDTH * scale, 2 * layout.sizes.take(found.body))
    found = found.take(rows_where(layout.breadth(found.other) >= least))
    lifts = layout.reach(found.other, found.normal) - up @ found.point + RAISED * scale
    tops = _around(layout, found.body, found.point + found.normal * lifts)
    found.depth = np.fmax(
        found.depth, up @ (tops.point[:, : len(found)] - layout.soles(found.body))
    )
    is_level = (up @ tops.normal > LEVEL).reshape(RAYS, -1).sum(axis=0) > RAYS / 2
    found = found.take(rows_where(is_level))
    if not len(found):
        return found

    safe = np.ones(len(layout.names), bool)
    below = _around(layout, found.body, layout.soles(found.body)).body.reshape(RAYS, -1)
    safe[found.body] = _may_stay_up(subject, found.body) | (below >= 0).any(axis=0)
    is_fixed = ~layout.loose.take(touches.other)
    safe[touches.body[is_fixed & (up @ touches.normal > -BEARS)]] = True
    heap = islands(touches.ends[:, ~is_fixed], len(safe))
    return found.take(rows_where(~np.isin(heap.take(found.body), heap[safe])))


def _around(layout: Layout, rows: Array, starts: Array) -> Hits:
    """Rays down from the `starts`, then from halfway out to each of the bodies' four sides."""
    x, y, _ = frame_around(layout.up[:, None])[..., 0].T
    spread = layout.sizes.take(rows) / 2
    places = [starts + np.outer(way, spread) for way in (0 * x, x, -x, y, -y)]
    return layout.cast(np.hstack(places), -layout.up)


def _may_stay_up(subject: Subject, rows: Array) -> Array:
    """(n,): whether something other than ground may hold each up. The trial run judges those."""
    scene, layout = subject.scene, subject.layout
    pushed = any(isinstance(each, ForceField) for each in scene.surroundings)
    if pushed or not any(scene.settings.gravity):
        return np.ones(len(rows), bool)
    steered = {each.body for each in scene.controllers if isinstance(each, Governor)}
    bodies = (scene.bodies[row].body for row in rows)
    held = layout.jointed.take(rows) | [
        body.name in steered
        or body.asleep
        or body.gravity_scale <= 0
        or any(body.velocity)
        or any(body.lock_position)
        for body in bodies
    ]
    x, y, _ = frame_around(layout.up[:, None])[..., 0].T
    sides, hearts = np.array([x, -x, y, -y]).T, layout.hearts(rows)
    for water in scene.surroundings:
        if isinstance(water, Water):
            shores = layout.reach(np.full(4, layout.rows[str(water.body)]), sides)
            held |= (dot(sides[:, :, None], hearts[:, None]) <= shores[:, None]).all(axis=0)
    return held
