"""Inertia for light bodies under tension.

A force F on an arm r turns a body back into line like a spring of stiffness |F| |r|. For a light
link that carries a heavy load, that spring is too quick for a tick, and the chain would zigzag
apart. So the link is solved with just enough inertia to slow it (Andrews, Teichmann and Kry,
"Geometric Stiffness for Real-time Constrained Multibody Dynamics", 2017). That is still little
beside the load's. A bead between two taut rods of length L gets mass likewise, for |F| / L.
"""

from __future__ import annotations

import numpy as np

from ..bodies import Bodies
from ..dynamics.movers import Movers
from ..maths import TINY, dot, einsum, gather, length, rotate, rows_where, unrotate
from ..table import put
from ..values import Array
from .jointset import JointSet
from .layers import Layer

# The greatest (ω x tick)² that is left. Stability ends at 4, and the force is a tick old.
MOST_PHASE = 1.0

# In a loop that is pulled straight, such as a bridge, the force can grow many times over in a tick.
# More so where layers share a body, as each sees only its own pull. These get more inertia.
LOOPED_MARGIN = 5
LAYERED_MARGIN = 20

# Inertia may grow by this factor in a tick before the body is slowed for it. What a swing lends
# gradually it also takes back, whereas a jerk, or a loop's tremor, would leave energy behind.
GRADUAL = 1.2

# In a loop, this share of it is left after a tick without tension: it will soon be taut again.
FADING = 0.98


def steady(
    layers: list[Layer], joints: JointSet, bodies: Bodies, movers: Movers, tick: float, moving: bool
) -> None:
    """Lower the movers' weights where tension calls for it.

    A body that is `moving` keeps its momentum if it suddenly gains inertia.
    """
    rows = np.concatenate([layer.joints for layer in layers])
    slots = np.concatenate([layer.slots(movers)[layer.nodes] for layer in layers], axis=1)
    force = length(gather(joints.state.load[:3], rows))
    margin, fading, allowed = _caution(layers, bodies, movers)

    def lend(
        lent: Array, rates: Array, velocity: Array, weight: Array, acceleration: Array | None
    ) -> None:
        """`lent` is the mass's or the inertia's part of `JointState.heft`."""
        old = np.ones(movers.fixed_slot + 1)
        np.maximum.at(old, slots.ravel(), gather(lent, rows).ravel())
        phase = np.bincount(slots.ravel(), rates.ravel(), len(old)) * (tick * tick / MOST_PHASE)
        heft = np.maximum(np.maximum(phase * margin, old * fading), 1)
        put(lent, rows, heft[slots])
        if np.count_nonzero(heft > 1):
            weight /= np.sqrt(heft)
            if acceleration is not None:
                acceleration /= heft
            if moving and len(jerked := rows_where(allowed * old < heft)):
                velocity[:, movers.rows[jerked]] *= (allowed * old / heft)[jerked]

    mass, inertia = joints.state.heft
    rates = _turning_rates(joints, rows, bodies, movers, slots) * force
    lend(inertia, rates, bodies.spin, movers.angular_weight, movers.angular_acceleration)
    if np.count_nonzero(joints.frames.distance):
        rates = _shifting_rates(joints, rows, movers, slots) * force
        lend(mass, rates, bodies.velocity, movers.linear_weight, movers.acceleration)


def _caution(layers: list[Layer], bodies: Bodies, movers: Movers) -> tuple[Array | float, ...]:
    """For each slot, or for all: the margin, the share that stays, and the growth that is free."""
    if len(layers) == 1 and not layers[0].looped:
        return 1.0, 0.0, GRADUAL
    margin = np.ones(movers.fixed_slot + 1)
    margin[movers.slots_of(bodies, layers[-1].in_loops)] = LOOPED_MARGIN
    for layer in layers[:-1]:
        margin[movers.slots_of(bodies, layer.bodies)] = LAYERED_MARGIN
    return margin, FADING * (margin > 1), np.where(margin > 1, 1, GRADUAL)


def _turning_rates(
    joints: JointSet, rows: Array, bodies: Bodies, movers: Movers, slots: Array
) -> Array:
    """(2, J) 1/(N s²): the ω² with which a newton in each joint turns each of its ends."""
    axes = gather(bodies.axes, gather(joints.ends, rows).ravel())
    arm = rotate(axes, gather(joints.frames.local[:, 3], rows).reshape(3, -1))
    weight = gather(movers.angular_weight, slots.ravel())
    # The inverse inertia about the two axes across the arm: its trace, less that along the arm.
    size, along = length(arm), unrotate(weight, arm)
    across = einsum("ijn,ijn->n", weight, weight) * size - dot(along, along) / (size + TINY)
    return across.reshape(2, -1) / 2


def _shifting_rates(joints: JointSet, rows: Array, movers: Movers, slots: Array) -> Array:
    """The same for shifting across a rod. Other joints give none."""
    stiffness = 2 * joints.frames.distance[rows] / (np.abs(joints.state.values[0, rows]) + 1e-3)
    return stiffness * np.square(movers.linear_weight.max(axis=0)[slots])
