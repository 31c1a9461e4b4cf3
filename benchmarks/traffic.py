"""The scenes of the controllers' benchmark, and the steering that a game would give them.

In each, four ray-cast cars circle the island's clearing, a character runs and jumps inside their
circle, and a hundred copies of the level's Player walk on the hills around them.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rigidkit.engine import Body, Box, Capsule, Character, Governor, Patrol, Tire, Vehicle, World
from rigidkit.exporter import Scene

ACTORS, CARS = 100, 4
LANES = (6.3, 7.3, 8.3)  # m from the middle: the actors' rings
TRACK = 3.1  # m: the radius of the cars' circle, which just clears the gate
CAR_SPEED = 3.0  # m/s
WHEELBASE = 1.8  # m
STRIDE = 1.0  # s between a wanderer's changes of course


class Traffic:
    """A world with the cars and the character. Each scene adds its own actors."""

    def __init__(self, level: Scene, bodies: Iterable[Body]) -> None:
        self.world = World(**vars(level.settings))
        for body in bodies:
            self.world.add(body)
        self._actor = next(entry.body for entry in level.bodies if entry.name == "Player")
        self.actors: list[Any] = []
        self.cars = [self._car(math.tau * (number + 0.25) / CARS) for number in range(CARS)]
        runner = self.world.add(Body(Capsule(0.3, 1.1), motion="kinematic", position=(1, 0, 0.9)))
        self.character = self.world.add(Character(runner))
        self.ticks = 0

    def controllers(self) -> dict[str, Sequence[Any]]:
        return {"actors": self.actors, "vehicles": self.cars, "character": [self.character]}

    def tick(self) -> None:
        rate = self.world.settings.tick_rate
        for car in self.cars:
            x, y, _ = car.body.position
            wide = math.hypot(x, y) - TRACK
            outward = np.dot(car.body.velocity[:2], (x, y)) / TRACK
            car.steering = min(max(0.85 + 0.5 * wide + 0.3 * outward, -1), 1)
            car.throttle = min(max(CAR_SPEED - car.speed, 0), 1)
        x, y, _ = self.character.body.position
        self.character.target = (
            -3 * y - x * (x * x + y * y - 1),
            3 * x - y * (x * x + y * y - 1),
            0,
        )
        if self.ticks % round(2 * rate) == 0:
            self.character.jump()
        self.world.step(1 / rate)
        self.ticks += 1

    def add_actor(self, x: float, y: float, route: Patrol | None = None) -> None:
        hit = self.world.raycast((x, y, 20), (0, 0, -1))
        assert hit is not None
        body = self.world.add(replace(self._actor, name="", position=(x, y, hit.point[2] + 1)))
        level = True, True, False
        governor = Governor(body, scale=0.2, form="adaptive", axes=level, turn_rate=math.tau)
        self.actors.append(self.world.add(replace(governor, route=route)))

    def _car(self, angle: float) -> Any:
        """A small one, 2.6 m long, that heads anticlockwise."""
        position = *_on_circle(TRACK, angle), 0.6
        rotation = 0, 0, math.cos(angle / 2), -math.sin(angle / 2)
        chassis = Body(Box((1.3, 2.6, 0.5)), mass=700, position=position, rotation=rotation)
        tires = [
            Tire(0.3, (x, y, -0.3), steers=y < 0)
            for x in (-0.6, 0.6)
            for y in (-WHEELBASE / 2, WHEELBASE / 2)
        ]
        return self.world.add(Vehicle(self.world.add(chassis), tires, cornering=8))


class Lanes(Traffic):
    """On the bare island the actors patrol three rings, the middle one against the others."""

    def __init__(self, level: Scene) -> None:
        super().__init__(level, [entry.body for entry in level.bodies if entry.name == "Island"])
        routes = [
            Patrol(_ring(radius)[:: (-1) ** lane], closed=True, smooth=True)
            for lane, radius in enumerate(LANES)
        ]
        for number in range(ACTORS):
            lane = number % len(LANES)
            self.add_actor(*_on_circle(LANES[lane], math.tau * number / ACTORS), routes[lane])


class Crowd(Traffic):
    """They wander, and run into each other and all that the level has of these `roles`."""

    def __init__(self, level: Scene, roles: Sequence[str]) -> None:
        super().__init__(level, [entry.body for entry in level.bodies if entry.role in roles])
        self._random = np.random.default_rng(8)
        spots = [
            _on_circle(radius, angle)
            for radius in LANES
            for angle in np.linspace(0, math.tau, round(math.tau * radius / 0.8), endpoint=False)
        ]
        clear = [spot for spot in spots if self._is_clear(*spot)]
        for index in self._random.permutation(len(clear))[:ACTORS]:
            self.add_actor(*clear[index])

    def tick(self) -> None:
        """A few choose a new course in each tick: to a place on the rings, up to 4 m away."""
        period = round(STRIDE * self.world.settings.tick_rate)
        for actor in self.actors[self.ticks % period :: period]:
            x, y, _ = actor.body.position
            angle = math.atan2(y, x) + self._random.choice((-1, 1)) * self._random.uniform(0.3, 0.5)
            way = np.subtract(_on_circle(self._random.uniform(LANES[0], LANES[-1]), angle), (x, y))
            actor.target = (*way * (actor.speed / math.hypot(*way)), 0)
        super().tick()

    def _is_clear(self, x: float, y: float) -> bool:
        around = [_on_circle(0.3, math.tau * step / 6) for step in range(6)]
        hits = [self.world.raycast((x + dx, y + dy, 20), (0, 0, -1)) for dx, dy in around]
        return all(hit is not None and hit.body.name == "Island" for hit in hits)


SCENES: dict[str, Callable[[Scene], Traffic]] = {
    "lanes": Lanes,
    "crowd": partial(Crowd, roles=["terrain"]),
    "havoc": partial(Crowd, roles=["terrain", "prop", "collectible", "trigger"]),
}


def _on_circle(radius: float, angle: float) -> tuple[float, float]:
    return radius * math.cos(angle), radius * math.sin(angle)


def _ring(radius: float) -> list[tuple[float, float, float]]:
    return [(*_on_circle(radius, math.tau * step / 16), 0) for step in range(16)]
