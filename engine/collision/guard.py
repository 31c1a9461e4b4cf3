"""The last guard against tunnelling: no piece's core is ever moved through a surface.

Contacts are found for the motion that a tick is expected to bring. A body that the solver throws
elsewhere, by a ricochet or a blow, has none there. One that lands on a corner at great speed would
swing its centre on through a thin floor, and a heavy load can press a light one through a mesh. So
the step of such a body is checked with a ray from its core, and cut short. Its velocity is left to
the next tick's contacts.
"""

from __future__ import annotations

import numpy as np

from ..bodies import Bodies
from ..maths import TINY, among, dot, gather, length, rotate, rows_where, unit, unrotate
from ..values import Array
from . import rays
from .broad import BroadPhase, Travel, with_triangles
from .geometry import Geometry
from .pieces import Pieces
from .tree import boxes_between

# Shares of a piece's thickness. A step is checked if it is long, and either a surprise or made by
# a body whose ends whirl so far that its contacts are soon out of date.
LONG_STEP = 0.75
SURPRISE = 0.25
WHIRL = 4.0
SUNK = 0.1  # of the pair's size: what is this deep in a mesh is checked at any speed
STAND_OFF = 0.5  # how far short of the surface the core stops


def hold_back(
    geometry: Geometry,
    broad: BroadPhase,
    bodies: Bodies,
    pieces: Pieces,
    awake: Array,
    active: Array,
    travel: Travel,
    shifts: Array,
) -> None:
    """Shorten `shifts`, (3, n), of the bodies `awake`, whose pieces are `active`. Both sorted."""
    thickness = geometry.shapes.thickness.take(pieces.shape.take(active))
    pairs = broad.pairs
    sunk = rows_where(pairs.gap < -SUNK * pairs.size) if len(geometry.triangles) else active[:0]
    if not len(active) or (
        not len(sunk) and 3**0.5 * np.abs(shifts).max() < LONG_STEP * thickness.min()
    ):
        return
    body = pieces.body.take(active)
    slot = awake.searchsorted(body)
    shift = gather(shifts, slot)
    strays = length(shift - gather(travel.shift, body)) > SURPRISE * thickness
    whirls = (travel.stray.take(body) > WHIRL * thickness) & (len(pairs) > 0)
    checked = length(shift) > LONG_STEP * thickness
    checked &= strays | whirls | bodies.continuous.take(body)
    if len(sunk):
        sunk = sunk[pieces.are_meshes(geometry, pairs.pieces[0].take(sunk))]
        checked |= among(active, pairs.pieces[1].take(sunk))
    rows = rows_where(checked & bodies.dynamic.take(body) & ~bodies.trigger.take(body))
    if not len(rows):
        return

    ends, triangle, core = _in_the_way(
        geometry, broad, bodies, pieces, active.take(rows), gather(shift, rows)
    )
    other, own = pieces.body.take(ends)
    moves = np.concatenate([shifts, np.zeros((3, 1))], axis=1)
    other_slot = np.where(bodies.awake.take(other), awake.searchsorted(other), len(awake))
    own_slot = awake.searchsorted(own)
    relative = gather(moves, own_slot) - gather(moves, other_slot)
    share = np.ones(len(awake))
    np.minimum.at(share, own_slot, _free_share(geometry, pieces, ends, triangle, core, relative))
    shifts *= share


def _in_the_way(
    geometry: Geometry, broad: BroadPhase, bodies: Bodies, pieces: Pieces, own: Array, shift: Array
) -> tuple[Array, Array, Array]:
    """Pairs (other, own) along the paths of the pieces `own`; their triangles; own's cores."""
    shape = pieces.shape.take(own)
    core = gather(pieces.position, own)
    core += rotate(gather(pieces.axes, own), gather(geometry.shapes.core, shape))
    room = geometry.shapes.thickness.take(shape)
    paths = boxes_between(core + np.minimum(shift, 0) - room, core + np.maximum(shift, 0) + room)
    query, other = broad.solids_near(bodies, pieces, own, paths)
    ends = np.array([other, own.take(query)])
    ends, triangle = with_triangles(geometry, pieces, ends, gather(paths, query))
    return ends, triangle, gather(core, own.searchsorted(ends[1]))


def _free_share(
    geometry: Geometry, pieces: Pieces, ends: Array, triangle: Array, core: Array, shift: Array
) -> Array:
    """(M,): the share of `shift` that each core can go before it nears the other piece."""
    axes, (other, own) = gather(pieces.axes, ends[0]), pieces.shape.take(ends)
    origin, shift = unrotate(axes, core - gather(pieces.position, ends[0])), unrotate(axes, shift)
    distance, normal = rays.cast(geometry, other, triangle, origin, unit(shift))
    thickness = geometry.shapes.thickness.take(own)
    # How far the core is from the surface that it heads for, and how much of that it would use up.
    heading = -dot(np.nan_to_num(normal), shift)
    travel = length(shift) + TINY  # as `unit` has it, or two that move as one would stop dead
    with np.errstate(invalid="ignore"):
        room = np.maximum(distance * heading / travel - STAND_OFF * thickness, 0)
    return np.where(np.isfinite(distance) & (heading > room), room / np.maximum(heading, 1e-12), 1)
