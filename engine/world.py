"""The world and its bodies, as programs see them."""

from __future__ import annotations

import difflib
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import values
from .definitions import Body, WorldSettings
from .handles import BodyHandle
from .maths import unit
from .queries import Queries
from .shapes import Hull
from .simulation import Simulation
from .values import ALL_BITS, Array, Vector

_DEFAULTS = WorldSettings()


@dataclass(frozen=True)
class RayHit:
    body: BodyHandle
    point: Vector
    normal: Vector  # of the surface, on the ray's side
    distance: float


class World:
    """Bodies under gravity, advanced in fixed ticks. The same calls always give the same bits."""

    def __init__(
        self,
        *,
        gravity: ArrayLike = _DEFAULTS.gravity,
        tick_rate: float = _DEFAULTS.tick_rate,
        sleep: bool = _DEFAULTS.sleep,
        **more: Any,
    ) -> None:
        settings = WorldSettings(values.vector("gravity", gravity), tick_rate, sleep, **more)
        self._simulation = Simulation(settings)
        self._queries = Queries(self._simulation)
        self._handles: list[BodyHandle] = []
        self._named: dict[str, BodyHandle] = {}
        self._owed = 0.0  # ticks that were asked for and have not run: less than one

    @property
    def settings(self) -> WorldSettings:
        return self._simulation.settings

    @property
    def time(self) -> float:
        """The seconds that the ticks so far have covered."""
        return self._simulation.ticks / self.settings.tick_rate

    @property
    def bodies(self) -> tuple[BodyHandle, ...]:
        """In the order in which they were added."""
        return tuple(self._handles)

    def add(self, body: Body) -> BodyHandle:
        if not isinstance(body, Body):
            raise TypeError(f"a world takes a Body, not {body!r}")
        if body.name in self._named:
            raise ValueError(f"this world already has a body named {body.name!r}")
        _check_hulls(body)
        handle = BodyHandle(self, len(self._handles), body)
        self._handles.append(handle)
        if body.name:
            self._named[body.name] = handle
        return handle

    def __getitem__(self, name: str) -> BodyHandle:
        if name not in self._named:
            near = difflib.get_close_matches(str(name), self._named, n=1)
            raise KeyError(f"no body is named {name!r}" + (f"; try {near[0]!r}" if near else ""))
        return self._named[name]

    def __contains__(self, name: object) -> bool:
        return name in self._named

    def step(self, seconds: float) -> int:
        """Run as many ticks as fit, carry the rest over, and return how many ran."""
        owed = self._owed + values.number("seconds", seconds, least=0) * self.settings.tick_rate
        ticks = math.floor(owed + 1e-9)  # or 1/60 s could round to just under a tick
        self._owed = owed - ticks
        simulation = self._current()
        for _ in range(ticks):
            simulation.tick()
        return ticks

    def poses(self) -> tuple[Array, Array]:
        """The positions, (N, 3), and rotations, (N, 4), of all `bodies`."""
        bodies = self._current().bodies
        return bodies.origins(np.arange(len(bodies))).T.copy(), bodies.rotation.T.copy()

    def raycast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        max_distance: float = math.inf,
        *,
        mask: int = ALL_BITS,
        triggers: bool = False,
    ) -> RayHit | None:
        """The first body that the ray meets, leaving out any that it starts inside."""
        start = np.array(values.vector("a ray's origin", origin))[:, None]
        heading = unit(np.array(values.vector("a ray's direction", direction))[:, None])
        if not heading.any():
            raise ValueError("a ray's direction must not be zero")
        if max_distance != math.inf:
            max_distance = values.number("max_distance", max_distance, least=0)
        self._current()
        hits = self._queries.cast_rays(
            start, heading, np.array([max_distance]), values.bits("mask", mask), bool(triggers)
        )
        if hits.body[0] < 0:
            return None
        distance = float(hits.distance[0])
        point, normal = (tuple(v[:, 0].tolist()) for v in (start + heading * distance, hits.normal))
        return RayHit(self._handles[hits.body[0]], point, normal, distance)

    def _current(self) -> Simulation:
        """The simulation, with every body in it. They join in batches, which is far quicker."""
        known = len(self._simulation.bodies)
        if known < len(self._handles):
            self._simulation.add([handle.definition for handle in self._handles[known:]])
        return self._simulation


def _check_hulls(body: Body) -> None:
    """A hull is built on first use. Do that now, so that a bad one is refused with its body."""
    try:
        for collider in body.colliders:
            if isinstance(collider.shape, Hull):
                _ = collider.shape.triangles
    except ValueError as error:
        raise ValueError(f"body {body.name!r}: {error}") from None
