"""The order of a tick's dynamics: free flight, and what the constraints make of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import constants
from ..bodies import Bodies
from ..collision.narrow import Contacts
from ..definitions import WorldSettings
from ..joints import tension
from ..joints.jointset import JointSet
from ..joints.layers import Layer
from ..joints.solver import JointSolver
from ..maths import among, length
from ..values import Array
from . import ballast
from .movers import Movers
from .rows import Rows, rows_of
from .solver import ContactSolver

# Joints and contacts find their shares of a load by running the first tick this often, unmoved.
REHEARSALS = 12

_NONE = np.zeros(0, np.int64)


@dataclass
class Outcome:
    """A tick's result for the n movers."""

    movers: Movers
    motion: Array  # (6, n): the new velocity and spin
    step: Array  # (6, n): the shift and turn
    rows: Rows | None  # the contacts, with their impulses
    broken: Array  # the joints that broke


class Stepper:
    def __init__(self, settings: WorldSettings) -> None:
        gravity, tick = np.array(settings.gravity), 1 / settings.tick_rate
        self._settings, self._gravity, self._tick = settings, gravity, tick
        self._substeps = max(1, round(constants.SUBSTEP_RATE * tick))
        self._weight = float(length(gravity)) * tick / self._substeps  # N s a kilogram and sub-step

    def take_up_load(
        self, bodies: Bodies, awake: Array, contacts: Contacts, joints: JointSet
    ) -> None:
        """Start what was built at rest with its loads carried, and its ballast lent."""
        for _ in range(constants.LOADING_ROUNDS if self._weight and len(contacts) else 0):
            movers = Movers.gather(bodies, awake, self._gravity)
            solver = self._contact_solver(bodies, movers, contacts)
            solver.take_up_load()
            solver.rows.remember(contacts.pairs)
            ballast.lend(bodies, movers, solver.rows, self._weight, np.inf)
        if layers := joints.layers(bodies):
            for _ in range(REHEARSALS if len(contacts) or len(layers) > 1 else 1):
                self._solve(bodies, awake, contacts, joints, layers, in_earnest=False)

    def step(self, bodies: Bodies, awake: Array, contacts: Contacts, joints: JointSet) -> Outcome:
        return self._solve(bodies, awake, contacts, joints, joints.layers(bodies), in_earnest=True)

    def _solve(
        self,
        bodies: Bodies,
        awake: Array,
        contacts: Contacts,
        joints: JointSet,
        layers: list[Layer],
        in_earnest: bool,
    ) -> Outcome:
        """A tick. If not `in_earnest`, it leaves only impulses and ballast behind."""
        self._recall_ballast(bodies, contacts, joints, layers)
        movers = Movers.gather(bodies, awake, self._gravity)
        if layers:
            tension.steady(layers, joints, bodies, movers, self._tick, in_earnest)
        if not len(contacts):
            bodies.heft[awake] = 1
            if not layers:
                return Outcome(movers, *self._free_flight(bodies, movers, []), None, _NONE)

        touching = [self._contact_solver(bodies, movers, contacts)] if len(contacts) else []
        joined = [
            JointSolver(layer, joints, bodies, movers, self._tick, self._substeps, in_earnest)
            for layer in layers
        ]
        velocities, steps = self._sub_steps([*touching, *joined], movers)
        rows, broken = None, _NONE
        for solver in touching:
            pinched = _between_limbs(solver.rows, movers, joints) if layers else None
            solver.finish(velocities, steps, pinched)
            rows = solver.rows
            rows.remember(contacts.pairs)
            if self._weight:
                ballast.lend(bodies, movers, rows, self._weight, constants.BALLAST_GROWTH)
        for own in joined:
            broken = np.concatenate([broken, own.finish()])
        # Layers undo some of each other's work, so several take two turns.
        for own in joined * min(len(joined), 2) if in_earnest else ():
            own.project(steps, self._settings.length_scale)
        bound = [own.rows.slots for own in touching] + [own.held_slots for own in joined]
        motion, step = self._free_flight(bodies, movers, bound)
        motion += movers.unscaled(velocities.reshape(6, -1))
        step += movers.unscaled(steps.reshape(6, -1))
        return Outcome(movers, motion, step, rows, broken)

    def _sub_steps(self, solvers: Sequence[ContactSolver | JointSolver], movers: Movers) -> Array:
        """The change from free flight in the velocities, then in the steps. Joints come last."""
        changes = np.zeros((2, 6 * (movers.fixed_slot + 1)), np.float32)
        velocities, steps = changes
        if len(solvers) == 1 and isinstance(only := solvers[0], JointSolver) and only.only_locks:
            only.glide(velocities, steps)
        else:
            for _ in range(self._substeps):
                for solver in solvers:
                    solver.warm_start(velocities)
                for solver in solvers:
                    solver.sweep(velocities)
                steps += velocities
        steps *= np.float32(self._tick / self._substeps)
        return changes

    def _recall_ballast(
        self, bodies: Bodies, contacts: Contacts, joints: JointSet, layers: list[Layer]
    ) -> None:
        """Ballast is for what rests, and a body that a joint or a motor moves does not."""
        ballast.recall(bodies, contacts.bodies, self._settings.length_scale)
        if layers and len(contacts):
            links = joints.links()
            ballast.recall(bodies, links, self._settings.length_scale)
            if len(driven := joints.driven()):  # with their neighbours: a car's other wheels
                bodies.heft[driven] = bodies.heft[links[:, among(links, driven).any(axis=0)]] = 1

    def _contact_solver(self, bodies: Bodies, movers: Movers, contacts: Contacts) -> ContactSolver:
        rows = rows_of(contacts, bodies, movers, self._settings.penetration_tolerance)
        return ContactSolver(rows, movers.fixed_slot + 1, self._settings, self._substeps)

    def _free_flight(
        self, bodies: Bodies, movers: Movers, bound: list[Array]
    ) -> tuple[Array, Array]:
        """Motion and step with nothing in the way.

        A body on its own follows the parabola, v t + a t² / 2. Those in the `bound` slots go as
        their constraints reckon: each sub-step h first gains speed and then moves, which makes it
        v t + a t (t + h) / 2. Both gain the same speed, so there is no jolt between the two.
        """
        rows, tick = movers.rows, self._tick
        span = np.full(len(rows) + 1, tick / 2)  # s: the step, over the speed gained
        for slots in bound:
            span[slots] = (tick + tick / self._substeps) / 2
        motion = bodies.motion(rows)
        step = motion * tick
        for axes, acceleration in (
            (slice(0, 3), movers.acceleration),
            (slice(3, 6), movers.angular_acceleration),
        ):
            if acceleration is not None:
                gained = acceleration[:, :-1] * tick
                motion[axes] += gained
                step[axes] += gained * span[:-1]
        return motion, step


def _between_limbs(rows: Rows, movers: Movers, joints: JointSet) -> Array | None:
    """(M,) bool: the contacts of one ragdoll's limb with another. None if there are no limbs.

    Joints may hold a limb pinched between two others. The push would then move it out, and the
    projection back in, at every tick, and the figure would writhe for ever.
    """
    if not len(limbs := joints.limbs()):
        return None
    is_limb = np.append(among(movers.rows, limbs), False)  # by slot
    result: Array = is_limb.take(rows.slots).all(axis=0)
    return result
