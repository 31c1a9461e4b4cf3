"""The world, as programs see it."""

from __future__ import annotations

import math
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from . import values
from .additions import HANDLES
from .array_values import whole_number
from .controllers.base import Controller, ControllerHandle
from .controllers.character.definition import Character
from .controllers.character.handle import CharacterHandle
from .controllers.governor.definition import Governor
from .controllers.governor.handle import GovernorHandle
from .controllers.path.definition import PathFollower
from .controllers.path.handle import PathFollowerHandle
from .controllers.vehicle.definition import Vehicle
from .controllers.vehicle.handle import VehicleHandle
from .definitions import Body, WorldSettings
from .events import Event, Report
from .fracture.definition import Fracture
from .fracture.handle import FractureHandle
from .handles import BodyHandle
from .joints.definitions import Joint
from .joints.handle import JointHandle
from .population import Population
from .queries import Queries
from .questions import Questions
from .roster import Roster
from .simulation import Simulation
from .snapshots import Snapshot
from .soft.definition import SoftBody
from .soft.handle import SoftBodyHandle
from .surroundings.air.definition import Air
from .surroundings.air.handle import AirHandle
from .surroundings.base import Surrounding
from .surroundings.explosions.definition import Explosion
from .surroundings.explosions.handle import ExplosionHandle
from .surroundings.fields.definition import ForceField
from .surroundings.fields.handle import ForceFieldHandle
from .surroundings.water.definition import Water
from .surroundings.water.handle import WaterHandle
from .systems import AdditionHandle
from .values import Array, Vector

Handle = BodyHandle | JointHandle | AdditionHandle[Any, Any]

_DEFAULTS = WorldSettings()

MOST_TICKS = 10**7  # in one step: two days at 60 Hz. More is a slip, such as a clock's reading


