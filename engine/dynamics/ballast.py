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
from ..maths import TINY, dot, gather, rows_where
from ..values import Array
from .movers import Movers
from .rows import Rows


def lend(bodies: Bodies, movers: Movers, rows: Rows, weight: float, growth: float) -> None:
    """Set the movers' `heft` from the impulses in `rows`.

    `weight` is gravity's impulse on a kilogram in a sub-step. `heft` may grow by the factor
    `growth` at most, which keeps a blow from passing for a load.
    """
    count, own = movers.fixed_slot, movers.rows
    slots, load = rows.slots.ravel(), np.concatenate([rows.load] * 2)
    total = np.bincount(slots, load, count + 1)[:count]
    own_weights = total / (weight * bodies.mass.take(own))
    carried = (own_weights - np.abs(bodies.gravity_scale.take(own))) / 2  # a load presses twice
    if rows.size.min() < constants.BALLAST_SIZE:
        smallness = np.maximum(constants.BALLAST_SIZE / np.concatenate([rows.size] * 2), 1)
        carried *= np.bincount(slots, load * smallness, count + 1)[:count] / (total + TINY)
    heft = np.minimum(constants.BALLAST * carried, bodies.heft.take(own) * growth)
    bodies.heft[own] = np.maximum(heft, 1)


def recall(bodies: Bodies, links: Array, length_scale: float) -> None:
    """Take ballast back from both bodies of each contact, (2, M), in which one moves fast.

    Those that keep it and barely move are slowed: nothing else damps the sway of a tall stack.
    """
    loaded = bodies.heft.take(links) > 1
    if not loaded.any():
        return
    velocity = gather(bodies.velocity, links)
    squared = np.maximum(*dot(velocity, velocity)) / length_scale**2
    bodies.heft[links[loaded & (squared > constants.BALLAST_SPEED**2)]] = 1
    marked = np.zeros(len(bodies), bool)
    marked[links[loaded & (squared < constants.SETTLING_SPEED**2)]] = True
    swaying = rows_where(marked)
    for motion in (bodies.velocity, bodies.spin):
        motion[:, swaying] = gather(motion, swaying) * constants.SETTLING_DRAG
