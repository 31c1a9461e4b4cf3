"""A rope, a cloth or a set of particles that is in a world."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .. import standby, values
from ..dynamics.runaways import check_motion
from ..systems import AdditionHandle
from ..values import ORIGIN, Array
from .definition import SoftBody
from .system import SoftBodies

if TYPE_CHECKING:
    from ..handles import BodyHandle
    from ..world import World


class SoftBodyHandle(AdditionHandle[SoftBody, SoftBodies]):
    """`World.add` makes it. Its arrays are copies, in the order of the definition's."""

    _system = SoftBodies

    def __init__(self, world: World, definition: SoftBody) -> None:
        super().__init__(world, definition)
        called = definition._called
        if self.name and any(other.name == self.name for other in world.soft_bodies):
            raise ValueError(f"this world already has a soft body named {self.name!r}")
        try:
            check_motion(definition.velocity, ORIGIN, world.settings)
        except ValueError as error:
            raise ValueError(f"{called}: {error}") from None
        self._holders = [  # one for each pin
            None if pin.body is None else world._roster.find_body(called, pin.body)
            for pin in definition.pins
        ]

    def __repr__(self) -> str:
        return f"<{self.definition._called}>"

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def enabled(self) -> bool:
        """Once enabled, with all the bodies that it is pinned to, it starts as it was defined."""
        return self not in self._world._roster.disabled

    @enabled.setter
    def enabled(self, wanted: bool) -> None:
        if not self._waits:
            self._record()  # which refuses one that has left
        switch = standby.enable_addition if wanted else standby.disable_addition
        switch(self._world, self)

    @property
    def in_play(self) -> bool:
        """False while it is disabled, or waits for a body that it is pinned to."""
        return not self._waits

    @property
    def _needs(self) -> tuple[BodyHandle, ...]:
        return tuple(filter(None, self._holders))

    @property
    def positions(self) -> Array:
        """(V, 3) m."""
        if self._waits:
            return self.definition.points.astype(np.float64)
        system, row = self._record()
        return system.positions(row, self._world._simulation.bodies).T.copy()

    @property
    def velocities(self) -> Array:
        """(V, 3) m/s. Set it to as many, or to one for all."""
        system, row = self._record()
        return system.stock.nodes.velocity[:, system.stock.nodes_of(row)].T.copy()

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        what, shape = f"{self.definition._called}: velocities", self.definition.points.shape
        given = values.frozen_points(what, np.atleast_2d(velocities))
        if len(given) not in (1, shape[0]):
            raise ValueError(f"{what} must have the shape {shape} or (3,), not {given.shape}")
        system, row = self._record()
        system.stock.nodes.velocity[:, system.stock.nodes_of(row)] = given.T
        system.wake(np.array([row]))

    @property
    def tensions(self) -> Array:
        """(E,) N: the mean pull in each of the definition's `links` during its last tick awake."""
        system, row = self._record()
        return system.stock.links.tension[system.stock.links_of(row)].copy()

    @property
    def torn(self) -> Array:
        """(E,) bool: which of the definition's `links` are torn."""
        if self._waits:
            return np.zeros(len(self.definition.links), bool)
        system, row = self._record()
        return system.stock.links.torn[system.stock.links_of(row)].copy()

    @property
    def torn_triangles(self) -> Array:
        """(T,) bool: which of a cloth's triangles have lost an edge, and are now a hole."""
        system, row = self._record()
        return ~system.stock.whole_faces()[system.stock.faces.owner == row]

    @property
    def asleep(self) -> bool:
        system, row = self._record()
        return not system.stock.softs.awake[row]

    def cut(self, links: ArrayLike) -> None:
        """Tear one or more of the definition's `links`. The next `step` has the events."""
        system, row = self._record()
        own = self._checked("links", links, len(self.definition.links))
        simulation = self._world._simulation
        system.tear(own + system.stock.links_of(row).start, simulation, self._world.time)

    def unpin(self, particles: ArrayLike) -> None:
        """Let go of one or more particles, if they are pinned."""
        system, row = self._record()
        own = self._checked("particles", particles, len(self.definition.points))
        system.unpin(own + system.stock.nodes_of(row).start)

    def _checked(self, what: str, numbers: ArrayLike, count: int) -> Array:
        given = np.ravel(numbers)
        if given.size and (
            given.dtype.kind not in "iu" or not -count <= given.min() <= given.max() < count
        ):
            raise ValueError(
                f"{self.definition._called}: {what} must be whole numbers under {count},"
                f" not {numbers!r}"
            )
        return np.unique(given.astype(np.int64) % max(count, 1))
