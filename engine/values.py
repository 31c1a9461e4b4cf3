"""Plain values as users pass them, and the checks that they go through on the way in."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]  # x, y, z, w
Flags = tuple[bool, bool, bool]  # one for each of X, Y and Z

ORIGIN: Vector = (0.0, 0.0, 0.0)
IDENTITY: Quaternion = (0.0, 0.0, 0.0, 1.0)
ALL_BITS = 0xFFFFFFFF

# No game needs more, and products of three such numbers still fit the solver's float32.
LARGEST = 1e12


def number(what: str, value: Any, least: float = -LARGEST) -> float:
    """`value` as a finite float of at least `least`; errors call it `what`."""
    if type(value) is float and least <= value <= LARGEST:
        return value + 0.0
    try:
        if isinstance(value, (str, bytes)):
            raise TypeError
        result = float(value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{what} must be a number, not {value!r}") from None
    if not least <= result <= LARGEST:
        raise ValueError(f"{what} must lie between {least:g} and {LARGEST:g}, not {value!r}")
    return result + 0.0  # turns -0.0 into 0.0, so that equal values are written alike


def amount(what: str, value: Any) -> float:
    return number(what, value, 0.0)


def positive(what: str, value: Any) -> float:
    return number(what, value, 1 / LARGEST)


def items(what: str, values: Any, count: int) -> Sequence[Any]:
    result = tuple(values) if type(values) is tuple or isinstance(values, Iterable) else ()
    if len(result) != count:
        raise ValueError(f"{what} must have {count} values, not {values!r}")
    return result


def vector(what: str, values: Any) -> Vector:
    x, y, z = items(what, values, 3)
    return number(what, x), number(what, y), number(what, z)


def direction(what: str, values: Any) -> Vector:
    """Checked but not normalised, as a quaternion is."""
    result = vector(what, values)
    if math.hypot(*result) < 1e-9:
        raise ValueError(f"{what} must not be zero")
    return result


def quaternion(what: str, values: Any) -> Quaternion:
    """Checked but not normalised: rounding again would change a value that was read back."""
    x, y, z, w = items(what, values, 4)
    result = number(what, x), number(what, y), number(what, z), number(what, w)
    if math.hypot(*result) < 1e-6:
        raise ValueError(f"{what} must be a quaternion x, y, z, w that is not zero")
    return result


def flag(what: str, value: Any) -> bool:
    return bool(value)


def flags(what: str, values: Any) -> Flags:
    x, y, z = items(what, values, 3)
    return bool(x), bool(y), bool(z)


def bits(what: str, value: Any) -> int:
    try:
        result = operator.index(value)
    except TypeError:
        result = -1
    if not 0 <= result <= ALL_BITS:
        raise ValueError(f"{what} must be a whole number of at most 32 bits, not {value!r}")
    return result


def frozen_points(what: str, values: ArrayLike) -> NDArray[np.float32]:
    """A read-only (N, 3) float32 copy: the precision in which meshes are exported."""
    is_single = type(values) is np.ndarray and values.dtype == np.float32
    points = np.asarray(values, np.float32 if is_single else np.float64)
    if points.ndim != 2 or points.shape[1] != 3:
        raise ValueError(f"{what} must have the shape (N, 3), not {points.shape}")
    if not float(np.abs(points).max(initial=0)) <= LARGEST:
        raise ValueError(f"{what} must be finite, and at most {LARGEST:g}")
    result: NDArray[np.float32] = np.ascontiguousarray(points, np.float32) + np.float32(0)
    result.setflags(write=False)
    return result


def settle(definition: object, **fields: object) -> None:
    """Store checked values in a frozen dataclass, from its `__post_init__`."""
    for name, value in fields.items():
        object.__setattr__(definition, name, value)
