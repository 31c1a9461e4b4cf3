"""Joints as drawings: a frame, the room that the limits leave, and a needle that moves in it.

They are drawn from the engine's own layout of each kind, so they show what is simulated.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...engine.facets import cross, unit
from ...engine.joints.definitions import Distance, Joint, Path
from ...engine.joints.layout import Angles, Layout, Three, layout_of
from ...engine.joints.parts import FREE, LOCKED, Limit
from ...engine.joints.tracks import Segments
from ...engine.values import ORIGIN, Array, Vector
from ..rotations import rotation_matrix
from .curves import GREAT_CIRCLES, NOTHING, STEPS, X, Y, Z, arc, globe, joined, lines, polyline

# As shares of the glyph's size.
FRAME = 0.5  # the length of the frame's axes
NEEDLE = 1.2  # it passes the arc, so that it shows at a limit too
STOP = 0.15  # half of the bar at the end of a range
ENDLESS = 2.0  # half of the rail of an axis that has no limit
TWIST = 0.4  # the radius of the twist's arc, inside a cone
# For a turn about X, Y and Z: the needle's direction at zero, and after a right angle. A wheel
# steers its axle, X, about Z.
_DIALS = ((Y, Z), (Z, X), (X, Y))


@dataclass(frozen=True, eq=False)
class Glyph:
    """In the world, as the bodies lie at the start."""

    frame: Array  # (3, 2, 3): the X, Y and Z of the joint. It moves with the body
    needles: Array  # they move with the body
    limits: Array  # they move with the base
    tie: Array  # (2, 3): the body's anchor and the base's, which a rod or a rope keeps apart
    is_tied: bool


def glyph_of(joint: Joint, origins: Mapping[str, Vector], size: float) -> Glyph:
    """`origins` has the positions of the joint's bodies. Arcs have the radius `size`."""
    anchor = np.array(joint.position or origins[str(joint.body)])
    base_origin = origins.get(str(joint.base), ORIGIN) if isinstance(joint, Distance) else anchor
    base_anchor = np.array(joint.base_position or base_origin)
    axes = rotation_matrix(joint.rotation).T  # as rows
    base_axes = rotation_matrix(joint.base_rotation or joint.rotation).T

    if isinstance(joint, Path):
        needles, limits = NOTHING, _track(joint, size)
    elif isinstance(joint, Distance):
        needles, limits = NOTHING, _lengths(joint, anchor - base_anchor, size) + base_anchor
    else:
        layout = _without_idle_axes(layout_of(joint))
        own = _layout_axes(layout)
        needles = size * joined(_needles(layout)) @ own @ axes + anchor
        limits = joined([*_rails(layout, size), size * joined(_dials(layout))])
        limits = limits @ own @ base_axes + base_anchor
    frame = lines(anchor, anchor + FRAME * size * axes)
    tie = np.array([anchor, base_anchor])
    return Glyph(frame, needles, limits, tie, isinstance(joint, Distance))


def _without_idle_axes(layout: Layout) -> Layout:
    """A motor or a spring that holds nothing is about the axes that it drives, not all six."""
    if any(freedom.limit for freedom in (*layout.linear, *layout.angular)):
        return layout

    def driven(three: Three) -> Three:
        x, y, z = (LOCKED if freedom == FREE else freedom for freedom in three)
        return x, y, z

    return replace(layout, linear=driven(layout.linear), angular=driven(layout.angular))


def _layout_axes(layout: Layout) -> Array:
    """(3, 3): as rows, in the joint's frame."""
    x, z = unit(np.array(layout.axes))
    return np.array([x, cross(z, x), z])


def _turning(layout: Layout) -> list[int]:
    return [axis for axis in range(3) if layout.angular[axis] != LOCKED]


def _needles(layout: Layout) -> Iterator[Array]:
    if layout.angles == Angles.CONE:
        yield lines(ORIGIN, NEEDLE * np.array([X, TWIST * Y]))
    elif layout.angles == Angles.EULER:
        yield from (lines(ORIGIN, NEEDLE * _DIALS[axis][0]) for axis in _turning(layout))


def _dials(layout: Layout) -> Iterator[Array]:
    """The room to turn, at a size of one."""
    if layout.angles == Angles.NONE:
        yield globe(FRAME)
    elif layout.angles == Angles.CONE:
        yield TWIST * _dial(Y, Z, layout.angular[0].limit)
        yield _cone(layout)
    else:
        turning = _turning(layout)
        yield from (_dial(*_DIALS[axis], layout.angular[axis].limit) for axis in turning)
        if len(turning) == 1:  # a hinge's pin
            yield lines(-np.eye(3)[turning], np.eye(3)[turning])


def _dial(first: Array, second: Array, limit: Limit | None) -> Array:
    """A sector between the limits, or a ring."""
    if limit is None:
        return polyline(arc(first, second))
    lower, upper = limit
    ends = arc(first, second, lower, lower)[0], arc(first, second, upper, upper)[0]
    rim = arc(first, second, lower, min(upper, lower + math.tau))
    return joined([polyline(rim), lines(ORIGIN, ends)])


def _cone(layout: Layout) -> Array:
    """Where X points at the end of the swing, about each axis that is square to it."""
    _, widest = layout.angular[1].limit or (0.0, math.pi)
    pivots = GREAT_CIRCLES[1]
    swings = widest / np.hypot(*(pivots[:, 1:] * layout.cone).T)
    rim = np.outer(np.cos(swings), X) + np.sin(swings)[:, None] * cross(pivots, X)
    return joined([polyline(rim), lines(ORIGIN, rim[: STEPS : STEPS // 8])])


def _rails(layout: Layout, size: float) -> Iterator[Array]:
    """The room to slide."""
    for axis, freedom in zip(np.eye(3), layout.linear, strict=True):
        if freedom != LOCKED:
            ends = np.outer(freedom.limit or (-ENDLESS * size, ENDLESS * size), axis)
            yield polyline(ends)
            yield from (stop(end, axis, size) for end in ends if freedom.limit)


def stop(place: Array, along: Array, size: float) -> Array:
    """A cross, square to the unit vector `along`."""
    first = unit(cross(along, np.eye(3)[np.abs(along).argmin()]))
    bars = STOP * size * np.array([first, cross(along, first)])
    return lines(place - bars, place + bars)


def _lengths(joint: Distance, gap: Array, size: float) -> Array:
    """The least and the greatest length, from the base's anchor toward the body's."""
    along = unit(gap) if gap.any() else -Z
    if joint.limit is None:
        return stop(np.zeros(3), along, size)
    ends = np.outer(joint.limit, along)
    return joined([polyline(ends), *(stop(end, along, size) for end in ends)])


def _track(joint: Path, size: float) -> Array:
    track = Segments.through(np.array(joint.points).T, joint.closed, joint.smooth)
    distances = np.append(track.start, track.end)
    stops = np.array(joint.limit or (() if joint.closed else (0.0, track.end)))
    stops = stops % track.end if joint.closed else stops.clip(0, track.end)

    def at(distance: Array) -> tuple[Array, Array]:
        """The places and the headings, each (N, 3)."""
        rows = np.searchsorted(track.start, distance, "right") - 1
        places, axes, _ = track.at(rows, distance - track.start[rows])
        return places.T, axes[:, 0].T

    crosses = (stop(place, heading, size) for place, heading in zip(*at(stops), strict=True))
    return joined([polyline(at(distances)[0]), *crosses])
