"""The blows that breakable bodies take, as apart from the loads that they bear."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..collision.narrow import Contacts
from ..dynamics.rows import Rows
from ..forces import Loads, kick
from ..journal import UNFINISHED
from ..maths import cross, gather, length, rows_where
from ..simulation import Simulation
from ..table import Table
from ..touches import touches_of
from ..values import Array


@dataclass
class Impacts(Table):
    """M pairs of bodies that were closing in when they pushed each other."""

    bodies: Array  # (2, M)
    point: Array  # (3, M) m
    impulse: Array  # (3, M) N s on the second, along the normal

    @classmethod
    def none(cls) -> Impacts:
        return cls(np.zeros((2, 0), np.int64), np.zeros((3, 0)), np.zeros((3, 0)))

    @classmethod
    def on(cls, watched: Array, simulation: Simulation, contacts: Contacts, rows: Rows) -> Impacts:
        """This tick's, on the bodies `watched`."""
        count = len(rows.gaps)
        closing = rows.speed[:count] < -UNFINISHED * simulation.settings.length_scale
        arriving = rows.gaps + rows.speed[:count] * simulation.tick_length < rows.slop
        pairs = rows.pair[(closing & arriving).any(axis=0)]
        if not len(pairs):
            return cls.none()
        wanted = np.isin(contacts.pair, pairs) & np.isin(contacts.bodies, watched).any(axis=0)
        if not wanted.any():
            return cls.none()
        touches = touches_of(contacts.take(rows_where(wanted)), rows, np.zeros(0, np.int64))
        return cls(touches.bodies(), touches.point, touches.normal * touches.impulse)

    def totals(self, count: int) -> Array:
        """(count,) N s, by the bodies' rows."""
        return np.bincount(self.bodies.ravel(), np.tile(length(self.impulse), 2), count)

    def take_back(self, share: Array, simulation: Simulation) -> None:
        """Undo that share, (M,), of each. Both its bodies get theirs back, so momentum is kept."""
        bodies, ends = simulation.bodies, self.bodies.ravel()
        impulse = np.hstack([self.impulse * share, self.impulse * -share])
        arm = np.tile(self.point, 2) - gather(bodies.center, ends)
        felt = rows_where(bodies.dynamic.take(ends) & (np.tile(share, 2) > 0))
        wrench = np.concatenate([impulse, cross(arm, impulse)])
        if total := Loads.total([Loads(ends.take(felt), gather(wrench, felt))]):
            kick(bodies, total.rows, total.wrench, simulation.settings)
            simulation.stir(total.rows)
