"""Manifolds kept from tick to tick: stored in their pieces' frames, and measured from there."""

from __future__ import annotations

import numpy as np

from ..maths import TINY, dot, einsum, gather, rotate, rows_where, unrotate
from ..table import put
from ..values import Array
from .manifolds import POINTS, UNUSED, Couples, Manifolds
from .pairs import Pairs
from .pieces import Pieces


def measure(pieces: Pieces, pairs: Pairs, rows: Array) -> tuple[Array, Array, Array]:
    """The stored manifolds at `rows` as the pieces now stand: gaps, normals and points."""
    used = int(pairs.count.take(rows).max(initial=1))
    a, b = gather(pairs.pieces, rows)
    normal = rotate(gather(pieces.axes, a), gather(pairs.normal, rows))
    lift = dot(normal, gather(pieces.position, b) - gather(pieces.position, a))
    normal = normal.astype(np.float32)
    points = np.array([gather(part[:used], rows) for part in pairs.points])
    points = rotate(gather(pieces.axes, b).astype(np.float32), points)
    gaps = einsum("im,ikm->km", normal, points) + (lift - gather(pairs.heights[:used], rows))
    return gaps, normal, points


def store(pairs: Pairs, rows: Array, couples: Couples, manifolds: Manifolds) -> None:
    present = manifolds.gaps < UNUSED / 2
    count = (present * _SLOT_NUMBERS[: len(present)]).max(axis=0)
    several = np.maximum(pairs.count.take(rows), count) > 1  # points, then or now
    pairs.gap[rows], pairs.count[rows] = manifolds.gap, count
    # The old impulses are no guide where the normal has jumped.
    lost = rows[(count == 0) | (dot(manifolds.normal, couples.guess) < 0.9)]
    lost = lost[pairs.color.take(lost) != 0]
    pairs.impulses[:, lost] = pairs.color[lost] = 0
    put(pairs.normal, rows, manifolds.normal)

    near = rows_where(count)
    rows, present, points = rows.take(near), gather(present, near), gather(manifolds.points, near)
    heights = einsum("ikm,im->km", points, gather(manifolds.normal, near))
    put(pairs.heights[: len(present)], rows, heights - gather(manifolds.gaps, near))
    offsets = (points - gather(couples.position, near)[:, None]).astype(np.float32)
    points = unrotate(gather(couples.axes, near).astype(np.float32), offsets)
    if len(own := rows_where(several.take(near))):
        _hand_over_impulses(pairs, rows.take(own), gather(points, own), gather(present, own))
    put(pairs.points[:, : len(present)], rows, points)


def _hand_over_impulses(pairs: Pairs, rows: Array, points: Array, present: Array) -> None:
    """Give each old point's impulse to the nearest of the new `points`."""
    old, impulses = gather(pairs.points, rows), gather(pairs.impulses[:POINTS], rows)
    offsets = points[:, :, None] - old[:, None]
    distances = dot(offsets, offsets) + (~present * np.float32(UNUSED))[:, None]  # new, old
    nearest = (distances == distances.min(axis=0)).astype(np.float32)
    given = einsum("nom,om->nm", nearest, impulses / np.add.reduce(nearest))

    # That keeps the force. Tilt it across the points, by least squares, to keep its torque too.
    lost = einsum("ikm,km->im", old, impulses) - einsum("ikm,km->im", points, given)
    weight = present / np.add.reduce(present, dtype=np.float32)
    arms = (points - einsum("ikm,km->im", points, weight)[:, None]) * present
    tilt = einsum("ikm,im->km", arms, lost).astype(np.float64)
    regained = einsum("ikm,km->im", arms, tilt)
    given += tilt * (dot(regained, lost) / (dot(regained, regained) + TINY))
    put(pairs.impulses[:POINTS], rows, np.maximum(given, 0))


_SLOT_NUMBERS = np.arange(1, POINTS + 1, dtype=np.int8)[:, None]
