"""How much of a field is left at a point."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ...maths import unit
from ...turns import turn_of
from ...values import Array
from .definition import Falloff

_LN2 = 0.6931471805599453
_ATANH = [2 / n for n in range(11, 0, -2)]  # the series of 2 atanh(x) / x in x², last term first
_EXP = [1 / math.factorial(n) for n in range(9, -1, -1)]


class Fading:
    """F falloffs, each a row."""

    def __init__(self, falloffs: Sequence[Falloff]) -> None:
        rows = [(f.power, f.start, math.inf if f.end is None else f.end, f.scale) for f in falloffs]
        self._power, self._start, self._end, self._scale = np.array(rows).T[:, :, None]
        self._gradual = bool(self._power.any())
        self.fades = self._gradual or bool(np.isfinite(self._end).any())

    def at(self, distance: Array) -> Array:
        """(F, n): the share that is left."""
        within: Array = distance <= self._end
        if not self._gradual:
            return within
        base = 1 + np.maximum(distance - self._start, 0) / self._scale
        return within * power(base, -self._power)


def power(base: Array, exponent: Array | float) -> Array:
    """Of a positive base, to nine digits. NumPy's own differs from one processor to the next."""
    mantissa, twos = np.frexp(base * math.sqrt(2))
    x = (mantissa - math.sqrt(0.5)) / (mantissa + math.sqrt(0.5))  # within 0.18 of zero
    logarithm = ((twos - 1) * _LN2 + x * _polynomial(_ATANH, x * x)) * exponent
    logarithm = np.maximum(logarithm, -700.0)  # below which a float64 holds nothing
    twos = np.rint(logarithm / _LN2)
    result: Array = np.ldexp(_polynomial(_EXP, logarithm - twos * _LN2), twos.astype(np.int32))
    return result


def angle_from_axis(along: Array, across: Array) -> Array:
    """In rad, from 0 to pi, of a point that is so far along an axis and so far from it."""
    half_way = np.sqrt(along * along + across * across) + np.abs(along)
    zero = np.zeros_like(along)
    from_nearer_pole = turn_of(unit(np.array([across, zero, zero, half_way])))[0]
    return np.where(along < 0, math.pi - from_nearer_pole, from_nearer_pole)


def _polynomial(terms: Sequence[float], x: Array) -> Array:
    result = terms[0] * x + terms[1]
    for term in terms[2:]:
        result *= x
        result += term
    return result
