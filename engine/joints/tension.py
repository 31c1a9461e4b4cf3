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
from ..maths import TINY, dot, length, rotate, unrotate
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
    rows = layers[0].joints if len(layers) == 1 else np.concatenate([own.joints for own in layers])
    ends, state = joints.ends.take(rows, axis=1), joints.state
    movable = bodies.dynamic.take(ends) & bodies.awake.take(ends) & (ends >= 0)
    slots = np.where(movable, movers.slots_of(bodies, ends), movers.fixed_slot)
    rates = _squared_rates(joints, rows, bodies, movers, slots) * (tick * tick / MOST_PHASE)
    count = movers.fixed_slot + 1
    phase = np.array([np.bincount(slots.ravel(), own.ravel(), count) for own in rates])
    margin = np.ones(count)
    if layers[-1].looped:
        margin[movers.slots_of(bodies, layers[-1].in_loops)] = LOOPED_MARGIN
    for layer in layers[:-1]:
        margin[movers.slots_of(bodies, layer.bodies)] = LAYERED_MARGIN
    old = np.ones_like(phase)
    for own, before in zip(old, state.heft.take(rows, axis=2), strict=True):
        np.maximum.at(own, slots.ravel(), before.ravel())
    heft = np.maximum(np.maximum(phase * margin, old * FADING * (margin > 1)), 1)
    state.heft[..., rows] = heft.take(slots, axis=1)
    allowed = np.where(margin > 1, 1, GRADUAL)
    for kind, velocity, weight, acceleration in (
        (0, bodies.velocity, movers.linear_weight, movers.acceleration),
        (1, bodies.spin, movers.angular_weight, movers.angular_acceleration),
    ):
        if heft[kind].max() > 1:
            weight /= np.sqrt(heft[kind])
            if acceleration is not None:
                acceleration /= heft[kind]
            if moving:
                velocity[:, movers.rows] *= np.minimum(allowed * old[kind] / heft[kind], 1)[:-1]


def _squared_rates(
    joints: JointSet, rows: Array, bodies: Bodies, movers: Movers, slots: Array
) -> Array:
    """(2, 2, J) 1/s²: the ω² of shifting and of turning that each joint gives each of its ends."""
    frames, state = joints.frames, joints.state
    force = length(state.load[:3].take(rows, axis=1))
    axes = bodies.axes.take(frames.ends.take(rows, axis=1).ravel(), axis=2)
    arm = rotate(axes, frames.local[:, 3].take(rows, axis=2).reshape(3, -1))
    weight = movers.angular_weight.take(slots.ravel(), axis=2)
    # The inverse inertia about the two axes across the arm: its trace, less that along the arm.
    size, along = length(arm), unrotate(weight, arm)
    across = np.einsum("ijn,ijn->n", weight, weight) * size - dot(along, along) / (size + TINY)
    rates = np.zeros((2, *slots.shape))
    rates[1] = across.reshape(2, -1) * (force / 2)
    if (rods := frames.distance.take(rows)).any():
        stiffness = 2 * force * rods / (np.abs(state.values[0].take(rows)) + 1e-3)
        rates[0] = stiffness * np.square(movers.linear_weight.max(axis=0).take(slots))
    return rates
