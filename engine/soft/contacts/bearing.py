"""What holds up the dynamic bodies that particles touch.

A proxy falls freely, but a crate on the floor does not, and cloth that lay on its proxy would drop
and be lifted again in every tick. So whatever kept a body from following its proxy in the last tick
is expected to do so in this one.
"""

from __future__ import annotations

import numpy as np

from ...bodies import Bodies
from ...collision.pairs import places_in
from ...maths import TINY, cross, gather, length
from ...values import Array


class Bearing:
    def __init__(self) -> None:
        self._rows: Array = np.zeros(0, np.int64)  # (n,) in `Bodies`, in order
        self._expected: Array = np.zeros((6, 0))  # their proxies' last velocities and spins
        self._gained: Array = np.zeros((6, 0))  # how much of those came in that tick

    def expect(self, bodies: Bodies, rows: Array, motion: Array) -> None:
        """The proxies of the bodies at `rows`, which have yet to move, ended with `motion`."""
        self._rows, self._expected, self._gained = rows, motion, motion - bodies.motion(rows)

    def support(self, bodies: Bodies, body: Array, point: Array) -> Array:
        """(3, M) m/s: what each `point` of a `body` will gain on its proxy in this tick."""
        missed = (bodies.motion(self._rows) - self._expected) * bodies.dynamic.take(self._rows)
        for part in slice(3), slice(3, 6):  # more than undoes the proxy's gain was a blow
            missed[part] *= np.minimum(
                length(self._gained[part]) / (length(missed[part]) + TINY), 1
            )
        own = gather(np.hstack([missed, np.zeros((6, 1))]), places_in(self._rows, body))
        return np.asarray(own[:3] + cross(own[3:], point - gather(bodies.center, body)))
