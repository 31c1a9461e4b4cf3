"""Which bodies are at the water. Their shapes are prepared only once they come near."""

from __future__ import annotations

import numpy as np

from ...bodies import Bodies
from ...collision.pieces import pieces_of
from ...maths import gather, length, rows_where
from ...simulation import Simulation
from ...values import Array
from .basins import Basins
from .floats import Floats, float_of
from .wetting import Wetted, wet


class Bathers:
    def __init__(self) -> None:
        self._radius: Array = np.zeros(0)  # (N,) m about the centre of mass; NaN: not yet known
        self._floats: dict[int, Floats] = {}  # by row
        self._batch: tuple[bytes, Floats] | None = None  # the last pairs' bodies, and their floats

    def forget(self, rows: Array) -> None:
        """Other bodies may take these rows."""
        self._radius[rows[rows < len(self._radius)]], self._batch = np.nan, None
        for row in rows.tolist():
            self._floats.pop(row, None)

    def near(self, simulation: Simulation, basins: Basins, rows: Array) -> Array:
        """(n, B): whether each of the bodies at `rows` is near each basin, and may meet it."""
        bodies, own, column = simulation.bodies, basins.body, rows[:, None]
        near = basins.near(gather(bodies.center, rows), self._radii(simulation, rows))
        near &= bodies.group.take(column) & bodies.mask.take(own) != 0
        near &= bodies.mask.take(column) & bodies.group.take(own) != 0
        near &= (column != own) & (bodies.piece_count.take(column) > 0)
        return near

    def wet(self, simulation: Simulation, basins: Basins, rows: Array) -> Wetted | None:
        """What the bodies at `rows`, which are in order, displace. None if that is nothing."""
        bodies = simulation.bodies
        index, basin = self.near(simulation, basins, rows).nonzero()
        if not len(index):
            return None
        body = rows.take(index)
        if self._batch is None or self._batch[0] != body.tobytes():
            floats = [self._float(bodies, row) for row in body.tolist()]
            self._batch = body.tobytes(), Floats.join(floats)
        wetted = wet(bodies, basins, body, basin, self._batch[1])
        if not (bears := wetted.volume > 0).all():
            wetted = wetted.take(rows_where(bears))
        return wetted if len(wetted) else None

    def _radii(self, simulation: Simulation, rows: Array) -> Array:
        bodies, pieces = simulation.bodies, simulation.pieces
        if more := len(bodies) - len(self._radius):
            self._radius = np.append(self._radius, np.full(more, np.nan))
        if len(new := rows[np.isnan(self._radius.take(rows))]):
            own = pieces_of(bodies, new)
            reach = length(gather(pieces.local_position, own)) + pieces.size.take(own)
            self._radius[new] = 0
            np.maximum.at(self._radius, pieces.body.take(own), reach)
        return self._radius.take(rows)

    def _float(self, bodies: Bodies, row: int) -> Floats:
        if row not in self._floats:
            body = bodies.handle[row].definition
            self._floats[row] = float_of(body.colliders, body.watertight)
        return self._floats[row]
