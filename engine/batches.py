"""Arrays as users pass them, and the checks that they go through on the way in."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .values import LARGEST, Array


def finite_array(what: str, given: ArrayLike) -> Array:
    """`given` as float64; errors call it `what`."""
    try:
        numbers = np.array(given, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{what} must be an array of numbers") from None
    if not (np.abs(numbers) <= LARGEST).all():
        raise ValueError(f"{what} must be finite, and at most {LARGEST:g}")
    return numbers
