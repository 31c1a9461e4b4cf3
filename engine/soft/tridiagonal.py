"""Tridiagonal systems, by parallel cyclic reduction (Hockney and Jesshope, 1981).

Each equation reads x[i] = a[i] x[i - 1] + c[i] x[i + 1] + r[i]. A round puts the neighbours'
equations in for their unknowns, which brings in the neighbours twice as far off:

    (1 - a c₋ - c a₊) x = a a₋ x₋₋ + c c₊ x₊₊ + r + a r₋ + c r₊

All of those sums are one `einsum`, so a round takes four calls, and n equations log2(n) rounds.
"""

from __future__ import annotations

import numpy as np

from ..maths import einsum
from ..values import Array

_ZERO, _ONE, _A, _C, _R = range(5)  # the rows of the table; the right-hand sides come last


class Tridiagonal:
    """Fill in `lower` (a), `upper` (c) and `right` (r) before each `solve`, which spends them."""

    def __init__(self, count: int, sides: int, reach: int) -> None:
        """No run of coupled equations is longer than `reach`."""
        self._table = table = np.zeros((_R + sides, count))
        table[_ONE] = 1
        self.lower, self.upper = table[_A, 1:], table[_C, :-1]  # each (count - 1,)
        self.right = table[_R:]  # (sides, count)
        right, own = range(_R, _R + sides), np.arange(count)
        # For the equation itself, the one below and the one above: what each adds to the new a, c
        # and r, and to what is taken from the one.
        rows = np.array(
            [[_ZERO, _ZERO, *right, _ZERO], [_A, _ZERO, *right, _C], [_ZERO, _C, *right, _A]]
        )
        gaps = [np.array([[0], [-1], [1]]) << n for n in range((reach - 1).bit_length())]
        self._rounds = [rows[..., None] * count + (own + gap)[:, None] % count for gap in gaps]

    def solve(self) -> Array:
        """(sides, count): `right`, which now holds x."""
        table = self._table
        one, factors, equations = table[_ONE], table[_ONE:_R], table[_A:]
        for cells in self._rounds:
            sums = einsum("kn,kjn->jn", factors, table.take(cells, None, None, "wrap"))
            np.divide(sums[:-1], one - sums[-1], equations)
        return self.right
