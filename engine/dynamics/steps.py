"""How far each row may go when all rows of its manifold are updated at once.

With A = J Jᵀ, a row on its own would take the step 1 / A_rr. Rows that push alike would then
overshoot together, so the divisor is the sum over s of |A_rs| sqrt(A_rr / A_ss), for which
Gershgorin's theorem rules that out. The bound is rarely tight, hence the over-relaxation.

A body that k manifolds of the overflow colour push at once lends each 1 / k of its mass (Tonge,
Benevolenski and Voroshilov, "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation", 2012).
"""

from __future__ import annotations

import numpy as np

from .. import constants
from ..maths import TINY, einsum
from ..values import Array
from .coloring import OVERFLOW

_TINY = np.float32(TINY)


def friction_groups(count: int, height: int) -> tuple[slice, ...]:
    """The rows that share a limit: sliding with twisting, unless there is rolling too."""
    if height <= count + 3:
        return (slice(count, None),)
    return slice(count, count + 2), slice(count + 2, count + 3), slice(count + 3, None)


def steps_of(jacobian: Array, slots: Array, colors: Array, count: int, weight: Array) -> Array:
    """(R, M), for `count` normal rows. `weight`, (3, 2, M), is the bodies' linear weight."""
    coupling = _coupling(jacobian)
    if (start := int(colors.searchsorted(OVERFLOW))) < len(colors):
        shared = slots[:, start:]
        split = np.sqrt(np.bincount(shared.ravel()).take(shared).astype(np.float32))
        coupling[..., start:] = _coupling(jacobian[..., start:] * split.repeat(6, axis=0))
    diagonal = coupling.reshape(-1, len(colors))[:: len(coupling) + 1].copy()
    root = np.sqrt(diagonal)
    bound = einsum("rsm,sm->rm", np.abs(coupling, out=coupling), 1 / (root + _TINY)) * root
    divisor = np.maximum(bound / np.float32(constants.OVER_RELAXATION), diagonal)
    # A row along a locked axis moves next to nothing, and must not try with all its might.
    divisor[:count] += np.float32(1e-5) * einsum("iem,iem->m", weight, weight)
    for rows in friction_groups(count, len(divisor)):
        divisor[rows] = np.maximum.reduce(divisor[rows])  # what is clamped as one must step as one
    return (divisor > np.float32(1e-25)) / (divisor + _TINY)


def _coupling(jacobian: Array) -> Array:
    """(R, R, M): J Jᵀ."""
    if jacobian.shape[-1] < 600:
        return einsum("rcm,scm->rsm", jacobian, jacobian)
    result = np.empty((len(jacobian), len(jacobian), jacobian.shape[-1]), np.float32)
    for row, own in enumerate(jacobian):  # it is symmetric, which on long arrays is worth the calls
        einsum("scm,cm->sm", jacobian[row:], own, out=result[row, row:])
        result[row + 1 :, row] = result[row, row + 1 :]
    return result
