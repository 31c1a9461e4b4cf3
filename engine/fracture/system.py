"""All of a world's fractures: when each breaks, and how its pieces take over its motion."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..bodies import Bodies, inverse_factor
from ..collision.narrow import Contacts
from ..dynamics.rows import Rows
from ..maths import (
    EYE,
    compose,
    cross,
    dot,
    einsum,
    gather,
    length,
    rotate,
    rows_where,
    unit,
    unrotate,
)
from ..queries import Queries
from ..simulation import Simulation
from ..systems import System
from ..table import Table, columns_of, put
from ..values import Array
from .impacts import Impacts

if TYPE_CHECKING:
    from .handle import FractureHandle

_LEAST_REACH = 1e-6  # m. A single piece's arm is mere rounding, and must not send it anywhere.


@dataclass
class Shards(Table):
    """S pieces that wait for their whole to break."""

    body: Array  # (S,)
    whole: Array  # (S,) a body, too
    position: Array  # (3, S) m, in the whole's frame
    rotation: Array  # (4, S)
    group: Array  # (S,): a body has none of these while it is out of play
    ray_mask: Array  # (S,)
    scatter: Array  # (S,) m/s, its fracture's

    @classmethod
    def of(cls, handles: Sequence[FractureHandle]) -> Shards:
        pieces = [piece for handle in handles for piece in handle.definition.pieces]
        return cls(
            np.array([piece._row for each in handles for piece in each.pieces], np.int64),
            np.array([each.body._row for each in handles for _ in each.pieces], np.int64),
            columns_of([piece.position for piece in pieces], 3),
            unit(columns_of([piece.rotation for piece in pieces], 4)),
            np.array([piece.group for piece in pieces], np.int64),
            np.array([piece.ray_mask for piece in pieces], np.int64),
            np.array([each.definition.scatter for each in handles for _ in each.pieces], float),
        )


class Fractures(System["FractureHandle"]):
    order = 90  # last, as it takes bodies from the others

    def __init__(self) -> None:
        super().__init__()
        self.broken: Array = np.zeros(0, bool)  # (n,)
        self._body: Array = np.zeros(0, np.int64)  # (n,)
        self._threshold: Array = np.zeros(0)  # (n,) N s
        self._shards = Shards.of([])
        # An impact is spread over the tick before the touch and the one after.
        self._earlier = self._latest = Impacts.none()

    def append(self, newcomers: Sequence[FractureHandle], simulation: Simulation) -> None:
        self.broken = np.append(self.broken, [False] * len(newcomers))
        self._body = np.append(self._body, [each.body._row for each in newcomers])
        self._threshold = np.append(self._threshold, [e.definition.threshold for e in newcomers])
        shards = Shards.of(newcomers)
        self._shards = Shards.join([self._shards, shards])
        simulation.bodies.retire(shards.body)
        simulation.list_awake()

    def keep(self, rows: Array, simulation: Simulation) -> None:
        self.broken, self._body = self.broken.take(rows), self._body.take(rows)
        self._threshold = self._threshold.take(rows)
        self._shards = self._shards.take(rows_where(np.isin(self._shards.whole, self._body)))

    def part(self, bodies: Array, simulation: Simulation) -> Array:
        self._shards = self._shards.take(rows_where(~np.isin(self._shards.body, bodies)))
        recent = Impacts.join([self._earlier, self._latest])
        self._earlier = recent.take(rows_where(~np.isin(recent.bodies, bodies).any(axis=0)))
        self._latest = Impacts.none()
        # One that is breaking stays, to say so. It goes when its whole, out of play, is removed.
        breaking = self.broken & simulation.bodies.in_play.take(self._body)
        return np.isin(self._body, bodies) & ~breaking

    def touched(self, simulation: Simulation, contacts: Contacts, rows: Rows) -> None:
        if len(self._shards):
            self._latest = Impacts.on(self._body[~self.broken], simulation, contacts, rows)

    def after(self, simulation: Simulation, queries: Queries) -> None:
        latest, earlier = self._latest, self._earlier
        if not len(latest) and not len(earlier):
            return
        self._earlier, self._latest = latest, Impacts.none()
        impacts, count = Impacts.join([earlier, latest]), len(simulation.bodies)
        blow = impacts.totals(count).take(self._body)
        rows = rows_where((blow > self._threshold) & ~self.broken)
        if len(rows):
            # A body stops no more than it can bear. What broke it goes on, into the pieces.
            excess = np.zeros(count)
            excess[self._body.take(rows)] = 1 - self._threshold.take(rows) / blow.take(rows)
            impacts.take_back(excess.take(impacts.bodies).max(axis=0), simulation)
            self.shatter(rows, simulation, (simulation.ticks + 1) * simulation.tick_length)

    def shatter(self, rows: Array, simulation: Simulation, time: float) -> None:
        """Replace the wholes of the records at `rows` by their pieces."""
        bodies, wholes = simulation.bodies, self._body.take(rows)
        freed = np.isin(self._shards.whole, wholes)
        shards = self._shards.take(rows_where(freed))
        self._shards, self.broken[rows] = self._shards.take(rows_where(~freed)), True

        origin = bodies.origins(shards.whole)
        origin += rotate(gather(bodies.axes, shards.whole), shards.position)
        rotation = unit(compose(gather(bodies.rotation, shards.whole), shards.rotation))
        bodies.place(shards.body, origin, rotation)
        bodies.revive(shards.body, shards.group, shards.ray_mask)
        if len(shards):
            _hand_on_motion(bodies, shards)

        simulation.journal.note_bodies("fracture", bodies, wholes, time)
        held = simulation.linkage.holding(wholes)
        if len(held := held[simulation.joints.intact.take(held)]):
            simulation.journal.note_breaks(bodies, simulation.linkage, held, time)
        simulation.list_awake()
        simulation.relocate(shards.body)
        simulation.retire(wholes, time)


def _hand_on_motion(bodies: Bodies, shards: Shards) -> None:
    """Set the pieces of each whole moving as one body, with its momentum and its spin.

    Their common centre of mass and inertia may differ a little from the whole's. So they get the
    velocity and the spin that keep the momentum, and the angular momentum about any point.
    Scatter changes neither: it lies along each piece's arm, and the arms' weighted sum is zero.
    """
    wholes, own = np.unique(shards.whole, return_inverse=True)

    def total(values: Array) -> Array:
        flat = values.reshape(-1, len(own))
        return np.array([np.bincount(own, row) for row in flat]).reshape(*values.shape[:-1], -1)

    mass, center = bodies.mass.take(shards.body), gather(bodies.center, shards.body)
    common = total(center * mass) / total(mass)
    arm = center - gather(common, own)
    apart = mass * (dot(arm, arm) * EYE[:, :, None] - arm[:, None] * arm)  # Steiner's theorem
    inertia = total(_inertia_in_world(bodies, shards.body) + apart)
    factor = inverse_factor(inertia, np.ones((3, len(wholes)), bool))

    velocity, spin = gather(bodies.velocity, wholes), gather(bodies.spin, wholes)
    offset = common - gather(bodies.center, wholes)
    momentum = velocity * bodies.mass.take(wholes)
    angular = rotate(_inertia_in_world(bodies, wholes), spin) - cross(offset, momentum)
    # A kinematic whole has no momentum to keep: its pieces go on as its points did.
    dynamic = bodies.dynamic.take(wholes)
    velocity = np.where(dynamic, momentum / total(mass), velocity + cross(spin, offset))
    spin = gather(np.where(dynamic, rotate(factor, unrotate(factor, angular)), spin), own)
    free = gather(bodies.free, shards.body)
    reach = np.zeros(len(wholes))
    np.maximum.at(reach, own, length(arm))
    outward = arm * (shards.scatter / np.maximum(reach, _LEAST_REACH).take(own))
    velocity = gather(velocity, own) + cross(spin, arm) + outward
    put(bodies.velocity, shards.body, velocity * free[:3])
    put(bodies.spin, shards.body, spin * free[3:])


def _inertia_in_world(bodies: Bodies, rows: Array) -> Array:
    axes = gather(bodies.axes, rows)
    return einsum("ikn,jkn->ijn", rotate(axes, gather(bodies.inertia, rows)), axes)
