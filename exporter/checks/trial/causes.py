"""Why bodies move, so that a fault is told once and an intended motion not at all.

Dynamic bodies that were joined, or that touched at any time, form a *company*. What moves one of
them may move all, so a company shares its causes and gets one finding.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntFlag, auto

import numpy as np

from ....engine import Air, Explosion, ForceField, Vehicle, Water
from ....engine.definitions import is_ever_dynamic
from ....engine.dynamics.sleep import islands
from ....engine.joints.layout import freedoms_of
from ....engine.maths import length
from ....engine.monitor import Moment
from ....engine.observation import events
from ....engine.values import Array
from ...findings import Finding
from ..joints import LEFT_OUT
from .run import Run

# After one of these, a body's motion says nothing new.
UPSETTING = frozenset(
    {
        *("starts-inside", "buried", "collider-far-from-mesh", "floor-crack"),
        *("mass-absurd", "density-absurd", "size-absurd", "mass-ratio", "joint-broken"),
        *("no-collision-layer", "collides-with-nothing"),
        *LEFT_OUT,
    }
)

_LOOK_INTERVAL = 0.25  # s between looks at who is within a force field


class Cause(IntFlag):
    FAULT = auto()  # one that has been told
    STEERED = auto()  # by a controller or a motor
    CARRIED = auto()  # or pushed, by a kinematic body that moves
    SHOT = auto()  # it is a projectile, or was in an explosion, or is a piece
    THROWN = auto()  # it starts with a velocity or a spin, or gets one from its keys
    BLOWN = auto()  # by wind or a force field
    AFLOAT = auto()


class Causes:
    def __init__(self, run: Run, known: Sequence[Finding]) -> None:
        self._run, scene = run, run.scene
        self.own: Array = np.zeros(len(run), np.int64)  # (N,) `Cause`: not through its company
        self.free: Array = np.array([is_ever_dynamic(body) for body in run.bodies], bool)
        self.company: Array = np.arange(len(run))  # (N,): its lowest member, after `close`
        self._shared = self.own
        self._links = [np.array([*_ties(run)], np.int64).reshape(-1, 2).T]
        self.links: Array = self._links[0]  # (2, M): all that touched or were tied, after `close`
        self._moved: Array = np.zeros(len(run), bool)
        self._fields = [each for each in scene.surroundings if isinstance(each, ForceField)]
        self._wind = any(isinstance(each, Air) and any(each.wind) for each in scene.surroundings)
        self.windy = self._wind or bool(self._fields)  # anywhere in the level
        waters = (each.body for each in scene.surroundings if isinstance(each, Water))
        self._waters = set(run.numbered(waters))

        self.known = [each for each in known if each.code in UPSETTING and each.severity != "note"]
        joints = {joint.name: joint for joint in scene.joints}
        for finding in self.known:
            self._mark(run.numbered((finding.object, *finding.others)), Cause.FAULT)
            if finding.object in joints:
                self._mark(run.ends(joints[finding.object]), Cause.FAULT)
        self._mark_intentions()

    def _mark_intentions(self) -> None:
        run, scene = self._run, self._run.scene
        parked = (each for each in scene.controllers if isinstance(each, Vehicle))
        idle = {each.body for each in parked if not each.throttle}
        self._mark(run.numbered({each.body for each in scene.controllers} - idle), Cause.STEERED)
        for joint in scene.joints:
            if any(each.motor and each.motor.speed for each in freedoms_of(joint)):
                self._mark(run.ends(joint), Cause.STEERED)
        shot = (entry.name for entry in scene.bodies if entry.role == "projectile")
        self._mark([*run.numbered(shot), *range(len(scene.bodies), len(run))], Cause.SHOT)
        self.own[(run.speeds > 0) | (run.start.spin > 0)] |= Cause.THROWN
        if self._wind:
            self.own |= Cause.BLOWN

    def watch(self) -> None:
        run = self._run
        if run.meetings.bodies.size:
            self._links.append(run.meetings.bodies)
        self._moved |= (run.now.awake > run.now.dynamic) & (run.speeds + run.now.spin > 0)
        for event in events(run.world, ("explosion", "trigger_enter", "fracture")):
            body, other = (
                run.numbers[each.name] if each else None for each in (event.body, event.other)
            )
            if event.explosion and event.point:
                blast: Explosion = event.explosion.definition
                self.own[self._within(event.point, blast.radius, run.before)] |= Cause.SHOT
            elif event.kind == "fracture" and body is not None:
                self._links.append(self._pieces_of(body))
            elif body in self._waters and other is not None:
                self.own[other] |= Cause.AFLOAT
        if run.ticks == 1 or run.every(_LOOK_INTERVAL):
            for field in self._fields:
                self.own[self._within(field.position, _range(field), run.before)] |= Cause.BLOWN

    def close(self) -> None:
        """Form the companies, once the run is over."""
        self.links = links = np.hstack(self._links)
        for mover, other in (links, links[::-1]):
            self.own[other[self._moved[mover]]] |= Cause.CARRIED
        self.own[self._moved] |= Cause.THROWN
        self.company = islands(links[:, self.free[links].all(axis=0)], len(self._run))
        self._shared = np.zeros_like(self.own)
        np.bitwise_or.at(self._shared, self.company, self.own)

    def of(self, body: int) -> Cause:
        """All of its company's."""
        return Cause(int(self._shared[self.company[body]]))

    def blame(self, bodies: Iterable[int]) -> None:
        """Take note that their fault has been told."""
        for body in bodies:
            if self.free[body]:
                self._shared[self.company[body]] |= Cause.FAULT

    def companies(self, bodies: Iterable[int]) -> list[list[int]]:
        """`bodies`, sorted into their companies, less those whose fault has been told."""
        groups = defaultdict(list)
        for body in bodies:
            groups[self.company[body]].append(body)
        return [group for group in groups.values() if Cause.FAULT not in self.of(group[0])]

    def field_on(self, body: int) -> tuple[str, Array] | None:
        """The strongest named field in which it starts, and all that is free and starts in that."""
        for field in sorted(self._fields, key=lambda field: -abs(field.strength)):
            inside = self._within(field.position, _range(field), self._run.start) & self.free
            if field.name and inside[body]:
                return field.name, inside & self._run.start.dynamic
        return None

    def _mark(self, bodies: list[int], cause: Cause) -> None:
        self.own[bodies] |= cause

    def _within(self, point: Sequence[float], distance: float, moment: Moment) -> Array:
        away = length(moment.center - np.array(point)[:, None])
        result: Array = away - self._run.monitor.radius <= distance
        return result

    def _pieces_of(self, whole: int) -> Array:
        fracture = self._run.scene.bodies[whole].fracture
        pieces = self._run.numbered(piece.name for piece in (fracture.pieces if fracture else ()))
        return np.array([[whole] * len(pieces), pieces], np.int64)


def _ties(run: Run) -> Iterator[tuple[int, int]]:
    """The pairs that a joint or a soft body ties together."""
    pinned = ((pin.body for pin in soft.body.pins) for soft in run.scene.soft_bodies)
    for tied in (*map(run.ends, run.scene.joints), *map(run.numbered, pinned)):
        free = next((body for body in tied if is_ever_dynamic(run.bodies[body])), None)
        yield from ((free, body) for body in tied if free is not None)


def _range(field: ForceField) -> float:
    """m from its position beyond which it moves nothing."""
    along, across = field.falloff.end, field.radial_falloff.end
    if field.kind == "drag":
        return -math.inf
    if along is None or field.body or field.keyframes:
        return math.inf
    if field.volume == "tube":
        return math.inf if across is None else math.hypot(along, across)
    return along if field.volume == "sphere" and field.shape == "point" else math.inf
