"""A path follower as keyframes, for the targets that have no such thing."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...engine import Keyframes, PathFollower
from ...engine.controllers.path.riders import Riders, board, start_poses
from ...engine.controllers.path.timetable import ARRIVED, Course, Progress, Timetables
from ...engine.curves import Curves
from ...engine.maths import unit
from ...engine.values import Array
from ..assembly.thinning import needed_keys
from ..rotations import unflipped
from ..scene import Scene

# Between keys this far apart, a body that gains 1 m/s² strays from its way by 0.14 mm.
_KEY_RATE = 30.0  # a second
# A ride of more than ten minutes gets fewer.
_MOST_KEYS = 18_000


@dataclass(frozen=True)
class Sampled:
    keyframes: dict[str, Keyframes]  # by name: of its body, and of each wagon
    caveats: tuple[str, ...]  # sentences on where they differ from the follower


def sampled(follower: PathFollower, scene: Scene) -> Sampled:
    """The keys loop if the follower repeats. They begin at the poses in `scene`."""
    named = {entry.name: entry.body for entry in scene.bodies}
    bodies = [named[str(name)] for name in (follower.body, *follower.wagons)]
    riders, course, start = board(follower, start_poses(bodies))
    timetable, caveats = course.timetable(start), []
    loop, duration = math.isfinite(timetable.period[0]), float(timetable.lead[0])
    if loop:
        duration = float(timetable.period[0])
        if (steady := _under_way(course, start)) != start:
            timetable = course.timetable(steady)
            caveats.append("It is under way from the start, as a loop of keys has no first run.")
        if course.repeat == "loop" and not follower.closed:
            caveats.append("It rushes from the end of its curve to the start, instead of jumping.")

    count = min(math.ceil(duration * _KEY_RATE), _MOST_KEYS)
    times = np.linspace(0, duration, count + 1)
    curves = Curves([follower])
    keyframes = {
        body.name: _keys(riders.take(np.full(len(times), row)), curves, timetable, times, loop)
        for row, body in enumerate(bodies)
    }
    return Sampled(keyframes, tuple(caveats))


def _under_way(course: Course, start: Progress) -> Progress:
    """How it passes the place of its start on each later run."""
    to_end = min(start.distance - course.low, course.high - start.distance)
    stops_there = course.pause > 0 if course.repeat == "loop" else to_end < ARRIVED
    if stops_there or not (course.ease or course.pause):
        return start
    speed = abs(start.speed)
    if course.ease and course.repeat != "loop":
        speed = min(speed, math.sqrt(2 * to_end / course.ease))
    return start._replace(velocity=math.copysign(speed, start.speed), wait=0.0)


def _keys(
    copies: Riders, curves: Curves, timetable: Timetables, times: Array, loop: bool
) -> Keyframes:
    """`copies` holds one rider once for each of the evenly spaced `times`."""
    distance, _, speed, _ = timetable.at(times)
    origins, rotations = copies.poses(curves, copies.places(curves, distance, speed))
    positions, rotations = origins.T, unflipped(unit(rotations).T)
    kept = needed_keys(positions, rotations)
    return Keyframes(times[kept], positions[kept], rotations[kept], loop=loop)
