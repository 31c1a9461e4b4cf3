"""Linear algebra whose every bit is the same however many threads BLAS has.

BLAS and LAPACK add in an order that depends on their threads, and an export must not. A large
product is therefore made exact, so that no order matters; the rest uses `einsum`, which has one.
"""

from __future__ import annotations

import math

import numpy as np

from ...engine.values import Array

FLOAT64_BITS = 53
# Steps of orthogonal iteration after the pivoted start. Twice as many save under 1 % of shapes.
POWER_STEPS = 4


def on_grid(values: Array, bits: int) -> Array:
    """As float64, and rounded to whole multiples of a power of two: up to 2^`bits` of them."""
    largest = max(float(values.max(initial=0)), -float(values.min(initial=0)))
    # Beside this number, float64 has no room for any finer bit.
    crowder = math.ldexp(1.5, math.frexp(largest)[1] - bits + FLOAT64_BITS - 1)
    rounded: Array = np.add(values, crowder, dtype=np.float64)
    rounded -= crowder
    return rounded


def product(a: Array, b: Array) -> Array:
    """(M, N) times (N, ...), each first rounded by about a millionth of its largest entry."""
    bits = _exact_bits(len(b))
    return np.tensordot(on_grid(a, bits), on_grid(b, bits), axes=1)


def gram(rows: Array) -> Array:
    """(M, M): the dot products of (M, ...) rows with each other, rounded as by `product`."""
    flat = on_grid(rows, _exact_bits(rows[0].size)).reshape(len(rows), rows[0].size)
    products: Array = flat @ flat.T
    return products


def _exact_bits(terms: int) -> int:
    """The most that two factors may have, for a sum of so many products to fit a float64."""
    return (FLOAT64_BITS - terms.bit_length()) // 2


def inverse(matrix: Array) -> Array:
    """Of a positive definite matrix, by Gauss and Jordan's elimination."""
    count = len(matrix)
    table = np.hstack([matrix, np.eye(count)])
    for index in range(count):
        row = table[index] / table[index, index]
        table -= np.outer(table[:, index], row)
        table[index] = row
    return table[:, count:]


def principal_axes(products: Array, negligible: float) -> tuple[Array, Array]:
    """Orthonormal rows, (C, M), close to the eigenvectors of a `gram`; and its value along each.

    The strongest come first. They span all but a sum of squares of `negligible` of each row that
    it was made of. See Golub and Van Loan, "Matrix Computations", on orthogonal iteration.
    """
    factor = _cholesky(products, negligible)
    axes = _orthonormal(factor)
    for _ in range(POWER_STEPS):
        along = np.einsum("am,cm->ac", axes, factor)
        axes = _orthonormal(np.einsum("ac,cm->am", along, factor))
    return axes, np.einsum("ac,ac->a", along, along)


def _cholesky(products: Array, negligible: float) -> Array:
    """(C, M), whose columns have these products. Each row serves what the others miss most."""
    missed = products.diagonal().copy()
    negligible = max(negligible, 2.0**-44 * missed.max())  # below that, only rounding is left
    factor, count = np.zeros_like(products), 0
    while count < len(products) and (not count or missed.max() > negligible):
        pivot, known = missed.argmax(), factor[:count]
        rest = products[pivot] - np.einsum("c,cm->m", known[:, pivot], known)
        factor[count] = rest / math.sqrt(missed[pivot])
        missed -= factor[count] ** 2
        count += 1
    return factor[:count]


def _orthonormal(rows: Array) -> Array:
    """By Gram and Schmidt's method, in which a second pass removes the first one's rounding."""
    result = rows.copy()
    for index, row in enumerate(result):
        for _ in range(2):
            row -= np.einsum("c,cm->m", np.einsum("cm,m->c", result[:index], row), result[:index])
        row /= math.sqrt(np.einsum("m,m", row, row))
    return result
