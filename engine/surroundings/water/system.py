"""All of a world's waters: which bodies are in them, and how those sleep and wake."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...bodies import Bodies
from ...controllers.base import up_of
from ...forces import Loads
from ...maths import gather, length, rotate, rows_where
from ...queries import Queries
from ...simulation import Simulation
from ...systems import System
from ...table import put
from ...values import Array, Vector
from .basins import Basins, Wetness
from .bathers import Bathers
from .pressure import Borne, Pressure

if TYPE_CHECKING:
    from .definition import Water
    from .handle import WaterHandle

WHIRL = 0.15  # rad in a tick: see `_turn_at_once`

_NO_ROWS = np.zeros(0, np.int64)


class Waters(System["WaterHandle"]):
    order = 50

    def __init__(self) -> None:
        super().__init__()
        self.waters: list[Water] = []  # as they are now: a current can be changed
        self.changed = 0  # the tick at which any last came, went, moved or changed its current
        self._bodies: list[int] = []
        self._basins: Basins  # `append` makes these three
        self._pressure: Pressure
        self._up: Array  # (3, 1)
        self._pose: Array = np.zeros(0)  # (7, B): where the basins last were

        self._bathers = Bathers()
        self._borne: Borne | None = None  # during a tick
        self._whirling: Array = np.zeros(0, bool)  # which of those
        # (k,) bodies, and (6, k) what all but water and gravity did to them in the last tick.
        self._disturbed: tuple[Array, Array] = _NO_ROWS, np.zeros((6, 0))
        # Those that sleep afloat. One may be hit and woken in the middle of a tick, too late for
        # loads, and must not drop. So the water's part of their acceleration is left standing.
        self._moored: Array = _NO_ROWS

    def at(self, simulation: Simulation, points: Array, margin: float = 0.0) -> Wetness:
        """The water at `points`, (3, N). Those up to `margin` above it get a negative depth."""
        self._follow(simulation)
        return self._basins.at(simulation.bodies, points, margin)

    def depth_in(self, simulation: Simulation, row: int, point: Array) -> float:
        """Of `point`, (3, 1), in one water alone; -inf if it is outside."""
        self._follow(simulation)
        own = rows_where(self._basins.water == row)
        depths = self._basins.under_surface(own, point.repeat(len(own), axis=1), margin=0)
        return float(depths.max())

    def displaced(self, simulation: Simulation, row: int) -> Array:
        """(n,) m³ that the body at `row` displaces of each water."""
        self._follow(simulation)
        wetted = self._bathers.wet(simulation, self._basins, np.array([row], np.int64))
        if wetted is None:
            return np.zeros(len(self.waters))
        return np.bincount(self._basins.water.take(wetted.basin), wetted.volume, len(self.waters))

    def set_current(self, row: int, current: Vector, simulation: Simulation) -> None:
        if current != self.waters[row].current:
            self.waters[row] = replace(self.waters[row], current=current)
            own = self._basins.water == row
            self._basins.local_current[:, own] = np.array(current)[:, None]
            self._basins.follow(simulation.bodies, self._up)
            self._stir(simulation, own)

    def append(self, newcomers: Sequence[WaterHandle], simulation: Simulation) -> None:
        gravity = np.array(simulation.settings.gravity)[:, None]
        self._up = up_of(simulation.settings)[:, None]
        self._pressure = Pressure(gravity, self._up, simulation.tick_length)
        known = len(self.waters)
        self.waters += [each.definition for each in newcomers]
        self._bodies += [each.body._row for each in newcomers]
        self._rebuild(simulation)
        if simulation.ticks:  # what starts asleep stays so
            self._stir(simulation, self._basins.water >= known)

    def keep(self, rows: Array, simulation: Simulation) -> None:
        self._stir(simulation, ~np.isin(self._basins.water, rows))
        self._cast_off(simulation.bodies, simulation.bodies.awake.take(self._moored))
        self.waters = [self.waters[row] for row in rows.tolist()]
        self._bodies = [self._bodies[row] for row in rows.tolist()]
        if self.waters:
            self._rebuild(simulation)
        else:
            self._cast_off(simulation.bodies, np.ones(len(self._moored), bool))

    def part(self, bodies: Array, simulation: Simulation) -> Array:
        self._cast_off(simulation.bodies, np.isin(self._moored, bodies))
        self._bathers.forget(bodies)
        rows, others = self._disturbed
        self._disturbed = rows, others * ~np.isin(rows, bodies)
        return np.isin(self._bodies, bodies)

    def before(self, simulation: Simulation, queries: Queries) -> Loads | None:
        bodies = simulation.bodies
        self._follow(simulation)
        if not len(awake := simulation.awake):
            return None
        self._cast_off(bodies, bodies.awake.take(self._moored))
        wetted = self._bathers.wet(simulation, self._basins, awake[bodies.dynamic.take(awake)])
        if wetted is None:
            return None
        disturbance = np.zeros((6, len(bodies)))
        put(disturbance, *self._disturbed)
        borne = self._borne = self._pressure.bear(bodies, self._basins, wetted, disturbance)
        self._whirling = _turn_at_once(bodies, borne, simulation.tick_length)
        return Loads(borne.rows, borne.wrench, passive=True)

    def after(self, simulation: Simulation, queries: Queries) -> None:
        bodies, borne, self._borne = simulation.bodies, self._borne, None
        self._disturbed = _NO_ROWS, np.zeros((6, 0))
        if borne is None:
            return
        rows, awake = borne.rows, bodies.awake.take(borne.rows)
        gained = (bodies.motion(rows) - borne.motion) / simulation.tick_length
        others = (gained - borne.acceleration - borne.fall) * gather(bodies.free, rows)
        others[3:] *= ~self._whirling
        self._disturbed = rows, rotate(borne.inertia, others) * awake
        if len(stopped := rows_where(bodies.dynamic.take(rows) > awake)):
            bodies.acceleration[:, rows.take(stopped)] = gather(borne.acceleration, stopped)
            self._moored = np.append(self._moored, rows.take(stopped))

    def _cast_off(self, bodies: Bodies, which: Array) -> None:
        if which.any():
            bodies.acceleration[:, self._moored[which]] = 0
            self._moored = self._moored[~which]

    def _rebuild(self, simulation: Simulation) -> None:
        bodies = simulation.bodies
        colliders = [bodies.handle[row].definition.colliders for row in self._bodies]
        self._basins = Basins.of(list(zip(self.waters, self._bodies, colliders, strict=True)))
        self._basins.follow(bodies, self._up)
        self._pose = self._pose_now(bodies)

    def _pose_now(self, bodies: Bodies) -> Array:
        rows = self._basins.body
        return np.concatenate([gather(bodies.center, rows), gather(bodies.rotation, rows)])

    def _follow(self, simulation: Simulation) -> None:
        """Water that has moved wakes what it held, and what it has reached."""
        pose = self._pose_now(simulation.bodies)
        if (moved := (pose != self._pose).any(axis=0)).any():
            self._stir(simulation, moved)
            self._basins.follow(simulation.bodies, self._up)
            self._stir(simulation, moved)
            self._pose = pose

    def _stir(self, simulation: Simulation, basins: Array) -> None:
        """Wake the bodies at the basins that are marked, but for those that are far away."""
        bodies, self.changed = simulation.bodies, simulation.ticks
        rows = rows_where(bodies.dynamic > bodies.waiting)
        near = self._bathers.near(simulation, self._basins, rows)
        simulation.stir(rows[(near & basins).any(axis=1)])


def _turn_at_once(bodies: Bodies, borne: Borne, tick: float) -> Array:
    """Give those that whirl their torque as a kick, in place of a load. Returns which they are.

    A load comes after the tick's gyroscopic torque. That can turn a fast spin so far that the drag
    which was meant to brake it drives it on.
    """
    spin = borne.motion[3:] + borne.acceleration[3:] * tick
    whirling: Array = np.maximum(length(spin), length(borne.motion[3:])) * tick > WHIRL
    if whirling.any():
        put(bodies.spin, borne.rows[whirling], spin[:, whirling])
        borne.wrench[3:, whirling] = 0
    return whirling
