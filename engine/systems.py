"""What a world holds beside bodies and joints, and how it takes part in a tick.

An *addition*, such as a governor, has a definition and a handle, as a body has. All additions of
one kind are the records of one *system*, which works on them as arrays before the bodies move and
after. A system exists only while it has records, so a kind that a world lacks costs nothing.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from .forces import Loads
from .maths import rows_where
from .values import Array

if TYPE_CHECKING:
    from .collision.narrow import Contacts
    from .dynamics.rows import Rows
    from .handles import BodyHandle
    from .joints.handle import JointHandle
    from .queries import Queries
    from .simulation import Simulation
    from .world import World

D = TypeVar("D")
S = TypeVar("S", bound="System[Any]")
H = TypeVar("H", bound="AdditionHandle[Any, Any]")


class AdditionHandle(Generic[D, S]):
    """Holds no state of the simulation: that is in the system, which a snapshot copies."""

    _system: ClassVar[type[System[Any]]]

    def __init__(self, world: World, definition: D) -> None:
        """Raises ValueError for what does not suit this world, which is then left as it was."""
        self._world = world
        self.definition = definition  # as it was added

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __setattr__(self, name: str, value: object) -> None:
        """A plain attribute would take `lake.density = 900`, and nothing would come of it."""
        is_own = name.startswith("_") or self not in self._world._roster.additions  # not yet
        if not (is_own or isinstance(getattr(type(self), name, None), property)):
            raise AttributeError(
                f"{self!r} has no {name} to set: to change a field of its definition, remove it"
                " and add another"
            )
        super().__setattr__(name, value)

    def _leftovers(self) -> tuple[BodyHandle, ...]:
        """The bodies that it added, and that are of no use once it is removed."""
        return ()

    @property
    def _needs(self) -> tuple[BodyHandle | JointHandle, ...]:
        """What it cannot start without. It waits while one of these bodies is disabled."""
        body = getattr(self, "body", None)
        return () if body is None else (body,)

    @property
    def _waits(self) -> bool:
        self._world._current()
        return self in self._world._roster.waiting

    def _begin_to_wait(self, simulation: Simulation) -> None:
        """Called in place of its system's `append`."""
        return

    def _record(self) -> tuple[S, int]:
        """Its system, and its row there."""
        system: Any = self._world._current().systems.of(self._system)
        if system is None or self not in system.rows:
            if self._waits:
                raise ValueError(f"{self!r} has not started: enable it or its body first")
            raise ValueError(f"{self!r} is no longer in its world: add its definition again")
        return system, system.rows[self]


class System(ABC, Generic[H]):
    """The n records of one kind, in the order of their arrival.

    A snapshot copies it deeply, so it must not refer to the simulation or the world.
    """

    order: ClassVar[int]  # the lower runs first

    def __init__(self) -> None:
        self.handles: list[H] = []
        self.rows: dict[H, int] = {}

    @abstractmethod
    def append(self, newcomers: Sequence[H], simulation: Simulation) -> None:
        """Make records for them, after the others. Their bodies and joints are in place."""

    @abstractmethod
    def keep(self, rows: Array, simulation: Simulation) -> None:
        """Drop all records but those at `rows`. `handles` still lists them all."""

    @abstractmethod
    def part(self, bodies: Array, simulation: Simulation) -> Array:
        """Let go of `bodies`, which leave. Returns (n,): the records that must go with them."""

    def before(self, simulation: Simulation, queries: Queries) -> Loads | None:
        """Act on the bodies before they move: set their velocities, or return this tick's loads."""
        return None

    def touched(self, simulation: Simulation, contacts: Contacts, rows: Rows) -> None:
        """Look at this tick's contacts and their impulses, if there are any. Change no body."""
        return

    def after(self, simulation: Simulation, queries: Queries) -> None:
        """The bodies have made their move, unless all were at rest."""
        return

    def _list(self, handles: list[H]) -> None:
        self.handles, self.rows = handles, {handle: row for row, handle in enumerate(handles)}


class Systems:
    def __init__(self) -> None:
        self.running: list[System[Any]] = []  # by their `order`
        self.departed: list[AdditionHandle[Any, Any]] = []  # not yet struck off the roster
        self.loads: list[Loads] = []  # this tick's, as far as the systems have come

    def of(self, kind: type[S]) -> S | None:
        return next((system for system in self.running if isinstance(system, kind)), None)

    def add(self, handles: Sequence[AdditionHandle[Any, Any]], simulation: Simulation) -> None:
        groups = defaultdict(list)
        for handle in handles:
            groups[handle._system].append(handle)
        for kind, newcomers in groups.items():
            if (system := self.of(kind)) is None:
                system = kind()
                self.running = sorted([*self.running, system], key=lambda each: each.order)
            system.append(newcomers, simulation)
            system._list([*system.handles, *newcomers])

    def remove(self, handles: Sequence[AdditionHandle[Any, Any]], simulation: Simulation) -> None:
        leaving = set(handles)
        for system in self.running:
            self._drop(system, np.array([own in leaving for own in system.handles]), simulation)

    def part(self, bodies: Array, simulation: Simulation) -> None:
        for system in self.running:
            self._drop(system, system.part(bodies, simulation), simulation)

    def before(self, simulation: Simulation, queries: Queries, loads: Loads | None) -> Loads | None:
        """`loads`, and those of all systems."""
        self.loads = [] if loads is None else [loads]
        for system in self.running:
            if (own := system.before(simulation, queries)) is not None:
                self.loads.append(own)
        return Loads.total(self.loads)

    def touched(self, simulation: Simulation, contacts: Contacts, rows: Rows) -> None:
        for system in self.running:
            system.touched(simulation, contacts, rows)

    def after(self, simulation: Simulation, queries: Queries) -> None:
        for system in self.running:
            system.after(simulation, queries)

    def _drop(self, system: System[Any], gone: Array, simulation: Simulation) -> None:
        if gone.any():
            kept, handles = rows_where(~gone), system.handles
            system.keep(kept, simulation)
            system._list([handles[row] for row in kept.tolist()])
            self.departed += [handles[row] for row in rows_where(gone).tolist()]
            self.running = [each for each in self.running if each.handles]
