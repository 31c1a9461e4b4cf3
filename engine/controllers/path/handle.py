"""A path follower that is in a world."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ... import values
from ...curves import segments_of
from ...dynamics.runaways import top_speed
from ..base import ControllerHandle, called
from .definition import PathFollower, goes_round
from .system import Followers
from .timetable import ARRIVED, Progress

if TYPE_CHECKING:
    from ...world import World


class PathFollowerHandle(ControllerHandle[PathFollower, Followers]):
    """It is the `controller` of its wagons too."""

    _system = Followers
    _dictates_poses = True

    def __init__(self, world: World, definition: PathFollower) -> None:
        super().__init__(world, definition)
        name = called(definition)
        self._bodies += tuple(world._roster.find_body(name, each) for each in definition.wagons)
        if len(set(self._bodies)) < len(self._bodies):
            raise ValueError(f"{name}: its wagons must differ from it and from each other")
        for body in self._bodies:
            if body.definition.motion != "kinematic" or body.definition.keyframes:
                raise ValueError(f"{name}: {body!r} must be kinematic, with no keyframes")
        self._checked_speed(definition.speed)

    @property
    def length(self) -> float:
        """Of the curve, in metres."""
        return segments_of(self.definition).end

    @property
    def distance(self) -> float:
        """Metres along the curve from its first point. Setting it puts the whole train there."""
        system, row = self._record()
        along = float(system.riders.along[system.riders.follower.searchsorted(row)])
        return min(max(along, 0.0), float(system.curves.length[row]))

    @distance.setter
    def distance(self, distance: float) -> None:
        system, row = self._record()
        what, course = f"{called(self.definition)}: distance", system.courses[row]
        distance = values.number(what, distance)
        if not course.low - ARRIVED <= distance <= course.high + ARRIVED:
            if not goes_round(self.definition):
                limits = f"{course.low:g} and {course.high:g}"
                raise ValueError(f"{what} must lie between {limits}, not {distance:g}")
            distance = course.low + (distance - course.low) % self.length
        now = self._progress._replace(distance=min(max(distance, course.low), course.high))
        system.move(row, now, self._world._simulation)

    @property
    def speed(self) -> float:
        """What it is to travel at, in m/s. Going back and forth changes the sign at each end.

        It takes up a new speed with its acceleration. Zero stops it, and the other sign sends it
        back, also from the end of its only run.
        """
        return self._progress.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        system, row = self._record()
        now = self._progress._replace(speed=self._checked_speed(speed))
        system.reschedule(row, now, self._world._simulation)

    @property
    def _progress(self) -> Progress:
        """One that has come to a stand for good has no pause to sit out."""
        system, row = self._record()
        now = system.progress(row, self._world._simulation)
        return now._replace(wait=0.0) if math.isinf(now.wait) else now

    def _checked_speed(self, given: float) -> float:
        what, most = f"{called(self.definition)}: speed", top_speed(self._world.settings)
        if abs(speed := values.number(what, given)) > most:
            raise ValueError(f"{what} must be at most {most:g} m/s, not {speed:g}")
        return speed