class World(Questions):
    """Bodies and joints, advanced in fixed ticks. The same calls always give the same bits.

    The arguments are those of `WorldSettings`, and the number of `threads` for array work.
    """

    def __init__(
        self,
        *,
        gravity: ArrayLike = _DEFAULTS.gravity,
        tick_rate: float = _DEFAULTS.tick_rate,
        sleep: bool = _DEFAULTS.sleep,
        sleep_speed: float = _DEFAULTS.sleep_speed,
        sleep_time: float = _DEFAULTS.sleep_time,
        penetration_tolerance: float | None = _DEFAULTS.penetration_tolerance,
        penetration_correction: float = _DEFAULTS.penetration_correction,
        simulation_distance: float | None = _DEFAULTS.simulation_distance,
        length_scale: float = _DEFAULTS.length_scale,
        threads: int | None = None,
    ) -> None:
        settings = WorldSettings(
            gravity=values.vector("gravity", gravity),
            tick_rate=tick_rate,
            sleep=sleep,
            sleep_speed=sleep_speed,
            sleep_time=sleep_time,
            penetration_tolerance=penetration_tolerance,
            penetration_correction=penetration_correction,
            simulation_distance=simulation_distance,
            length_scale=length_scale,
        )
        threads = None if threads is None else whole_number("threads", threads)
        self._population = Population(Simulation(settings, threads))
        self._queries = Queries(self._simulation)
        self._roster = Roster()
        self._report = Report([])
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
        return tuple(self._roster.bodies)

    @property
    def joints(self) -> tuple[JointHandle, ...]:
        """In the order in which they were added, broken ones too."""
        return tuple(self._roster.joints)

    @property
    def controllers(self) -> tuple[ControllerHandle[Any, Any], ...]:
        """In the order in which they were added."""
        return tuple(dict.fromkeys(self._roster.controllers.values()))

    @property
    def surroundings(self) -> tuple[Any, ...]:
        """The handles of its water, air, force fields and explosions, in the order of arrival."""
        additions = self._roster.additions
        return tuple(each for each in additions if isinstance(each.definition, Surrounding))

    @property
    def soft_bodies(self) -> tuple[SoftBodyHandle, ...]:
        """Its ropes, cloths and particles, in the order of arrival."""
        return tuple(each for each in self._roster.additions if isinstance(each, SoftBodyHandle))

    @property
    def fractures(self) -> tuple[FractureHandle, ...]:
        """In the order of arrival, broken ones too."""
        return tuple(each for each in self._roster.additions if isinstance(each, FractureHandle))

    @property
    def events(self) -> tuple[Event, ...]:
        """What happened in the last `step`, in order. Contacts need `report_contacts`."""
        return self._report.events

    @property
    def report_contacts(self) -> bool:
        """Whether contacts that begin and end are events. Off at first, as watching has a cost."""
        return self._simulation.journal.contacts is not None

    @report_contacts.setter
    def report_contacts(self, wanted: bool) -> None:
        self._simulation.journal.listen(bool(wanted))

    @property
    def viewer(self) -> Vector | None:
        """The point from which `simulation_distance` is measured. With None, nothing waits."""
        return self._simulation.rest.viewer

    @viewer.setter
    def viewer(self, point: ArrayLike | None) -> None:
        self._simulation.rest.viewer = None if point is None else values.vector("viewer", point)

    def __getitem__(self, name: str) -> BodyHandle:
        return self._roster.body_named(name)

    def __contains__(self, item: object) -> bool:
        """Whether a body has this name, or this is the handle of something in the world."""
        roster = self._roster
        groups = roster.named_bodies, roster.bodies, roster.joints, roster.additions
        return any(item in group for group in groups)

    @overload
    def add(self, definition: Body, /) -> BodyHandle: ...
    @overload
    def add(self, definition: Joint, /) -> JointHandle: ...
    @overload
    def add(self, definition: Governor, /) -> GovernorHandle: ...
    @overload
    def add(self, definition: Character, /) -> CharacterHandle: ...
    @overload
    def add(self, definition: Vehicle, /) -> VehicleHandle: ...
    @overload
    def add(self, definition: PathFollower, /) -> PathFollowerHandle: ...
    @overload
    def add(self, definition: Water, /) -> WaterHandle: ...
    @overload
    def add(self, definition: Air, /) -> AirHandle: ...
    @overload
    def add(self, definition: ForceField, /) -> ForceFieldHandle: ...
    @overload
    def add(self, definition: Explosion, /) -> ExplosionHandle: ...
    @overload
    def add(self, definition: Fracture, /) -> FractureHandle: ...
    @overload
    def add(self, definition: SoftBody, /) -> SoftBodyHandle: ...
    @overload
    def add(self, definition: Controller | Surrounding, /) -> Any: ...  # the handle of its kind
    def add(self, definition: object, /) -> Handle:
        if isinstance(definition, Body):
            body = BodyHandle(self, definition)
            self._roster.enter_body(body, self.settings, len(self._simulation.moved))
            return body
        if isinstance(definition, Joint):
            joint = JointHandle(self, -1, definition)
            self._roster.enter_joint(joint)
            return joint
        if type(definition) in HANDLES:
            addition = HANDLES[type(definition)](self, definition)
            self._roster.enter_addition(addition)
            return addition
        raise TypeError(
            f"a world takes a definition, such as a Body or a Hinge, not {definition!r}"
        )

    def remove(self, *handles: Handle) -> None:
        """Take things out. A body takes its joints and its controller along; what it held wakes."""
        simulation, unique = self._current(), dict.fromkeys(handles)
        for handle in unique:
            if not isinstance(handle, BodyHandle | JointHandle | AdditionHandle) or (
                handle not in self
            ):
                raise ValueError(f"{handle!r} is not the handle of anything in this world")
        if additions := [handle for handle in unique if isinstance(handle, AdditionHandle)]:
            simulation.systems.remove(additions, simulation)
        if joints := [handle._row for handle in unique if isinstance(handle, JointHandle)]:
            self._population.remove_joints(np.array(joints))
        if bodies := [handle for handle in unique if isinstance(handle, BodyHandle)]:
            self._population.remove_bodies(np.array([body._row for body in bodies]))
        for body in bodies:
            self._roster.strike_body(body)
        self._roster.dismiss_waiting(unique, simulation)
        leftovers = [body for each in simulation.systems.departed for body in each._leftovers()]
        self._roster.strike_departed(simulation)
        if leftovers:
            self.remove(*leftovers)

    def step(self, seconds: float, max_ticks: int | None = None) -> int:
        """Run as many ticks as fit, carry the rest over, and return how many ran.

        Whole ticks beyond `max_ticks` are skipped, so a world that is too heavy slows down.
        """
        start = self._owed
        end = start + values.number("seconds", seconds, least=0) * self.settings.tick_rate
        due = math.floor(end + 1e-9)  # or 1/60 s could round to just under a tick
        ticks = due if max_ticks is None else min(due, whole_number("max_ticks", max_ticks))
        if ticks > MOST_TICKS:
            raise ValueError(
                f"a step of {seconds:g} seconds is too long: give the time that passed"
            )
        simulation, self._owed = self._current(), end - due
        first, later = simulation.forces.spread(start, end, due, ticks)
        for tick in range(ticks):
            simulation.tick(self._queries, later if tick else first)
        self._report = simulation.journal.close()
        self._roster.strike_departed(simulation)
        return ticks

    def poses(self, *, interpolate: bool = False) -> tuple[Array, Array]:
        """The positions, (N, 3), and rotations, (N, 4), of all `bodies`.

        With `interpolate` they lie between the last two ticks, by the time that `step` carried
        over. That is one tick behind, and smooth at any frame rate.
        """
        simulation = self._current()
        rows = self._roster.rows()
        if interpolate:
            stepped, step = simulation.last_step
            position, rotation = simulation.bodies.poses_after(stepped, step * (self._owed - 1))
            return position.T[rows], rotation.T[rows]
        return simulation.bodies.origins(rows).T.copy(), simulation.bodies.rotation.T[rows]

    def snapshot(self) -> Snapshot:
        """The whole state, for `restore`."""
        self._current()
        return Snapshot(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, or forward, to a snapshot of this world. The same calls then give the same bits.

        Handles of what the snapshot holds work again, and those of anything else stop working.
        """
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"restore takes what snapshot() returned, not {snapshot!r}")
        snapshot._restore(self)

    @property
    def _simulation(self) -> Simulation:
        return self._population.simulation

    def _current(self) -> Simulation:
        """The simulation, with every body and joint in it."""
        self._roster.admit(self._population)
        return self._population.simulation
