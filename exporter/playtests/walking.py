"""Whether a walker can get to its goal: plan a route, walk it, and learn from what stops it.

Only a real walk ever passes the test. Planning can at worst miss a way that there is.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...engine import Body
from ...engine.values import Array, Vector
from ..wording import length_text, seconds_text
from .following import Walk, follow
from .goal import Goal
from .ground import Ground
from .obstacles import out_of_reach
from .outcome import Outcome, trail_of
from .scouting import Search
from .shortcuts import straightened
from .statement import Playtest
from .walker import Walker

MOST_ROUTES = 8  # each learns of one door that is locked, or one place where it gets stuck
CAREFUL = 0.4  # the share of its speed at which it tries a route again, in a scout's very steps

_GAVE_UP = " The level is too large to search all of it for another way."


def walk(test: Playtest, walker: Walker, where: Body | Array, tick: Callable[[], None]) -> Outcome:
    """`where` is the goal's body, or its place. `tick` is called often, and may raise."""
    ground = Ground(walker, where if isinstance(where, Body) else None)
    goal = Goal(ground, test.goal or "", where, test.reach)
    speed = walker.character.speed
    failures: list[Walk] = []
    shunned: list[Array] = []
    for _ in range(MOST_ROUTES):
        search = Search(ground, goal, shunned, tick)
        if (route := search.route()) is None:
            break
        done = follow(ground, goal, straightened(ground, route), speed, tick)
        if done.stop is None:
            return _outcome(test, walker, goal, done)
        failures.append(done)
        if not (done.stop.loose and ground.learn(done.stop.loose)):
            if (again := follow(ground, goal, route, CAREFUL * speed, tick)).stop is None:
                return _outcome(test, walker, goal, again)
            shunned.append(again.centers[-1])
    if not failures:
        failures.append(_best_try(ground, goal, search, tick))
    nearest = min(failures, key=lambda each: goal.distances(each.centers[-1][:, None])[0])
    outcome = _outcome(test, walker, goal, nearest)
    if search.gave_up and not outcome.passed:
        return replace(outcome, text=outcome.text + _GAVE_UP)
    return outcome


def _best_try(ground: Ground, goal: Goal, search: Search, tick: Callable[[], None]) -> Walk:
    """What stands under a goal that nothing leads up to is not to blame."""
    walker, route = ground.walker, straightened(ground, search.best_try())
    done = follow(ground, goal, route, walker.character.speed, tick)
    is_overhead = (goal.place - done.centers[-1]) @ walker.up > walker.half_height
    if done.stop and is_overhead and not search.has_arrived:
        return replace(done, stop=out_of_reach(walker, goal, done.centers[-1]))
    return done


def _outcome(test: Playtest, walker: Walker, goal: Goal, done: Walk) -> Outcome:
    def trail(centers: list[Array]) -> tuple[Vector, ...]:
        return trail_of([center - walker.up * walker.half_height for center in centers])

    if stop := done.stop:
        feet = done.centers[-1] - walker.up * walker.half_height
        left = min(goal.distances(each[:, None])[0] for each in (feet, done.centers[-1]))
        text = f"It stops {length_text(float(left))} from {goal.name}: {stop.reason}."
        return Outcome(text, stop.remedy, stop.bodies, trail(done.centers))
    rate = walker.scene.settings.tick_rate
    seconds = (len(done.centers) - 1) / rate
    if not seconds:
        return Outcome("It is there from the start.", trail=trail(done.centers))
    walked = float(np.linalg.norm(np.diff(done.centers, axis=0), axis=1).sum())
    text = f"after {seconds_text(seconds)} and {length_text(walked)}."
    if test.seconds is None or seconds <= test.seconds:
        return Outcome(f"It arrives {text}", trail=trail(done.centers))
    remedy = "Shorten its way, raise its Speed, or give the playtest more time."
    in_time = done.centers[: int(test.seconds * rate) + 1]
    return Outcome(f"It arrives only {text}", remedy, trail=trail(in_time))
