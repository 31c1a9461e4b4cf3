"""Ballast: inertia that is lent to a resting body while it carries a load.

In one sweep a body can pass on no more force than its own mass can take up, so a light box under a
heavy one would give like a mattress. Inertia has no say in a balance of forces, though: a body at
rest may be given any, and every contact force stays exactly what it was. So a body at rest is
solved as if it had a share of the mass that it carries. Its weight is unchanged, and the loan ends
as soon as it, or anything that touches it, moves in earnest.
"""

from __future__ import annotations

import numpy as np

from .. import constants
from ..bodies import Bodies
from ..maths import dot, gather
from ..values import Array
from .movers import Movers
from .rows import Rows


def lend(bodies: Bodies, movers: Movers, rows: Rows, weight: float, growth: float) -> None:
    """Set the movers' `heft` from the impulses in `rows`.

    `weight` is gravity's impulse on a kilogram in a sub-step. `heft` may grow by the factor
    `growth` at most, which keeps a blow from passing for a load.
    """
    count, own = movers.fixed_slot, movers.rows
    pressed = rows.load
    total = np.bincount(rows.slots.ravel(), np.concatenate([pressed, pressed]), count + 1)[:count]
    carried = (total / (weight * bodies.mass.take(own)) - 1) / 2  # it is pressed from both sides
    heft = np.minimum(constants.BALLAST * carried, bodies.heft.take(own) * growth)
    bodies.heft[own] = np.maximum(heft, 1)


def recall(bodies: Bodies, links: Array, length_scale: float) -> None:
    """Take ballast back from both bodies of each contact, (2, M), in which one moves fast."""
    velocity = gather(bodies.velocity, links)
    fast = (dot(velocity, velocity) > (constants.BALLAST_SPEED * length_scale) ** 2).any(axis=0)
    bodies.heft[links.compress(fast, axis=1)] = 1
