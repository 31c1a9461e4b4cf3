"""Watching for bodies that fall out of the world."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....engine import Governor, Water
from ....engine.definitions import is_ever_dynamic
from ....engine.values import Array
from .falling import Underside, held_by, loose_in, walkers_of
from .run import Run

_LOOK_INTERVAL = 0.25  # s. A body is lost when it is below the world at two looks in a row


@dataclass(frozen=True)
class Loss:
    time: float  # s
    center: Array  # (3,) m, then


class Losses:
    """What is lost is taken out of play, so that the run can end."""

    def __init__(self, run: Run) -> None:
        self._run, scene = run, run.scene
        self.lost: dict[int, Loss] = {}
        self.last_ground: Array = np.full(len(run), -1)  # (N,): the last such body that it met
        loose, bodies = loose_in(scene), run.bodies[: len(scene.bodies)]
        self._ground = np.array(
            [b.motion != "dynamic" and not b.trigger and b.name not in loose for b in run.bodies]
        )
        self._underside = Underside(bodies, scene.settings.gravity, loose)
        self.down = self._underside.down
        # What hangs above all else, such as a hook, is no ground.
        above = self.down @ run.start.center[:, : len(bodies)] < self.depth
        stands = [is_ever_dynamic(body) or body.name in loose for body in bodies]
        self.has_ground = bool(self._ground.any() and (scene.soft_bodies or any(above & stands)))
        waters = run.numbered(each.body for each in scene.surroundings if isinstance(each, Water))
        for water in waters:
            self._lower_to(water)
        self._walks = np.zeros(len(run), bool)
        self._walks[run.numbered(walkers_of(scene))] = True
        self._heavy = np.array([body.gravity_scale > 0 for body in run.bodies])
        governors = (each for each in scene.controllers if isinstance(each, Governor))
        flying = (each.body for each in governors if self.down[list(each.axes)].any())
        self._heavy[run.numbered(flying)] = False
        self._below: set[int] = set()

    def watch(self) -> None:
        run, met = self._run, self._run.meetings.bodies
        for body, other in (met, met[::-1]) if met.size else ():
            self.last_ground[body[self._ground[other]]] = other[self._ground[other]]
        if run.every(_LOOK_INTERVAL):
            before, self._below = self._below, self._sunken()
            self._lose(self._below & before)

    def close(self) -> None:
        self._lose(self._sunken())

    def _lose(self, bodies: set[int]) -> None:
        run = self._run
        if bodies:
            self.lost |= {n: Loss(run.now.time, run.now.center[:, n]) for n in sorted(bodies)}
            run.monitor.retire(np.array(sorted(bodies)))

    def _sunken(self) -> set[int]:
        """Those that are below the world, going down, and tied to nothing that is not."""
        run, now = self._run, self._run.now
        depths = self.down @ now.center
        carriers = self._ground & now.awake & ~now.dynamic
        for carrier in np.flatnonzero(carriers & (depths + run.monitor.radius > self.depth)):
            self._lower_to(carrier)
        low = (now.dynamic | self._walks) & self._heavy & (depths > self.depth)
        sunken = {
            number
            for number in np.flatnonzero(low & (self.down @ now.velocity > 0)).tolist()
            if number not in self.lost and self._is_below(number)
        }
        if not sunken:
            return sunken
        handles, intact = run.monitor.joints()
        joints = (
            each.definition for each, holds in zip(handles, intact, strict=True) if holds and each
        )
        links: list[tuple[object, object]] = [(joint.body, joint.base) for joint in joints]
        untorn = [soft for soft in run.world.soft_bodies if not soft.torn.any()]
        links += [(soft, pin.body) for soft in untorn for pin in soft.definition.pins]
        ends = {end for link in links for end in link} - set(untorn)
        held = held_by(ends - {run.bodies[n].name for n in (*sunken, *self.lost)}, links)
        return {number for number in sunken if run.bodies[number].name not in held}

    @property
    def depth(self) -> float:
        """m along gravity: of the world's underside."""
        return self._underside.depth

    def _is_below(self, number: int) -> bool:
        now = self._run.handles[number]
        return self._underside.has_lost(now.definition, now.position, now.rotation, now.velocity)

    def _lower_to(self, number: int) -> None:
        now = self._run.handles[number]
        self._underside.lower_to(now.definition, now.position, now.rotation)
