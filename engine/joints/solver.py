"""The joints' part in a tick: one direct solve in each sub-step.

**The system.** A row that is *held* gives the impulse D x (the speed that it still lacks). With the
speed e lacking before, the change of velocity that satisfies all rows at once solves

    (1 + Jᵀ D J) dv = Jᵀ D e

For a spring, D comes from its stiffness and damping. For any other row it is huge, and the little
that it leaves undone is made up in the next sub-step, which starts from this one's impulses (the
method of multipliers: Hestenes, 1969). The matrix is positive definite however redundant the joints
are, and has a block for each body whatever their number.

**Bounds.** A row that would pass its bound of force is let go and gives just that force. One that
was let go and could do better is held again. Then the sub-step is solved anew (Júdice and Pires,
"A Block Principal Pivoting Algorithm...", 1994). The choice is kept, so this is rare.

**Curvature.** J is taken once, at the poses that the bodies are about to have in mid-tick. A force
that acts from there makes the tick a drift, a kick and a drift, which keeps energy. As the bodies
turn, a coordinate's true rate departs from J v steadily; that is its *bend*.
"""

from __future__ import annotations

import numpy as np

from ..bodies import Bodies
from ..dynamics.movers import Movers
from ..maths import TINY, einsum, gather, length, rows_where, some
from ..values import Array
from .ends import Ends
from .jointset import JointSet
from .layers import Layer
from .projection import Projection
from .rows import Part

# A hard row's D, over its own mass. More would hold no better, and float64 must hold its square.
FIRMNESS = 1e6

# A sub-step is solved anew at most this often, for rows that are let go or held, or joints broken.
RETRIES = 4

# A row is not let go or held again over less speed (m/s or rad/s) than this.
INDIFFERENCE = 2e-5

# A row whose bodies several layers share starts a tick with this part of its last force.
# With all, layers that disagree would strain against each other ever harder.
KEPT_FORCE = 0.95

# A servo closes its distance at this rate (1/s), once that is less than its top speed.
SERVO_HASTE = 30.0


