"""Playtests that nobody plays: all of them watch one run of the level."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from ...engine import Body, Character, World
from ...engine.controllers.base import up_of
from ..assembly.speed import heights_of
from ..layers import layers_agree
from ..scene import Scene
from ..wording import length_text, seconds_text
from .extent import Extent
from .outcome import Incomplete, Outcome, trail_of
from .statement import Playtest

LOOK_SECONDS = 0.05  # between two looks: a body falls 12 mm from rest in that time
OVERTIME = 2.0  # a late body gets this many times its time, to tell how late it is
SETTLING = 0.2  # s: a contact that begins sooner was there from the start, and is no blow
ABYSS = 5.0  # length scales under the lowest ground, from where a body never comes back
TIME_ROUNDING = 1e-9  # s


class Watch:
    """Follows one body."""

    def __init__(self, test: Playtest, body: Body) -> None:
        self.test, self.is_over = test, False
        self._body, self._extent = body, Extent(body)
        self._corners = self._extent.corners(body)
        self._trail = [self._corners.mean(axis=0)]
        self._end = ""  # what became of the body, where that ended the watch

    def look(self, world: World, abyss: float) -> None:
        """`abyss`, m, is the height under which a body is lost."""
        handle, time = world[self._body.name], seconds_text(world.time)
        if handle.in_play:
            self._corners = self._extent.corners(handle)
            self._trail.append(self._corners.mean(axis=0))
        if not handle.in_play:
            ran = any(event.kind == "runaway" and event.body is handle for event in world.events)
            self._end = f"{'runs away' if ran else 'breaks'} after {time}"
        elif handle.motion == "dynamic" and self._trail[-1] @ up_of(world.settings) < abyss:
            self._end = f"has fallen out of the world after {time}"
        self._judge(world)
        self.is_over |= bool(self._end)

    def outcome(self) -> Outcome:
        raise NotImplementedError

    def _judge(self, world: World) -> None:
        raise NotImplementedError


class Stays(Watch):
    def __init__(self, test: Playtest, body: Body) -> None:
        super().__init__(test, body)
        self._start, self._most = self._corners, 0.0
        self._left: float | None = None  # s: when it had first moved too far
        self._struck_by: tuple[str, ...] = ()

    def _judge(self, world: World) -> None:
        if self._left is None:
            self._note_blows(world)
        self._most = max(self._most, np.linalg.norm(self._corners - self._start, axis=1).max())
        if self._left is None and self._most > self.test.drift:
            self._left = world.time
            self._struck_by = self._struck_by or self._pushers(world)[:1]
        self.is_over = world.time >= self.test.duration - TIME_ROUNDING

    def _pushers(self, world: World) -> tuple[str, ...]:
        """A character pushes from a hair's breadth away, which makes no contact."""
        handle, found = world[self._body.name], []
        characters = (each for each in world.controllers if isinstance(each.definition, Character))
        for body in (each.body for each in characters if each.body is not handle):
            corners = Extent(body.definition).corners(body)
            gap = self._extent.distances(handle, corners.mean(axis=0)[None])[0]
            if any(body.velocity) and gap < math.dist(corners[0], corners[-1]) / 2:
                found.append(body.name)
        return tuple(found)

    def _note_blows(self, world: World) -> None:
        for event in world.events if world.time > SETTLING else ():
            if event.kind == "contact_begin" and event.body and event.other:
                for one, other in ((event.body, event.other), (event.other, event.body)):
                    if one.name == self._body.name and other.motion != "static":
                        self._struck_by = (other.name,)

    def outcome(self) -> Outcome:
        trail, moved = trail_of(self._trail), length_text(float(self._most))
        if self._left is None and not self._end:
            return Outcome(f"It moves by {moved}.", trail=trail)
        if self._left is None:
            text = f"It {self._end}."
        else:
            text = f"It leaves its place after {seconds_text(self._left)}, and "
            text += f"{self._end}." if self._end else f"moves by {moved} in all."
            text += "" if self._end else f" {length_text(self.test.drift)} is allowed."
        if self._struck_by:
            (other,) = self._struck_by
            return Outcome(f"{text} {other} hits it.", f"Keep {other} away.", (other,), trail)
        remedy = "Rest it on something with Settle, or make it static."
        return Outcome(text, remedy, trail=trail)


class Enters(Watch):
    def __init__(self, test: Playtest, body: Body, trigger: Body) -> None:
        if not trigger.trigger:
            raise Incomplete(f"{trigger.name} is no trigger.", "Give it the role Trigger.")
        super().__init__(test, body)
        self._trigger, self._room = trigger, Extent(trigger)
        self._entered: float | None = None  # s
        self._nearest = math.inf  # m from its middle to the trigger's box
        self._in_time = 1  # how many points of the trail
        self._rests = False

    def _judge(self, world: World) -> None:
        handle, trigger = world[self._body.name], world[self._trigger.name]
        entries = (event for event in world.events if event.kind == "trigger_enter")
        times = (one.time for one in entries if {one.body, one.other} == {handle, trigger})
        self._entered = next(times, None)
        if world.time == 0 and handle in trigger.overlaps:
            self._entered = 0.0
        if world.time <= self.test.duration + TIME_ROUNDING:
            distance = self._room.distances(trigger, self._trail[-1][None])[0]
            self._nearest, self._in_time = min(self._nearest, distance), len(self._trail)
        self._rests = handle.asleep or handle.motion == "static"
        self.is_over = self._entered is not None or world.time >= OVERTIME * self.test.duration

    def outcome(self) -> Outcome:
        trail, goal = trail_of(self._trail), self._trigger.name
        if self._entered is None:
            end = self._end or ("comes to rest" if self._rests else "goes on moving")
            near = f"Its middle comes no nearer in time than {length_text(float(self._nearest))}."
            remedy = f"Follow its trail in the Playtests panel, and clear its way or move {goal}."
            return Outcome(f"It {end} outside {goal}. {near}", remedy, (goal,), trail)
        if self._entered == 0:
            return Outcome("It is inside from the start.", trail=trail)
        time = seconds_text(self._entered)
        if self._entered <= self.test.duration + TIME_ROUNDING:
            return Outcome(f"It enters after {time}.", trail=trail)
        remedy = "Make it faster or its way shorter, or give the playtest more Time."
        trail = trail_of(self._trail[: self._in_time])
        return Outcome(f"It enters only after {time}.", remedy, (goal,), trail)


def watch(scene: Scene, watches: Sequence[Watch], progress: Callable[[float], None]) -> None:
    """Run the level until each of them has seen enough."""
    world, rate = scene.world(), scene.settings.tick_rate
    world.report_contacts = any(isinstance(each, Stays) for each in watches)
    fixed = [entry.body for entry in scene.bodies if entry.body.motion == "static"]
    bottom = heights_of(fixed, scene.settings.gravity).bottom
    abyss = -bottom - ABYSS * scene.settings.length_scale if math.isfinite(bottom) else -math.inf
    longest = max(each.test.duration for each in watches)
    step = max(round(LOOK_SECONDS * rate), 1) / rate
    while True:
        for each in watches:
            each.look(world, abyss)
        if not (watches := [each for each in watches if not each.is_over]):
            return
        progress(min(world.time / longest, 1))
        world.step(step)


def unseen(body: Body, trigger: Body) -> Outcome | None:
    """The failure of a body that the trigger would not report even if it were inside."""
    if layers_agree(body, trigger):
        return None
    text = f"{trigger.name} cannot see it, as their collision layers keep them apart."
    remedy = "Give them a collision layer in common, or mend their Group and Mask."
    return Outcome(text, remedy, (trigger.name,), (body.position,))
