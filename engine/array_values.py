"""Arrays and counts as users pass them, and the checks that they go through on the way in."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .maths import length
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


def columns(what: str, given: ArrayLike, width: int, count: int | None = None) -> Array:
    """(width, Q), from Q rows. If Q is known to be `count`, one row may stand for all."""
    rows = finite_array(what, given)
    if count is not None and rows.shape == (width,):
        rows = np.tile(rows, (count, 1))
    if rows.shape == (0,):
        rows = rows.reshape(0, width)
    if rows.ndim != 2 or rows.shape[1] != width or count not in (None, len(rows)):
        wanted = "N" if count is None else count
        raise ValueError(f"{what} must have the shape ({wanted}, {width}), not {rows.shape}")
    return rows.T.copy()


def units(what: str, given: ArrayLike, width: int, count: int) -> Array:
    """As `columns`, each brought to unit length."""
    vectors = columns(what, given, width, count)
    sizes = length(vectors)
    if (sizes < 1e-100).any():
        raise ValueError(f"{what} must not be zero")
    return vectors / sizes


def distances(what: str, given: ArrayLike, count: int) -> Array:
    """(count,), from as many distances or from one. They may be infinite."""
    try:
        result = np.broadcast_to(np.array(given, np.float64), count).copy()
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{what} must be one number, or {count} of them") from None
    if not (result >= 0).all():
        raise ValueError(f"{what} must be zero or more")
    return result


def whole_number(what: str, value: Any) -> int:
    try:
        result = operator.index(value)
    except TypeError:
        result = 0
    if result < 1:
        raise ValueError(f"{what} must be a whole number of at least 1, not {value!r}")
    return result
