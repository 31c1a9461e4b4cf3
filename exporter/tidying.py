"""Numbers from Blender without the noise of float32."""

from __future__ import annotations

import math

import numpy as np

from ..engine.values import Array

# Blender holds matrices in float32, whose steps are at most this share of a value.
FLOAT32_STEP = 2.0**-23
# A few parents multiply that error. Within this share, two scales are the same scale.
NOISE = 8 * FLOAT32_STEP

_DIGITS = tuple(f"%.{count}g" for count in range(1, 10))  # nine tell any two float32 apart


def tidy(value: float, noise: float) -> float:
    """The shortest decimal within `noise` of `value`: 0.1 for float32's 0.10000000149."""
    size = abs(value)
    if size <= noise:
        return 0.0
    if noise < 1 and value % 1 == 0:
        return float(value)
    # Decimals of up to five digits lie too far apart for two to be within so little noise, so
    # rounding to five finds any of them.
    for spelling in _DIGITS[4:] if noise < 2e-6 * size else _DIGITS:
        short = float(spelling % value)
        if abs(short - value) <= noise:
            return short
    return value


def tidy_float32(value: float) -> float:
    return tidy(value, FLOAT32_STEP / 2 * abs(value))


def tidy_columns(linear: Array) -> Array:
    """A (3, 3) matrix without its noise, which goes with the length of each column."""
    columns = [(column, NOISE * math.hypot(*column)) for column in linear.T.tolist()]
    return np.array([[tidy(x, noise) for x in column] for column, noise in columns]).T
