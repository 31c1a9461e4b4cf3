"""A governor that is in a world."""

from __future__ import annotations

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from ... import values
from ...definitions import is_ever_dynamic
from ...handles import BodyHandle
from ...values import Vector
from ..base import ControllerHandle, called
from .definition import Follow, Governor, Route, check_route
from .system import Governors

if TYPE_CHECKING:
    from ...world import World


class GovernorHandle(ControllerHandle[Governor, Governors]):
    """Steers one governor. A body that has somewhere to go wakes in the next tick."""

    _system = Governors

    def __init__(self, world: World, definition: Governor) -> None:
        super().__init__(world, definition)
        if not is_ever_dynamic(self.body.definition):
            raise ValueError(
                f"{called(definition)}: a governor pushes, so its body must be dynamic,"
                f" not {self.body.definition.motion}"
            )
        self._first_leader = self._leader_of(definition.route)

    @property
    def _needs(self) -> tuple[BodyHandle, ...]:
        return (self.body,) if self._first_leader is None else (self.body, self._first_leader)

    @property
    def target(self) -> Vector:
        """The velocity that it drives to, as set or as its route last chose.

        Setting it ends the route.
        """
        governors, row = self._record()
        x, y, z = governors.target[:, row].tolist()
        return x, y, z

    @target.setter
    def target(self, velocity: ArrayLike) -> None:
        checked = values.vector(f"{called(self.definition)}: target", velocity)
        if self.route is not None:
            self.route = None
        governors, row = self._record()
        governors.target[:, row] = checked

    @property
    def route(self) -> Route | None:
        """What chooses its target. When that ends, as when a leader leaves, the body stops."""
        governors, row = self._record()
        route: Route | None = governors.progress.route[row]
        return route

    @route.setter
    def route(self, route: Route | None) -> None:
        leader = self._leader_of(route)
        governors, row = self._record()
        if self.route is not None:
            governors.target[:, row] = 0
        governors.send(row, route, leader, self._world._simulation)

    @property
    def speed(self) -> float:
        """In m/s: along a patrol, and the most at which it follows."""
        governors, row = self._record()
        return float(governors.progress.speed[row])

    @speed.setter
    def speed(self, speed: float) -> None:
        governors, row = self._record()
        what = f"{called(self.definition)}: speed"
        governors.progress.speed[row] = values.number(what, speed, least=0)

    def _leader_of(self, route: Route | None) -> BodyHandle | None:
        """The body that `route` follows, if any. Raises ValueError for a route that cannot be."""
        name, leader = called(self.definition), None
        if isinstance(route, Follow) and route.leader is not None:
            leader = self._world._roster.find_body(name, route.leader)
        try:
            check_route(route, self.body, leader)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        return leader
