"""Who is being played, with which keys, and the view that follows them."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter
from typing import Any

from ...engine.controllers.base import up_of
from ...exporter.checks.trial.falling import Underside, loose_in
from ...exporter.findings import RigidKitError
from ...exporter.scene import Scene
from ..background import Job
from ..preview.grab import vector
from ..preview.playables import Playable, playables_of
from ..preview.run import Moment
from ..preview.session import Session
from ..preview.steering import Steer
from ..read.layout import object_names
from .chase import Chase
from .hud import Board
from .keys import Keys
from .viewport import Viewport
from .walls import Walls


class Seat:
    """What a pilot has once the scene is fitted."""

    def __init__(self, scene: Scene, wanted: Sequence[str]) -> None:
        self.playables, self._up = playables_of(scene), up_of(scene.settings)
        if not self.playables:
            remedy = "Give an object the role Actor, or a Character, Vehicle or Governor."
            raise RigidKitError("nothing-to-play", "Nothing in this scene can be steered.", remedy)
        self.board = Board(scene)
        self._walls = Job(lambda _: Walls(scene))
        self._bodies = bodies = [entry.body for entry in scene.bodies]
        self._underside = Job(lambda _: Underside(bodies, scene.settings.gravity, loose_in(scene)))
        self.take(_choice(scene, self.playables, wanted))

    @property
    def walls(self) -> Walls | None:
        """None for the moment that it takes to build them."""
        return self._walls.result.result() if self._walls.result.done() else None

    def has_fallen(self, moment: Moment) -> bool:
        """Whether the hero is below all that it could land on, and still going down."""
        if self.hero.flies or not self._underside.result.done():
            return False
        row = self.hero.row
        states = moment.positions, moment.rotations, moment.velocities
        position, rotation, velocity = (state[row].tolist() for state in states)
        underside: Underside = self._underside.result.result()
        return underside.has_lost(self._bodies[row], position, rotation, velocity)

    def take(self, hero: Playable) -> None:
        self.hero, self.chase = hero, Chase(hero, self._up)

    def move_on(self, by: int, moment: Moment | None) -> None:
        others = list(self.playables.values())
        self.take(others[(others.index(self.hero) + by) % len(others)])
        if moment is not None:
            self.chase.get_behind(moment)


class Pilot:
    """Plays the `active` object, if it can be played, and follows it in the 3D view `space`."""

    def __init__(self, active: Any = None, space: Any = None) -> None:
        self.keys = Keys()
        self.seat: Seat | None = None
        self._wanted = _lineage(active)
        self._viewport = Viewport(space) if space else None
        self._followed: tuple[Moment | None, Walls | None] = None, None
        self._clock = perf_counter()

    def begin(self, session: Session) -> Steer:
        assert session.scene is not None
        self.seat = Seat(session.scene, [self.seat.hero.name] if self.seat else self._wanted)
        return self._steer(self.seat)

    def send(self, session: Session) -> None:
        """Tell the player what the keys want now."""
        if self.seat and session.player:
            session.player.steer(self._steer(self.seat))

    def follow(self, session: Session) -> bool:
        seat, viewport, moment = self.seat, self._viewport, session.moment
        now, before = perf_counter(), self._clock
        self._clock = now
        if not (seat and viewport and moment and session.cast):
            return False
        if (direction := viewport.turned_to()) is not None:
            seat.chase.look_along(direction)
        given = moment, seat.walls
        if given == self._followed and seat.chase.is_settled and viewport.is_borrowed:
            return False
        self._followed = given
        shot = seat.chase.shot(moment, now - before, given[1])
        viewport.show(shot, session.cast.metres_per_unit)
        self.send(session)  # a walker's way depends on the view
        return True

    def close(self) -> None:
        if self._viewport is not None:
            self._viewport.give_back()

    def _steer(self, seat: Seat) -> Steer:
        return self.keys.steer(seat.hero.name, vector(seat.chase.facing))


def _lineage(obj: Any) -> list[str]:
    """Its name in the Source, and then those of its parents."""
    names, found = object_names(), []
    while obj is not None:
        found.append(names[obj])
        obj = obj.parent
    return found


def _choice(scene: Scene, playables: dict[str, Playable], wanted: Sequence[str]) -> Playable:
    """The first that one of the `wanted` objects is, or is a part, a wheel or the instancer of."""
    entries, owners = {entry.name: entry for entry in scene.bodies}, dict(playables)
    for each in playables.values():
        for source in (s for name in (each.name, *each.wheels) for s in entries[name].sources):
            owners.setdefault(source.name, each)
            owners.setdefault(source.instancer or source.name, each)
    return next((owners[name] for name in wanted if name in owners), next(iter(playables.values())))
