"""Who is in a world, by handle and by name, and the checks at its door."""

from __future__ import annotations

import copy
import difflib
from collections import Counter
from collections.abc import Container
from typing import Any

import numpy as np

from . import population
from .controllers.base import ControllerHandle
from .definitions import Body, WorldSettings, is_ever_dynamic
from .dynamics.runaways import check_motion
from .handles import BodyHandle
from .joints.handle import JointHandle
from .shapes import Hull, TriangleMesh
from .simulation import Simulation
from .systems import AdditionHandle
from .values import Array


class Roster:
    """Dictionaries serve as sets that keep the order of arrival."""

    def __init__(self) -> None:
        self.bodies: dict[BodyHandle, None] = {}
        self.joints: dict[JointHandle, None] = {}
        self.additions: dict[AdditionHandle[Any, Any], None] = {}
        self.controllers: dict[BodyHandle, ControllerHandle[Any, Any]] = {}
        self.named_bodies: dict[str, BodyHandle] = {}
        self.named_joints: dict[str, JointHandle] = {}
        # Newcomers join the simulation in batches, which is far quicker.
        self.new_bodies: list[BodyHandle] = []
        self.new_joints: list[tuple[JointHandle, BodyHandle | None, BodyHandle | None]] = []
        self.new_additions: list[AdditionHandle[Any, Any]] = []
        self.waiting: dict[AdditionHandle[Any, Any], None] = {}  # in no system (standby.py)
        self.disabled: set[AdditionHandle[Any, Any]] = set()  # those that wait for their own sake
        self._new_pieces = self._triangles = 0
        self._meshes: Counter[TriangleMesh] = Counter()
        self._rows: Array | None = None

    def twin(self) -> Roster:
        """A copy that holds the same handles."""
        twin = copy.copy(self)
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items()})
        return twin

    def rows(self) -> Array:
        """(N,): the row of each body, in the order of arrival."""
        if self._rows is None:
            self._rows = np.array([handle._row for handle in self.bodies], np.int64)
        return self._rows

    def body_named(self, name: str) -> BodyHandle:
        if name not in self.named_bodies:
            near = difflib.get_close_matches(str(name), self.named_bodies, n=1)
            raise KeyError(f"no body is named {name!r}" + (f"; try {near[0]!r}" if near else ""))
        return self.named_bodies[name]

    def find_body(self, called: str, body: BodyHandle | str) -> BodyHandle:
        """The one that a definition refers to. Errors begin with `called`."""
        if isinstance(body, str):
            try:
                return self.body_named(body)
            except KeyError as error:
                raise ValueError(f"{called}: {error.args[0]}") from None
        if body not in self.bodies:
            raise ValueError(f"{called}: {body!r} is not in this world; add the body first")
        return body

    def enter_body(self, handle: BodyHandle, settings: WorldSettings, pieces: int) -> None:
        """`pieces` is how many the simulation holds already."""
        body = handle.definition
        if body.name in self.named_bodies:
            raise ValueError(f"this world already has a body named {body.name!r}")
        try:
            check_motion(body.velocity, body.angular_velocity, settings)
            _build_hulls(body)
            self._make_room(body, pieces)
        except population.WorldFullError as error:
            raise population.WorldFullError(f"body {body.name!r}: {error}") from None
        except ValueError as error:
            raise ValueError(f"body {body.name!r}: {error}") from None
        self.bodies[handle], self._rows = None, None
        self.new_bodies.append(handle)
        if body.name:
            self.named_bodies[body.name] = handle

    def enter_joint(self, handle: JointHandle) -> None:
        joint = handle.definition
        if joint.name in self.named_joints:
            raise ValueError(f"this world already has a joint named {joint.name!r}")
        called = f"joint {joint.name!r}" if joint.name else type(joint).__name__
        ends = joint.body, joint.base
        body, base = (None if end is None else self.find_body(called, end) for end in ends)
        if body is base:
            raise ValueError(f"{called}: body and base must differ")
        self.joints[handle] = None
        self.new_joints.append((handle, body, base))
        if joint.name:
            self.named_joints[joint.name] = handle

    def enter_addition(self, handle: AdditionHandle[Any, Any]) -> None:
        if isinstance(handle, ControllerHandle):
            for body in handle._bodies:
                if (other := self.controllers.get(body)) is not None:
                    raise ValueError(f"{body!r} has a controller already: remove {other!r}")
            self.controllers.update(dict.fromkeys(handle._bodies, handle))
        if not getattr(handle.definition, "enabled", True):
            self.disabled.add(handle)
        self.additions[handle] = None
        self.new_additions.append(handle)

    def admit(self, into: population.Population) -> None:
        """Hand the newcomers to the simulation."""
        if self.new_bodies:
            bodies, self.new_bodies, self._new_pieces = self.new_bodies, [], 0
            into.add_bodies(bodies)
        if self.new_joints:
            joints, self.new_joints = self.new_joints, []
            ends = [[-1 if end is None else end._row for end in entry[1:]] for entry in joints]
            into.add_joints([entry[0] for entry in joints], np.array(ends, np.int64).T.copy())
        if self.new_additions:
            additions, self.new_additions = self.new_additions, []
            self._start(additions, into.simulation)

    def recall_waiting(self, simulation: Simulation) -> None:
        """Start those that no longer have a reason to wait."""
        self.dismiss_waiting((), simulation)
        self.strike_departed(simulation)
        ready = [each for each in self.waiting if self._is_ready(each, simulation)]
        for handle in ready:
            del self.waiting[handle]
        simulation.systems.add(ready, simulation)

    def dismiss_waiting(self, leaving: Container[object], simulation: Simulation) -> None:
        """Let those go that are `leaving`, or that wait for something that has left."""
        for handle in list(self.waiting):
            if handle in leaving or any(need._row < 0 for need in handle._needs):
                del self.waiting[handle]
                self.disabled.discard(handle)
                simulation.systems.departed.append(handle)

    def _start(self, additions: list[AdditionHandle[Any, Any]], simulation: Simulation) -> None:
        for handle in additions:
            if not self._is_ready(handle, simulation):
                self.waiting[handle] = None
                handle._begin_to_wait(simulation)
        simulation.systems.add([each for each in additions if each not in self.waiting], simulation)

    def _is_ready(self, handle: AdditionHandle[Any, Any], simulation: Simulation) -> bool:
        enabled, suspended = simulation.bodies.enabled, simulation.joints.state.suspended
        return handle not in self.disabled and all(
            enabled[need._row] if isinstance(need, BodyHandle) else not suspended[need._row]
            for need in handle._needs
        )

    def strike_body(self, handle: BodyHandle) -> None:
        del self.bodies[handle]
        self.named_bodies.pop(handle.name, None)
        self.controllers.pop(handle, None)
        self._rows = None
        for mesh in population.fixed_meshes(handle.definition):
            self._meshes[mesh] -= 1
            if not self._meshes[mesh]:
                del self._meshes[mesh]
                self._triangles -= len(mesh.triangles)

    def strike_departed(self, simulation: Simulation) -> None:
        """The joints and additions that have left the simulation."""
        while simulation.linkage.departed:
            joint = simulation.linkage.departed.pop()
            del self.joints[joint]
            self.named_joints.pop(joint.name, None)
        while simulation.systems.departed:
            addition = simulation.systems.departed.pop()
            del self.additions[addition]
            if isinstance(addition, ControllerHandle):
                for body in addition._bodies:
                    self.controllers.pop(body, None)

    def _make_room(self, body: Body, pieces: int) -> None:
        meshes, own = population.fixed_meshes(body), _piece_count(body)
        added = sum(len(mesh.triangles) for mesh in set(meshes) if mesh not in self._meshes)
        if pieces + self._new_pieces + own > population.MOST_PIECES:
            raise population.WorldFullError(
                f"a world holds at most {population.MOST_PIECES:,} colliders, and each triangle"
                " of a dynamic mesh counts as one; use hulls, or split the world"
            )
        if self._triangles + added > population.MOST_TRIANGLES:
            raise population.WorldFullError(
                f"a world holds at most {population.MOST_TRIANGLES:,} distinct triangles;"
                " simplify its meshes, or split the world"
            )
        self._new_pieces += own
        self._triangles += added
        for mesh in meshes:
            self._meshes[mesh] += 1


def _piece_count(body: Body) -> int:
    if not is_ever_dynamic(body):
        return len(body.colliders)
    shapes = [collider.shape for collider in body.colliders]
    return sum(len(s.triangles) if isinstance(s, TriangleMesh) else 1 for s in shapes)


def _build_hulls(body: Body) -> None:
    """A hull is built on first use. Do that now, so that a bad one is refused with its body."""
    for collider in body.colliders:
        if isinstance(collider.shape, Hull):
            _ = collider.shape.triangles
