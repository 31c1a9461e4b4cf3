"""One run of a Scene, which can go back to any of its ticks. It knows no clock and no thread."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...engine import RayHit, observation
from ...engine.values import Array, Vector
from ...exporter.scene import Scene
from . import grab, pinch
from .doubles import is_hidden
from .grab import Pull
from .history import MOST_BYTES, Checkpoint, History
from .pinch import Pinch
from .playthrough import NO_INPUT, Input, Playthrough, Tug
from .score import Score
from .sights import Sight, sight_of
from .steering import Steer
from .take import Take

# Seconds of simulating between checkpoints, and so the longest wait for a tick of the recent past.
# A checkpoint costs about as much as one tick.
CHECKPOINT_WORK = 0.15
_MOST_UNSEEN = 32  # hidden bodies that a click passes through


@dataclass(frozen=True, eq=False)
class Moment(Sight):
    """A run after one tick. Nothing changes it, so any thread may read it."""

    tick: int
    time: float  # s
    velocities: Array  # (N, 3) m/s
    asleep: Array  # (N,)
    awake: int  # how many dynamic bodies and soft bodies are
    contacts: tuple[Array, Array] | None  # points and normals, while they are watched
    grab: tuple[Vector, Vector] | None  # the point that is held, and where it is pulled to
    broken: frozenset[str]  # joints
    score: Score


class Run:
    """All that the user did is kept by tick, so the past plays again to the same bits."""

    def __init__(self, scene: Scene, most_bytes: int = MOST_BYTES) -> None:
        self._play = Playthrough(scene)
        self.world = self._play.world
        self.tick = 0
        self.end = 0  # the latest tick that has been reached
        self.watches_contacts = False
        self._inputs: dict[int, Input] = {}  # by the tick that they come before
        self._work = 0.0  # s since the last checkpoint
        self._unseen = _unseen(scene)
        self.history = History(self._checkpoint(), most_bytes)

    def advance(self, pull: Tug | None = None, steer: Steer | None = None) -> float:
        """Run one tick, and return the engine's seconds.

        The past plays again until the user does something, which replaces all that came later.
        """
        given = Input(pull, steer)
        if given.is_active:
            self.cut()
        if self.tick == self.end and given != NO_INPUT:
            self._inputs[self.tick] = given
        self.world.report_contacts = self.watches_contacts
        cost = self._play.tick(self._inputs.get(self.tick, NO_INPUT))
        self.tick += 1
        if self.tick > self.end:
            self.end, self._work = self.tick, self._work + cost
            if self._work >= CHECKPOINT_WORK:
                self._work = 0.0
                self.history.add(self._checkpoint())
        return cost

    def approach(self, tick: int, steer: Steer | None = None) -> None:
        """Come nearer to `tick`, by one jump or one tick, so that the caller may give up.

        `steer` is for ticks beyond the end.
        """
        nearest = self.history.before(tick)
        if tick < self.tick or nearest.tick > self.tick:
            self.world.restore(nearest.snapshot)
            self.tick, self._play.state = nearest.tick, nearest.state
        elif tick > self.tick:
            self.advance(None, steer if self.tick == self.end else None)

    def cut(self) -> None:
        """Make the present the end of the run."""
        if self.tick < self.end:
            self.end = self.tick
            self.history.forget_after(self.tick)
            self._inputs = {tick: each for tick, each in self._inputs.items() if tick < self.tick}

    def take(self) -> Take | None:
        """All of it, unless the user did nothing. Any thread may ask, even in mid-tick."""
        end, inputs = self.end, self._inputs.copy()
        played = any(each.is_active for tick, each in inputs.items() if tick < end)
        return Take(self._play.scene, inputs, end) if played else None

    def pick(self, origin: Vector, direction: Vector) -> Tug | None:
        """A grip on the first visible thing along a ray, if that is dynamic or soft."""
        hit = self._first_seen(origin, direction)
        found: Tug | None = None
        if hit and hit.body.motion == "dynamic":
            found = Pull.at(hit.body, hit.point)
        nearest = math.dist(origin, hit.point) if hit else math.inf
        softs = zip(self._play.scene.soft_bodies, self.world.soft_bodies, strict=True)
        for row, (entry, handle) in enumerate(softs):
            picked = None if is_hidden(entry) else pinch.under(handle, origin, direction)
            if picked and picked[0] < nearest:
                nearest, particle = picked
                found = Pinch(row, particle, grab.vector(handle.positions[particle]))
        return found

    def moment(self) -> Moment:
        world = self.world
        awake, asleep = observation.states(world)
        pull = self._inputs.get(self.tick - 1, NO_INPUT).pull
        return Moment(
            **vars(sight_of(world)),
            tick=self.tick,
            time=world.time,
            velocities=observation.velocities(world),
            asleep=asleep,
            awake=int(awake.sum()) + sum(not each.asleep for each in world.soft_bodies),
            contacts=observation.contacts(world) if self.watches_contacts else None,
            grab=(pull.point(world), pull.target) if pull else None,
            broken=self._play.state.broken,
            score=self._play.state.score,
        )

    def _first_seen(self, origin: Vector, direction: Vector) -> RayHit | None:
        nudge = np.multiply(direction, 1e-4 * self.world.settings.length_scale)
        for _ in range(_MOST_UNSEEN):
            hit = self.world.raycast(origin, direction)
            if hit is None or hit.body.name not in self._unseen:
                return hit
            origin = grab.vector(nudge + hit.point)
        return None

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self.tick, self.world.snapshot(), self._play.state)


def _unseen(scene: Scene) -> set[str]:
    hidden = [entry for entry in scene.bodies if is_hidden(entry)]
    pieces = (piece for entry in hidden if entry.fracture for piece in entry.fracture.pieces)
    return {entry.name for entry in (*hidden, *pieces)}
