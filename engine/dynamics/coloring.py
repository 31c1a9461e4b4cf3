"""Graph colouring: which manifolds can be solved at the same time.

Manifolds of one colour share no dynamic body. A colour is one bit, so a body's used colours are a
sum. Colours are kept from tick to tick: only new manifolds need work, and a resting stack is always
solved in the same order.
"""

from __future__ import annotations

import numpy as np

from .. import constants
from ..maths import gather, rows_where
from ..values import Array

OVERFLOW = 1 << constants.COLORS  # the colour of those that found no other; they may share bodies
_BITS = 1 << np.arange(constants.COLORS + 1)
_SETTLED = 2  # a manifold of a colour up to this does not look for a lower one


def colored(colors: Array, slots: Array, fixed_slot: int) -> Array:
    """`colors`, (M,), with a colour for each that is zero, and lower ones where those came free.

    `slots`, (2, M), gives each manifold's bodies.
    """
    used = _used_by(colors, slots, fixed_slot)
    high = rows_where(colors > _SETTLED)
    freed = high[_lowest_free(used, gather(slots, high)) < colors.take(high)]
    pending = np.concatenate([rows_where(colors == 0), freed])
    if not len(pending):
        return colors
    colors = colors.copy()
    used -= _used_by(colors.take(freed), gather(slots, freed), fixed_slot)
    # In each round, every body serves the first of its manifolds (Jones and Plassmann, 1993).
    # Shuffling them makes that a few rounds, where a chain in order would take one a link.
    pending = pending.take((pending * 0x9E3779B1 & 0xFFFFFFFF).argsort(kind="stable"))
    while len(pending):
        ends, turn = gather(slots, pending), np.arange(len(pending))
        wanted = _lowest_free(used, ends)
        first = np.full(fixed_slot + 1, len(pending))
        np.minimum.at(first, ends.ravel(), np.concatenate([turn, turn]))
        served = ((first.take(ends) == turn) | (ends == fixed_slot)).all(axis=0)
        served |= wanted == OVERFLOW
        colors[pending[served]] = wanted[served]
        used += _used_by(wanted * served, ends, fixed_slot)
        pending = pending[~served]
    return colors


def with_tail_joined(colors: Array) -> Array:
    """`colors`, where the last few, which hold few manifolds, have joined the overflow.

    Each colour costs a round of calls however small it is, and few of so few share a body.
    """
    counts = np.bincount(colors, minlength=OVERFLOW + 1).take(_BITS).tolist()
    first = constants.COLORS
    while first > 2 and sum(counts[first - 1 :]) <= constants.TAIL * len(colors):
        first -= 1
    return np.where(colors < 1 << first, colors, OVERFLOW) if any(counts[first:-1]) else colors


def _used_by(colors: Array, slots: Array, fixed_slot: int) -> Array:
    bits = colors & (OVERFLOW - 1)
    used = np.bincount(slots.ravel(), np.concatenate([bits, bits]), fixed_slot + 1)
    used[fixed_slot] = 0
    return used.astype(np.int64)


def _lowest_free(used: Array, slots: Array) -> Array:
    taken = used.take(slots[0]) | used.take(slots[1])
    return ~taken & (taken + 1)