class JointSolver:
    """One layer, for one tick. Velocities are as `ContactSolver` has them."""

    def __init__(
        self,
        layer: Layer,
        joints: JointSet,
        bodies: Bodies,
        movers: Movers,
        tick: float,
        count: int,
        may_break: bool,
    ) -> None:
        self._layer, self._joints, self._tick, self._count = layer, joints, tick, count
        self._h, self._ends = tick / count, Ends(layer, bodies, movers)
        self._intact = joints.intact.take(layer.joints)
        self._may_break = may_break and layer.breakable
        self._linearise()
        self._load_rows()
        self._factor()
        self._carried = layer.spread(self._jacobian, self._impulses)
        self._delivered = np.zeros(len(layer.rows))

    @property
    def only_locks(self) -> bool:
        return self._layer.only_locks

    @property
    def held_slots(self) -> Array:
        """(2, m): the movers at the ends of the joints that hold."""
        return gather(self._ends.slots, rows_where(self._intact))

    def _linearise(self) -> None:
        layer, ends, h = self._layer, self._ends, self._h
        near = gather(self._joints.state.values[: layer.shape[0]], layer.joints)
        start = layer.gauge.read(ends.poses, near)
        rates = start.rates(ends.motion)
        # A sub-step's velocity is that of its middle, so the tick's first is half of one old.
        lead = h * max(self._count - 1, 1) / 2
        self._middle = layer.gauge.read(
            ends.poses.moved(ends.motion * lead), start.values + rates * lead
        )
        self._jacobian, self._room = ends.scaled(self._middle)
        speed = self._middle.rates(ends.motion)
        # How far the true rate lies under J v at the start, and so over it at the end. If that were
        # more than J v itself, the joint would give back more speed than it took.
        bend = (speed - rates) * (self._tick / 2 / lead)
        passive = np.minimum(np.maximum(bend, np.minimum(speed, 0)), np.maximum(speed, 0))
        bend = np.where(layer.sprung, bend, passive) if len(layer.springs) else passive
        self._values = start.values
        self._speed = speed - bend  # (C, J): in free flight
        self._gain = self._middle.rates(ends.acceleration) * h + bend * (2 / self._count)

    def _load_rows(self) -> None:
        layer, rows, h, room = self._layer, self._joints.rows, self._h, self._room
        terms = gather(rows.terms, layer.rows)
        self._goal, self._slowest, self._fastest = terms[:3]
        alive = self._intact.take(layer.joint) & (room > 0)
        self._least, self._most = np.where(alive, terms[3:5] * h, 0)
        kept = 1.0 if layer.shared is None else np.where(layer.shared, KEPT_FORCE, 1.0)
        self._held = alive & (rows.held.take(layer.rows) | layer.always_held)
        self._impulses = self._bounded(rows.force.take(layer.rows) * (h * kept))
        self._haste = np.array([0, 1 / h, 1 / h, min(SERVO_HASTE, 1 / h), 0, 0]).take(layer.part)
        self._softness = np.zeros(len(room))
        if len(springs := layer.springs):
            # impulse = -h (k (x + θ h v) + c v). θ = 0 keeps energy, and θ = 1 is always stable.
            stiffness, damping = gather(terms[5:], springs)
            phase = stiffness * room.take(springs) * (h * h)  # (ω h)², at most
            damping += h * stiffness * (phase + 1e-6) / (phase + 1)
            self._haste[springs], self._softness[springs] = stiffness / damping, 1 / (h * damping)
        self._firm = 1 / (self._softness + room / FIRMNESS + TINY)

    def _bounded(self, impulses: Array) -> Array:
        return np.minimum(np.maximum(impulses, self._least), self._most)

    def _factor(self) -> None:
        self._firmness = self._firm * self._held
        self._factors = self._layer.factor(self._layer.blocks(self._jacobian, self._firmness))

    def warm_start(self, velocities: Array) -> None:
        """Begin a sub-step with the impulses that ended the last."""
        self._speed += self._gain
        velocities[self._ends.entries] += self._carried

    def sweep(self, velocities: Array) -> None:
        """Correct the sub-step's impulses."""
        layer, own = self._layer, velocities.take(self._ends.entries).astype(np.float64)
        lacking = -layer.rates(self._jacobian, own, self._speed).take(layer.place)
        if layer.only_locks:
            change, impulses, _ = self._attempt(lacking, self._impulses)
        else:
            wanted = self._haste * (self._goal - self._values.take(layer.place))
            lacking += np.minimum(np.maximum(wanted, self._slowest), self._fastest)
            change, impulses = self._settle(lacking - self._softness * self._impulses)
            own += change
            self._values += self._h * layer.rates(self._jacobian, own, self._speed)
        self._impulses = impulses
        self._delivered += impulses
        self._carried += change
        velocities[self._ends.entries] += change

    def glide(self, velocities: Array, steps: Array) -> None:
        """All sub-steps at once, for locks that nothing else disturbs.

        They all give the same impulses, so one solve tells the whole tick. The first also takes up
        the speed that the last tick left, and gets a solve of its own if that is the greater part.
        Otherwise all share it, and the projection makes up for the way that is lost.
        """
        count, place = self._count, self._layer.place
        left, gained = self._speed.take(place), self._gain.take(place)
        if count > 1 and np.abs(left).max() > np.abs(gained).max():
            self.warm_start(velocities)
            self.sweep(velocities)
            count -= 1
            steps += velocities * np.float32((count + 1) / 2)
        self._gain *= count
        self._carried *= count
        self._impulses *= count
        self.warm_start(velocities)
        self.sweep(velocities)
        self._impulses /= count
        steps += velocities * np.float32((count + 1) / 2)

    def _attempt(self, lacking: Array, start: Array) -> tuple[Array, Array, Array]:
        """The change of velocity, the impulses and the speed still lacking, with the rows as held.

        `start` has the impulses of the rows that are let go, and the last ones of the others.
        """
        layer, jacobian, firmness = self._layer, self._jacobian, self._firmness
        change = layer.respond(
            self._factors, jacobian, firmness * lacking + (start - self._impulses)
        )
        lacking = lacking - layer.along_rows(jacobian, change)
        added = firmness * lacking
        if layer.looped:
            # Redundant locks that disagree by a hair strain against each other with all of D. Keep
            # the least impulses that have the same effect.
            locks = layer.is_[Part.LOCK]
            effect = layer.respond(self._factors, jacobian, added * locks)
            added = np.where(locks, firmness * layer.along_rows(jacobian, effect), added)
        return change, start + added, lacking

    def _settle(self, lacking: Array) -> tuple[Array, Array]:
        """Solve, until each row is either held within its bounds or rightly let go."""
        start = self._impulses
        for left in range(RETRIES, -1, -1):
            change, impulses, still = self._attempt(lacking, start)
            bounded = self._bounded(impulses)
            strained = np.abs(impulses - bounded) * self._room > INDIFFERENCE
            able = np.where(still > 0, impulses < self._most, impulses > self._least)
            taken = ~self._held & able & (np.abs(still) > INDIFFERENCE)
            # A motor that is let go by mistake can fling its load, so the last retry only holds.
            flipped = taken | strained if left > 1 else taken
            if self._may_break and left and (left < 3 or not some(flipped)):
                flipped = flipped | self._break(bounded, worst_only=left > 1)
                bounded = self._bounded(bounded)
            if not left or not some(flipped):
                break
            self._held = (self._held ^ flipped) & (self._most > self._least)
            start = np.where(self._held, self._impulses, bounded)
            self._factor()
        return change, impulses

    def _break(self, impulses: Array, worst_only: bool) -> Array:
        """Break the joints that `impulses` overload, and return their rows.

        The worst go first: once they have, a blow may never reach the rest.
        """
        layer = self._layer
        load = self._wrench(impulses) / self._h
        sizes = np.array([length(load[:3]), length(load[3:])])
        strain = (sizes / (layer.frames.strength + TINY)).max(axis=0)
        broken = strain > max(1, strain.max() / 2 * worst_only)
        self._intact &= ~broken
        rows = broken.take(layer.joint)
        self._least[rows] = self._most[rows] = 0
        return rows

    def _wrench(self, impulses: Array) -> Array:
        return einsum("icn,cn->in", self._middle.wrench, self._layer.by_coordinate(impulses))

    def finish(self) -> Array:
        """Store the forces for the next tick to start from. Returns the joints that broke."""
        layer, rows, state = self._layer, self._joints.rows, self._joints.state
        rows.force[layer.rows], rows.held[layer.rows] = self._impulses / self._h, self._held
        state.load[:, layer.joints] = self._wrench(self._delivered) * (self._intact / self._tick)
        broken: Array = layer.joints[state.intact.take(layer.joints) > self._intact]
        state.intact[broken] = False
        return broken

    def project(self, steps: Array, length_scale: float) -> None:
        """Close the joints, by way of the tick's shifts and turns."""
        layer, ends, state = self._layer, self._ends, self._joints.state
        falling = self._tick * (self._tick + self._h) / 2
        flight = ends.motion * self._tick + ends.acceleration * falling
        projection = Projection(layer, ends, self._goal, self._intact, flight, length_scale)
        own = steps.take(ends.entries).astype(np.float64)
        old = self._jacobian, self._firmness, self._factors
        steps[ends.entries], values = projection.run(own, self._values, old)
        state.values[: len(values), layer.joints] = values
