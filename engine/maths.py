"""Vector algebra on whole batches.

Arrays are component-major: N vectors are (3, N), quaternions (4, N) and matrices (3, 3, N), so
that NumPy's inner loops run along the batch. Only operations that give the same bits on every
NumPy and processor are used: arithmetic, `sqrt`, `einsum` and sums over the first axis.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from .values import Array

NEXT = np.array([1, 2, 0])  # the axis after each axis
LAST = np.array([2, 0, 1])  # and the one after that
EYE = np.eye(3)
_LONG = 300  # from this length on, several simple einsums beat one with four indices
_SMALL = 6000  # up to this many numbers, it pays to copy them so as to make fewer calls
TINY = 1e-30  # keeps a divisor off zero; float32 can hold it, and no real length comes near

# Without the two Python layers that `np.einsum` wraps it in, which cost a third of a short call.
einsum: Callable[..., Array] = getattr(inspect.unwrap(np.einsum), "__globals__", {}).get(
    "c_einsum", np.einsum
)


def gather(table: Array, rows: Array | list[int]) -> Array:
    """`table[..., rows]`. The mode spares a check of bounds, which would cost as much again."""
    return table.take(rows, -1, None, "wrap")


def dot(a: Array, b: Array) -> Array:
    return einsum("i...,i...->...", a, b)


def total(a: Array) -> float:
    """The sum of a flat array, in order. `np.sum` pairs its terms differently between versions."""
    return float(a.cumsum(dtype=np.float64)[-1])


def length(a: Array) -> Array:
    return np.sqrt(dot(a, a))


def unit(a: Array) -> Array:
    """`a` at unit length; zero stays zero."""
    return a / (length(a) + TINY)


def unit_or_x(a: Array) -> Array:
    """`a` at unit length; where it has no direction, any will do, and X is taken."""
    size = length(a)
    result: Array = a / (size + TINY)
    result[0] += size < 1e-15
    return result


def cross(a: Array, b: Array) -> Array:
    if a.ndim == b.ndim and a.size + b.size < _SMALL:
        return a.take(NEXT, 0) * b.take(LAST, 0) - a.take(LAST, 0) * b.take(NEXT, 0)
    first = a[1] * b[2]
    result = np.empty((3, *first.shape), first.dtype)
    np.subtract(first, a[2] * b[1], out=result[0])
    np.subtract(a[2] * b[0], a[0] * b[2], out=result[1])
    np.subtract(a[0] * b[1], a[1] * b[0], out=result[2])
    return result


def side_by_side(*vectors: Array) -> Array:
    """(3, K, N), from K of (3, N): `np.stack` along the second axis, at a third of its cost."""
    return np.array(vectors).swapaxes(0, 1).copy()


def clamp(a: Array, limit: Array) -> Array:
    """`a`, brought between minus and plus `limit`."""
    return np.minimum(np.maximum(a, -limit), limit)


def rotate(matrix: Array, vectors: Array) -> Array:
    """Each matrix times its vector, (3, N), or its K vectors, (3, K, N)."""
    if vectors.ndim == 2 or vectors.shape[-1] < _LONG:
        return einsum("ijn,j...n->i...n", matrix, vectors)
    result = np.empty((len(matrix), *vectors.shape[1:]), np.result_type(matrix, vectors))
    for k in range(vectors.shape[1]):
        einsum("ijn,jn->in", matrix, vectors[:, k], out=result[:, k])
    return result


def unrotate(matrix: Array, vectors: Array) -> Array:
    """As `rotate`, with each matrix transposed."""
    return rotate(matrix.swapaxes(0, 1), vectors)


def pick(options: Array, choice: Array) -> Array:
    """From (..., K, N), the option that `choice`, (N,) or (J, N), names for each column."""
    shape, stride, columns = _flattened(options.shape)
    return options.reshape(shape).take(choice * stride + columns, -1, None, "wrap")


@lru_cache(maxsize=256)
def _flattened(shape: tuple[int, ...]) -> tuple[tuple[int, ...], Array, Array]:
    """(..., K, N) as (..., K N); N as an array, which multiplies faster; and the N columns."""
    *others, height, count = shape
    return (*others, height * count), np.array(count, np.int64), np.arange(count)


def frame_around(normal: Array) -> Array:
    """Right-handed axes (3, 3, N), as columns, of which the last is `normal`.

    After Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
    """
    x, y, z = normal
    sign = np.copysign(z.dtype.type(1), z)
    scale, signed = -1 / (sign + z), sign * x
    shear = x * y * scale
    return np.array(
        [
            [1 + signed * x * scale, shear, x],
            [sign * shear, sign + y * y * scale, y],
            [-signed, -y, z],
        ]
    )


def matrix_of(rotation: Array) -> Array:
    """The rotation matrices of unit quaternions (v, w): (2 w² - 1) I + 2 v vᵀ + 2 w [v]x."""
    doubled = 2 * rotation
    matrix = doubled[:3, None] * rotation[:3]
    entries, skew = matrix.reshape(9, -1), doubled[:3] * rotation[3]
    entries[::4] += doubled[3] * rotation[3] - 1
    entries += einsum("ej,jn->en", _SKEW, skew)
    return matrix


_SKEW = np.cross(EYE[:, None], EYE).reshape(9, 3) * -1.0  # a vector's cross product, as a matrix


def compose(second: Array, first: Array) -> Array:
    """The quaternion product: the rotation `first`, then `second`."""
    a, b = second[:3], first[:3]
    vector = second[3] * b + first[3] * a + cross(a, b)
    return np.concatenate([vector, (second[3] * first[3] - dot(a, b))[None]])


def quaternion_of(turn: Array) -> Array:
    """The quaternions of rotation vectors (axis times angle).

    NumPy's sine differs between processors, so this sums the series for a half angle of at most
    a quarter radian, where the error is under 1e-9, and doubles the angle as often as it takes.
    """
    squared = dot(turn, turn)
    scale, doublings, most = 0.5, 0, float(squared.max(initial=0))
    while most * scale * scale > 1 / 16 and doublings < 64:
        scale, doublings = scale / 2, doublings + 1
    x = squared * (scale * scale)
    sine = scale * (1.0 - x * (1 / 6 - x * (1 / 120 - x / 5040.0)))  # over the whole angle
    cosine = 1.0 - x * (1 / 2 - x * (1 / 24 - x / 720.0))
    for _ in range(doublings):
        sine, cosine = 2 * sine * cosine, cosine * cosine - sine * sine * squared
    return np.concatenate([turn * sine, cosine[None]])


def starts_of(counts: Array, first: int = 0) -> Array:
    """Where each run of these lengths starts, when they lie end to end from `first`."""
    return counts.cumsum() - counts + first


def runs(first: Array, count: Array) -> Array:
    """The ranges `first[i]` to `first[i] + count[i]`, end to end."""
    offsets: Array = (first + count - count.cumsum()).repeat(count)
    offsets += np.arange(len(offsets))
    return offsets


def padded_runs(first: Array, count: Array, width: int) -> Array:
    """The same ranges as columns of a (width, N) array, each padded with its last member."""
    return first + np.minimum(np.arange(width)[:, None], count - 1)


def groups_of(numbers: Array) -> list[tuple[int, Array]]:
    """Each of the small `numbers` that occurs, in order, with the rows that hold it."""
    present = rows_where(np.bincount(numbers)).tolist()
    return [(number, rows_where(numbers == number)) for number in present]


def some(condition: Array) -> bool:
    """`condition.any()`, at a quarter of the cost of the call."""
    return np.count_nonzero(condition) > 0


def greatest(values: Array) -> Array:
    """`values.max()` for one axis, at a third of the cost of the call."""
    return values[values.argmax()]


def among(values: Array, others: Array) -> Array:
    """`np.isin` for flat `others`, which takes ten times as long when both are few."""
    if values.size * others.size > _SMALL:
        return np.isin(values, others)
    return np.logical_or.reduce(np.equal.outer(others, values))


def rows_where(condition: Array) -> Array:
    """`np.flatnonzero` for one axis, at a third of the cost of the call."""
    return condition.nonzero()[0]
