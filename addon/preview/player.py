"""A Run on a thread of its own, against the clock. No call but `wait` ever waits for a tick."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

import numpy as np

from ...engine.values import Vector
from ...exporter.scene import Scene
from .grab import vector
from .playthrough import Tug
from .run import Moment, Run
from .sights import blended
from .steering import Steer
from .take import Take

CATCH_UP = 0.05  # s of lateness that are made up for; beyond that, the run slows down
KEEPING_UP = 0.9  # of the speed asked for; the rest is the noise of a busy machine
_RECENT = 0.5  # s over which the pace and the cost of a tick are averaged
_SMOOTH_RATE = 50  # ticks a second; with fewer, poses between ticks are shown

Ray = tuple[Vector, Vector]  # an origin, in metres, and a unit direction


class Player:
    """Only its thread changes the Run. Others give orders, and read the latest `moment`."""

    def __init__(
        self, scene: Scene, *, playing: bool = True, speed: float = 1, steer: Steer | None = None
    ) -> None:
        self.tick_rate = scene.settings.tick_rate
        self.playing = playing
        self.speed = speed
        self.watches_contacts = False
        self.moment: Moment | None = None  # until the world is built
        self.end = 0  # the latest tick that has been reached
        self.goal: int | None = None  # the tick that it is on its way to
        self.step_cost = 0.0  # s: the mean of recent ticks
        self.pace: float | None = None  # simulated seconds in a real one, while it plays
        self.pull: Tug | None = None
        self.error: Exception | None = None  # that ended the thread
        self.was_played = False  # whether the user has had a hand in it

        self._steer = steer  # what the keys want now
        self._tapped = False  # whether they have wanted the action since the last tick
        self._run: Run | None = None  # for `take` alone
        self._orders: deque[Callable[[Run], None]] = deque()
        self._signal = threading.Condition()
        self._closed = self._idle = False
        self._due = 0.0  # when the next tick is, by perf_counter
        self._recent: deque[tuple[float, float]] = deque()  # when each tick ended, and its cost
        self._stride: tuple[Moment, Moment, float] | None = None  # the last tick, and its end
        self._depth = 0.0  # m along the pointer's ray to the point that is held
        threading.Thread(target=self._serve, args=(scene,), name="RigidKit", daemon=True).start()

    @property
    def tick(self) -> int:
        """Where it is, or is about to be."""
        goal, moment = self.goal, self.moment
        return goal if goal is not None else moment.tick if moment else 0

    @property
    def is_slowed(self) -> bool:
        pace = self.pace
        return self.playing and pace is not None and pace < KEEPING_UP * self.speed

    def play(self, playing: bool = True) -> None:
        with self._signal:
            self.playing = playing
            self._restart_clock()

    def take_over(self) -> None:
        """Play from where it is, even if it is on its way elsewhere."""
        with self._signal:
            self.goal = None
            self.play()

    def set_speed(self, speed: float) -> None:
        with self._signal:
            self.speed = speed
            self._restart_clock()

    def seek(self, tick: int) -> None:
        """Pause at `tick`, which may lie beyond the `end`."""
        with self._signal:
            self.goal = max(tick, 0)
            self.play(False)

    def step(self, ticks: int = 1) -> None:
        self.seek(self.tick + ticks)

    def reset(self) -> None:
        """Go to the start, and forget what was done since."""

        def start_over(run: Run) -> None:
            run.approach(0)
            run.cut()
            self.pull, self.was_played = None, False
            self._publish(run)

        with self._signal:
            self.goal = None
            self._order(start_over)
            self._restart_clock()

    def grab(self, ray: Ray) -> None:
        """Take hold of the body under the pointer, if there is one, and play."""

        def take(run: Run) -> None:
            self.pull = run.pick(*ray)
            if self.pull is not None:
                self._depth = float(np.subtract(self.pull.target, ray[0]) @ ray[1])
                self.take_over()

        self._order(take)

    def drag(self, ray: Ray, facing: Vector) -> None:
        """Pull it to where `ray` meets the plane through its target that is square to `facing`."""

        def move(run: Run) -> None:
            origin, direction = np.array(ray)
            if self.pull is not None and abs(slant := direction @ facing) > 1e-6:
                self._depth = float((self.pull.target - origin) @ facing / slant)
                self.pull = replace(self.pull, target=vector(origin + direction * self._depth))

        self._order(move)

    def push(self, direction: Vector, share: float) -> None:
        """Move its target along the pointer's ray, by a share of its distance."""

        def move(run: Run) -> None:
            if self.pull is not None:
                shift = np.multiply(direction, share * self._depth)
                self._depth *= 1 + share
                self.pull = replace(self.pull, target=vector(shift + self.pull.target))

        self._order(move)

    def release(self) -> None:
        self._order(lambda run: setattr(self, "pull", None))

    def steer(self, steer: Steer) -> None:
        """For all ticks from now on. A tap of the action counts even if it ends before the next."""
        with self._signal:
            self._steer, self._tapped = steer, self._tapped or steer.action

    def take(self) -> Take | None:
        return self._run.take() if self._run else None

    def close(self) -> None:
        """The thread ends after the tick that it is in."""
        with self._signal:
            self._closed = True
            self._signal.notify_all()

    def wait(self, timeout: float | None = None) -> bool:
        """Until all orders so far are carried out, or `timeout` seconds have passed."""
        with self._signal:
            return self._signal.wait_for(lambda: self._idle, timeout)

    def shown(self) -> Moment | None:
        """The latest moment. In slow motion, one on the way to it, so that nothing stutters."""
        moment, stride, rate = self.moment, self._stride, self.tick_rate * self.speed
        if not self.playing or rate >= _SMOOTH_RATE or stride is None or stride[1] is not moment:
            return moment
        before, after, ended = stride
        share = (perf_counter() - ended) * rate
        return between(before, after, share) if share < 1 else after

    def _order(self, order: Callable[[Run], None]) -> None:
        with self._signal:
            self._orders.append(order)
            self._idle = self._closed
            self._signal.notify_all()

    def _restart_clock(self) -> None:
        self._due, self.pace, self._idle = perf_counter(), None, self._closed
        self._recent.clear()
        self._signal.notify_all()

    # --- On its own thread

    def _serve(self, scene: Scene) -> None:
        try:
            run = self._run = Run(scene)
            self._publish(run)
            while (task := self._next_task()) is not None:
                run.watches_contacts = self.watches_contacts
                task(run)
        except Exception as error:  # for the main thread to report
            self.error = error
        with self._signal:
            self._closed = self._idle = True
            self._signal.notify_all()

    def _next_task(self) -> Callable[[Run], None] | None:
        with self._signal:
            while not self._closed:
                if self._orders:
                    return self._orders.popleft()
                if self.goal is not None:
                    return self._approach
                self._idle = True
                self._signal.notify_all()
                early = self._due - perf_counter()
                if self.playing and early <= 0:
                    return self._play_tick
                self._signal.wait(early if self.playing else None)
        return None

    def _approach(self, run: Run) -> None:
        goal = self.goal
        steer = self._next_steer() if goal is not None and goal > run.tick == run.end else None
        if goal == run.tick + 1:
            self.step_cost = run.advance(None, steer)
        elif goal is not None:
            run.approach(goal, steer)
        if run.tick == goal:
            self._publish(run)
            with self._signal:
                self.goal = None if self.goal == goal else self.goal

    def _play_tick(self, run: Run) -> None:
        self.was_played |= self.pull is not None
        before, cost = self.moment, run.advance(self.pull, self._next_steer())
        after, now = self._publish(run), perf_counter()
        self._stride = (before, after, now) if before else None
        with self._signal:
            self._due = max(self._due + 1 / (self.tick_rate * self.speed), now - CATCH_UP)
            self._measure(now, cost)

    def _next_steer(self) -> Steer | None:
        with self._signal:
            steer, tapped, self._tapped = self._steer, self._tapped, False
        if steer is not None and tapped:
            steer = replace(steer, action=True)
        self.was_played |= steer is not None and not steer.is_idle
        return steer

    def _measure(self, now: float, cost: float) -> None:
        recent = self._recent
        recent.append((now, cost))
        while len(recent) > 2 and now - recent[1][0] > _RECENT:
            recent.popleft()
        self.step_cost = sum(cost for _, cost in recent) / len(recent)
        if (span := now - recent[0][0]) >= _RECENT:
            self.pace = (len(recent) - 1) / self.tick_rate / span

    def _publish(self, run: Run) -> Moment:
        self.end, self.moment = run.end, run.moment()
        return self.moment


def between(before: Moment, after: Moment, share: float) -> Moment:
    """`after`, at poses that lie this share of the way from `before`."""
    time = before.time + share * (after.time - before.time)
    return replace(blended(before, after, share), time=time)
