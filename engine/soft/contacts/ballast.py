"""Inertia for the particles of a taut rope that bends round a body.

In each sub-step the links pull such a particle into the body, and its contact puts it back. If it
is light and the load heavy, it is pulled so far that the rope seems elastic, or cuts through. So it
borrows mass, which has no say in a balance of forces, as bodies do (`dynamics/ballast.py`). Half a
turn round a beam borrows about a tenth of the load's.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...maths import TINY
from ...values import Array

if TYPE_CHECKING:
    from .touches import Touches

# The share of its radius by which the links may pull a particle into a body in a sub-step.
DENT = 0.3

# Ballast that followed the tension would feed its every jerk. So a rope is expected to bear this
# acceleration (m/s²) of its lightest load, which is twice the Earth's...
HOIST = 20.0

# ...unless that is over so many times what it has lately borne: a slack one borrows nothing.
FORESIGHT = 30.0
FADING = 4.0  # 1/s: how fast that is forgotten


class Tautness:
    def __init__(self) -> None:
        self._peak: Array | float = 0.0  # (E,) N

    def foresee(self, tension: Array, load: Array, tick: float) -> Array:
        """(E,) N: what to allow for in links with this last `tension` and `load`, in kg."""
        self._peak = np.maximum(tension, self._peak / (1 + FADING * tick))
        return np.asarray(np.minimum(FORESIGHT * self._peak, HOIST * load))


def ballasted(weight: Array, tug: Array, radius: Array, touches: Sequence[Touches]) -> Array:
    """(P,) 1/kg: `weight`, lowered for those of `touches` as their `tug`, (P,) kg m, calls for."""
    touching = np.concatenate([each.corners.ravel() for each in touches])
    most = DENT * radius.take(touching) / (tug.take(touching) + TINY)
    weight = weight.copy()
    weight[touching] = np.minimum(weight.take(touching), most)
    return weight
