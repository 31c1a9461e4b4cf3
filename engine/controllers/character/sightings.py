"""What characters last measured. A tick starts where the last ended, so this spares it a search."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...collision.pairs import places_in
from ...maths import gather, rows_where
from ...table import Table
from ...values import Array


@dataclass
class Sightings(Table):
    """M obstacles, each as one character saw it."""

    key: Array  # (M,): see `keys_of`
    stamp: Array  # (4, M) m: the character's position and the piece's odometer
    gap: Array  # (M,) m
    normal: Array  # (3, M)
    point: Array  # (3, M) m

    def recall(self, key: Array, stamp: Array) -> tuple[Array, Sightings]:
        """The rows of those that are known, with neither side moved since; and what is known."""
        order = self.key.argsort(kind="stable")
        places = places_in(self.key.take(order), key)
        rows = rows_where(places >= 0)
        places = order.take(places.take(rows))
        same = (gather(self.stamp, places) == gather(stamp, rows)).all(axis=0)
        return rows[same], self.take(places[same])


def keys_of(character: Array, piece: Array, triangle: Array) -> Array:
    """From the row of each character's body, in as many bits as the broad phase has for pairs."""
    character, piece = character.astype(np.int64, copy=False), piece.astype(np.int64, copy=False)
    return np.asarray((character << 43) | (piece << 23) | triangle)
