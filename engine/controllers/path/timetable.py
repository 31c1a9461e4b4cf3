"""How far along its curve a follower is, as a function of time.

A *run* is four stretches of constant acceleration: wait, gather speed, cruise, brake. A timetable
is the run in hand, and then a cycle of runs that repeats for ever. It is worked out once, so a tick
only looks up a parabola: no error builds up, and the tick rate has no say.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...curves import segments_of
from ...maths import pick
from ...table import Table
from ...values import Array
from .definition import PathFollower, Repeat, goes_round, repeat_of

# A body that stands this near (m) the end of its run is there: one is placed by eye, in float32.
ARRIVED = 1e-3

_MOST_STRETCHES = 12  # the run in hand, one back and one forth


class Stretch(NamedTuple):
    duration: float  # s
    distance: float  # m, as it begins
    velocity: float  # m/s, likewise
    acceleration: float  # m/s²
    speed: float  # m/s: that of its run, whose direction is the sign


class Progress(NamedTuple):
    """All that a timetable needs to carry on from another."""

    distance: float  # m
    velocity: float  # m/s
    speed: float  # m/s, that it is to travel at
    wait: float  # s that are left of a pause


@dataclass
class Timetables(Table):
    """Those of n followers. Each counts time from when it was made."""

    start: Array  # (K, n) s at which each stretch begins; infinite where there are fewer
    stretches: Array  # (5, K, n): the fields of `Stretch`
    lead: Array  # (n,) s before the cycle begins
    period: Array  # (n,) s; infinite if it comes to a stand
    gain: Array  # (n,) m by which each cycle lies beyond the last

    @classmethod
    def of(cls, first: list[Stretch], cycle: list[Stretch], gain: float = 0.0) -> Timetables:
        stretches = first + cycle
        times = [0.0, *accumulate(stretch.duration for stretch in stretches[:-1])]
        spare = _MOST_STRETCHES - len(stretches)
        return cls(
            start=np.array(times + [math.inf] * spare)[:, None],
            stretches=np.array(stretches + stretches[-1:] * spare).T[..., None].copy(),
            lead=np.array([times[len(first)]]),
            period=np.array([math.fsum(stretch.duration for stretch in cycle)]),
            gain=np.array([gain]),
        )

    def at(self, time: Array) -> tuple[Array, Array, Array, Array]:
        """The fields of `Progress`, (n,) each. One timetable takes any number of times."""
        cycles, within = np.divmod(np.maximum(time - self.lead, 0), self.period)
        since = np.minimum(time, self.lead) + within - self.start
        current = (since >= 0).sum(axis=0) - 1
        duration, distance, velocity, acceleration, speed = pick(self.stretches, current)
        since = pick(since, current)
        gained = acceleration * since
        distance = distance + cycles * self.gain + (velocity + gained / 2) * since
        wait = np.where((velocity == 0) & (acceleration == 0), duration - since, 0)
        return distance, velocity + gained, speed, wait


@dataclass(frozen=True)
class Course:
    """Where one follower runs, and how."""

    low: float  # m: the distances at which its runs end. In a loop they are a lap apart
    high: float
    repeat: Repeat
    ease: float  # s for each m/s of a change in speed: 1 / acceleration, or zero
    pause: float  # s

    def timetable(self, now: Progress) -> Timetables:
        if self.repeat == "loop":
            now = now._replace(distance=self.low + (now.distance - self.low) % self._span)
        else:
            now = now._replace(velocity=self._stoppable(now))
        if not now.speed or self._span < ARRIVED:
            halt = self._ramp(now.distance, now.velocity, 0.0, now.speed)
            return Timetables.of([halt], [_stand(math.inf, _end_of(halt), now.speed)])
        if self.repeat == "loop":
            return self._laps(now) if self.pause else self._endless(now)
        if self.repeat == "back_and_forth":
            return self._back_and_forth(now)
        end = self._end(now.speed)
        return Timetables.of(self._run(now, end), [_stand(math.inf, end, now.speed)])

    @property
    def _span(self) -> float:
        return self.high - self.low

    def _end(self, direction: float) -> float:
        return self.high if direction > 0 else self.low

    def _stoppable(self, now: Progress) -> float:
        """Its velocity, unless it was put too near an end to brake from that."""
        room = abs(self._end(now.velocity) - now.distance)
        most = math.sqrt(2 * room / self.ease) if self.ease else math.inf
        return math.copysign(min(abs(now.velocity), most), now.velocity)

    def _has_arrived(self, now: Progress) -> bool:
        return not now.velocity and abs(self._end(now.speed) - now.distance) < ARRIVED

    def _back_and_forth(self, now: Progress) -> Timetables:
        if self._has_arrived(now):
            now = now._replace(speed=-now.speed)
        end, other = self._end(now.speed), self._end(-now.speed)
        back = self._run(Progress(end, 0.0, -now.speed, self.pause), other)
        forth = self._run(Progress(other, 0.0, now.speed, self.pause), end)
        return Timetables.of(self._run(now, end), back + forth)

    def _laps(self, now: Progress) -> Timetables:
        """It stops at the first end of a lap that it can brake for."""
        lap, end = math.copysign(self._span, now.speed), self._end(now.speed)
        braked = _end_of(self._ramp(now.distance, now.velocity, 0.0, now.speed))
        overshoot = (braked - end) / lap - ARRIVED / self._span
        end += lap * (1 if self._has_arrived(now) else max(math.ceil(overshoot), 0))
        again = self._run(Progress(end, 0.0, now.speed, self.pause), end + lap)
        return Timetables.of(self._run(now, end), again, lap)

    def _endless(self, now: Progress) -> Timetables:
        ramp = self._ramp(now.distance, now.velocity, now.speed, now.speed)
        lap = Stretch(self._span / abs(now.speed), _end_of(ramp), now.speed, 0.0, now.speed)
        return Timetables.of([ramp], [lap], math.copysign(self._span, now.speed))

    def _run(self, now: Progress, end: float) -> list[Stretch]:
        """From u to p and on to rest takes (2 p² - u²) / 2a of the way, which limits the peak p."""
        distance, velocity, speed, wait = now
        sign, peak = math.copysign(1, speed), abs(speed)
        if self.ease:
            room = max(sign * (end - distance), 0)
            peak = min(peak, math.sqrt(room / self.ease + velocity * velocity / 2))
        ramp = self._ramp(distance, velocity, sign * peak, speed)
        brake = self._ramp(end - sign * peak * peak * self.ease / 2, sign * peak, 0.0, speed)
        cruising = max(sign * (brake.distance - _end_of(ramp)), 0) / peak if peak else 0.0
        cruise = Stretch(cruising, _end_of(ramp), sign * peak, 0.0, speed)
        return [_stand(wait, distance, speed), ramp, cruise, brake]

    def _ramp(self, distance: float, velocity: float, goal: float, speed: float) -> Stretch:
        duration = abs(goal - velocity) * self.ease
        acceleration = (goal - velocity) / duration if duration else 0.0
        return Stretch(duration, distance, velocity, acceleration, speed)


def survey(follower: PathFollower, origins: Array) -> tuple[Array, Course, Progress]:
    """Where along the curve its R bodies are, given their `origins`; its course; and its start."""
    track = segments_of(follower)
    along = np.array([track.nearest(origin) for origin in origins.T])
    start = Progress(float(along[0]), 0.0, follower.speed, follower.pause)
    if goes_round(follower):
        low = start.distance - track.end * (follower.speed < 0)
        high = low + track.end
    else:
        low = start.distance - float(along.min())
        high = start.distance + (track.end - float(along.max()))
    ease = 1 / follower.acceleration if follower.acceleration else 0.0
    return along, Course(low, high, repeat_of(follower), ease, follower.pause), start


def _stand(duration: float, distance: float, speed: float) -> Stretch:
    return Stretch(duration, distance, 0.0, 0.0, speed)


def _end_of(stretch: Stretch) -> float:
    duration, distance, velocity, acceleration, _ = stretch
    return distance + (velocity + acceleration * duration / 2) * duration
