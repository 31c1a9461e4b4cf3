"""Routes, which choose a governor's target in each tick.

A patrol is a pure pursuit. It heads for an *aim*, a place on its curve, which moves on whenever the
body comes within a certain lead of it. So a body that is held up or knocked aside goes on from
where it was, and a corner is rounded by less than the lead.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...bodies import Bodies
from ...curves import Curves, segments_of
from ...definitions import WorldSettings
from ...maths import TINY, dot, gather, length, rotate, rows_where
from ...table import Table, columns_of, put
from ...values import Array
from .definition import Follow, Patrol, Route
from .drive import Drives

# A body looks ahead by as long (s) as it takes to change its velocity, within these bounds.
FORESIGHT_LEAST = 0.2
FORESIGHT_MOST = 5.0

# The lead is at most this share of a curve's length, or a small loop would lie wholly within it.
LEAD_MOST = 1 / 8

# An end is reached within this share of the lead.
ARRIVAL = 0.25

# A follower covers the last of its way at this share of its speed, so that it does arrive,
# and then stops this near (m), so that it does not hunt about a place.
CRAWL = 0.1
NEAR = 0.02


@dataclass
class Progress(Table):
    """n governors, whether they have a route or not."""

    route: Array  # (n,) object: None if it has none
    speed: Array  # (n,) m/s
    leader: Array  # (n,) in `Bodies`; -1 for none
    aim: Array  # (n,) m along a patrol's curve
    way: Array  # (n,): 1 along the curve, -1 on the way back

    @classmethod
    def build(cls, speed: Sequence[float]) -> Progress:
        count = len(speed)
        none = np.full(count, None), np.array(speed), np.full(count, -1, np.int64)
        return cls(*none, aim=np.zeros(count), way=np.ones(count))

    def begin(self, row: int, route: Route | None, leader: int, center: Array) -> None:
        """Send one governor, whose body is at `center`, (3,), on its way."""
        self.route[row], self.leader[row], self.way[row] = route, leader, 1
        if isinstance(route, Patrol):
            self.aim[row] = segments_of(route).nearest(center)


@dataclass
class Travellers:
    """What routes need to know of n governed bodies in a tick."""

    bodies: Bodies
    rows: Array  # (n,) in `Bodies`
    axes: Array  # (3, n) bool: those that it can drive along
    drives: Drives
    progress: Progress
    settings: WorldSettings

    @cached_property
    def foresight(self) -> Array:
        """(n,) s. Twice a drive's time constant damps its course to 0.7 of critical."""
        drives = self.drives
        lag = 2 / (np.minimum(drives.stiffness, self.settings.tick_rate / 2) + TINY)
        lag = np.maximum(lag, self.progress.speed / (drives.max_push + TINY))
        return np.minimum(np.maximum(lag, FORESIGHT_LEAST), FORESIGHT_MOST)

    def way_to(self, places: Array, own: Array) -> tuple[Array, Array]:
        """The direction, (3, m), and the distance from those at `own` to `places`."""
        offset = (places - gather(self.bodies.center, self.rows.take(own))) * gather(self.axes, own)
        distance = length(offset)
        return offset / (distance + TINY), distance


class Patrols:
    """Those of `routes` that are patrols, as arrays. It never changes."""

    def __init__(self, routes: Array) -> None:
        self.own = rows_where(np.array([isinstance(route, Patrol) for route in routes]))
        self._curves = Curves(routes.take(self.own).tolist())
        self._numbers = np.arange(len(self.own))

    def steer(self, travellers: Travellers, target: Array) -> None:
        """Set their columns of `target`, and move their aims on."""
        own, curves, progress = self.own, self._curves, travellers.progress
        aim, way, speed = progress.aim.take(own), progress.way.take(own), progress.speed.take(own)
        lead = np.minimum(speed * travellers.foresight.take(own), LEAD_MOST * curves.length)
        direction, distance = travellers.way_to(curves.at(self._numbers, aim)[0], own)
        put(target, own, direction * speed)

        aim += way * np.maximum(lead - distance, 0)
        within = np.minimum(np.maximum(aim, 0), curves.length)
        at_end = (aim != within) > curves.closed
        if at_end.any():
            was_there = progress.aim.take(own) == within
            velocity = gather(travellers.bodies.velocity, travellers.rows.take(own))
            reached = (distance < ARRIVAL * lead) | (dot(velocity, direction) < 0)  # or passed
            progress.way[own] = np.where(at_end & was_there & reached, -way, way)
        progress.aim[own] = np.where(curves.closed, aim, within)


class Pursuits:
    """Those of `routes` that follow something, as arrays. It never changes."""

    def __init__(self, routes: Array) -> None:
        self.own = rows_where(np.array([isinstance(route, Follow) for route in routes]))
        follows = routes.take(self.own).tolist()
        self._point = columns_of([follow.point for follow in follows], 3)
        self._distance = np.array([follow.distance for follow in follows])

    def steer(self, travellers: Travellers, target: Array) -> None:
        """Set their columns of `target`: the leader's pace, and more while there is a gap."""
        own, bodies, settings = self.own, travellers.bodies, travellers.settings
        leader, speed = travellers.progress.leader.take(own), travellers.progress.speed.take(own)
        arm = self._point - gather(bodies.local_center, leader)
        carried = gather(bodies.center, leader) + rotate(gather(bodies.axes, leader), arm)
        direction, distance = travellers.way_to(np.where(leader < 0, self._point, carried), own)

        gap = distance - self._distance
        pace = dot(gather(bodies.velocity, leader), direction) * (leader >= 0)
        wanted = pace + gap / travellers.foresight.take(own)
        arriving = np.maximum(wanted, CRAWL * speed) * (gap > NEAR * settings.length_scale)
        standing = np.abs(pace) <= settings.sleep_speed * settings.length_scale
        wanted = np.where(standing, arriving, wanted)
        put(target, own, direction * np.minimum(np.maximum(wanted, 0), speed))
