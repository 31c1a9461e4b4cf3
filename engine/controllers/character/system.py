"""All of a world's characters: which of them have something to do, and what their bodies show.

They move after the solver has moved everything else, so each sees the world as the tick leaves it.
To the solver they are kinematic bodies, which triggers see and dynamic bodies bounce off.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...collision.pieces import pieces_of
from ...forces import Loads
from ...maths import (
    compose,
    cross,
    dot,
    gather,
    length,
    matrix_of,
    quaternion_of,
    rotate,
    rows_where,
    unit,
)
from ...systems import System
from ...table import put
from ...turns import turn_of
from ...values import Array
from .riding import platforms_under, ride
from .sightings import Sightings
from .stride import Stride
from .walkers import NOBODY, Walkers

if TYPE_CHECKING:
    from ...queries import Queries
    from ...simulation import Simulation
    from .handle import CharacterHandle

# The solver sees a character rise from a dynamic platform this fast (m/s). Its weight comes as a
# force, and an immovable body on top would also keep the platform from ever swinging back.
TIPTOE = 1.0

STILL = 1e-9  # m and rad: a smaller move is rounding


class Characters(System["CharacterHandle"]):
    order = 40
    walkers: Walkers

    def __init__(self) -> None:
        super().__init__()
        self._loads: Loads | None = None  # for the next tick
        self._known: Sightings | None = None
        self._piece_count = 0

    def append(self, newcomers: Sequence[CharacterHandle], simulation: Simulation) -> None:
        body = np.array([handle.body._row for handle in newcomers], np.int64)
        masses = np.array([handle.body.definition.mass for handle in newcomers])
        new = Walkers.build([handle.definition for handle in newcomers], body, masses, simulation)
        self.walkers = Walkers.join([self.walkers, new]) if self.handles else new

    def keep(self, rows: Array, simulation: Simulation) -> None:
        leaving = np.delete(self.walkers.body, rows)
        simulation.bodies.velocity[:, leaving] = simulation.bodies.spin[:, leaving] = 0
        self.walkers = self.walkers.take(rows)

    def part(self, bodies: Array, simulation: Simulation) -> Array:
        walkers = self.walkers
        walkers.platform[np.isin(walkers.platform, bodies)] = NOBODY
        walkers.busy[:] = True
        self._known = None  # their rows may be given to others
        if (loads := self._loads) is not None:
            kept = ~np.isin(loads.rows, bodies)
            self._loads = Loads(loads.rows[kept], loads.wrench[:, kept])  # not passive, for a tick
        return np.isin(walkers.body, bodies)

    def before(self, simulation: Simulation, queries: Queries) -> Loads | None:
        """Take in what the program did to the bodies, and show the solver how they move."""
        walkers, bodies = self.walkers, simulation.bodies
        position = gather(simulation.pieces.position, bodies.first_piece.take(walkers.body))
        velocity = gather(bodies.velocity, walkers.body)
        if (placed := length(position - walkers.position) > STILL).any():
            walkers.position = np.where(placed, position, walkers.position)
            walkers.drift *= ~placed
            rows = rows_where(placed)
            walkers.platform[rows] = platforms_under(simulation, walkers.take(rows))
        if (thrown := (velocity != walkers.reported).any(axis=0)).any():
            walkers.velocity = np.where(thrown, velocity - walkers.drift, walkers.velocity)
        walkers.busy |= placed | thrown
        bodies.spin[:, walkers.body] = 0
        if walkers.busy.any():
            put(bodies.velocity, walkers.body, self._harmless_velocity(simulation))
        return self._loads

    def after(self, simulation: Simulation, queries: Queries) -> None:
        self._loads = None
        rows = rows_where(self._active(simulation))
        if not len(rows):
            return
        walkers = self.walkers.take(rows)
        start = walkers.position
        turn = ride(simulation, walkers)
        if len(walkers) > 1:  # they must find each other there, and not where the solver guessed
            _place(simulation, walkers, gather(simulation.bodies.rotation, walkers.body))
        stride = Stride(simulation, walkers, self._known)
        self._loads, self._known = stride.take(), stride.sightings()
        turn = turn + _turn_to_target(simulation, walkers)
        _show(simulation, walkers, start, turn)

        eager = walkers.velocity.any(axis=0) | walkers.target.any(axis=0) | (walkers.jump_wish > 0)
        falls = (walkers.platform == NOBODY) & (walkers.gravity > 0)
        walkers.busy = eager | falls | walkers.reported.any(axis=0) | (turn != 0)
        self.walkers.put(rows, walkers)

    def _harmless_velocity(self, simulation: Simulation) -> Array:
        """(3, n) m/s: the last tick's, but near a dynamic body no more than its platform's."""
        walkers = self.walkers
        afloat = simulation.bodies.dynamic.take(walkers.platform) & (walkers.platform != NOBODY)
        sinking = np.maximum(-walkers.height(walkers.drift), 0)
        lift = TIPTOE * simulation.settings.length_scale + sinking
        carried = walkers.drift + walkers.up * (lift * afloat)
        # One that shows the least motion would keep awake all that it touches.
        settings = simulation.settings
        moves = length(walkers.reported) > settings.sleep_speed * settings.length_scale
        return np.where(walkers.crowded, carried, walkers.reported) * (walkers.busy & moves)

    def _active(self, simulation: Simulation) -> Array:
        """(n,): those that are busy, and those that something has moved near or under."""
        walkers, pieces, stepped = self.walkers, simulation.pieces, simulation.last_step[0]
        grown, self._piece_count = len(pieces) != self._piece_count, len(pieces)
        if grown or walkers.busy.all() or not len(stepped):
            return walkers.busy | grown
        idle = rows_where(~walkers.busy)
        near = pieces_of(simulation.bodies, stepped)[:, None]
        offset = gather(pieces.position, near) - gather(walkers.position, idle)[:, None]
        extent = (walkers.half_height + 2 * walkers.radius).take(idle)
        close = length(offset) < pieces.size.take(near) + extent
        close &= pieces.body.take(near) != walkers.body.take(idle)
        close |= pieces.body.take(near) == walkers.platform.take(idle)
        active = walkers.busy.copy()
        active[idle] = close.any(axis=0)
        return active


def _turn_to_target(simulation: Simulation, walkers: Walkers) -> Array:
    """(n,) rad about up: this tick's share of the turn that would face each the way it wants."""
    front = rotate(gather(simulation.bodies.axes, walkers.body), walkers.forward)
    front, way = unit(walkers.level(front)), unit(walkers.level(walkers.target))
    # The quaternion from one to the other is (sine, 1 + cosine), which vanishes at half a turn.
    sine, cosine = walkers.height(cross(front, way)), dot(front, way)
    sine = np.where((cosine < 0) & (np.abs(sine) < 1e-6), 1e-6, sine)
    angle = turn_of(unit(np.array([sine, 0 * sine, 0 * sine, 1 + cosine])))[0]
    most = walkers.turn_rate * simulation.tick_length
    return np.minimum(np.maximum(angle, -most), most) * (np.abs(angle) > STILL)


def _place(simulation: Simulation, walkers: Walkers, rotation: Array) -> None:
    """Put the bodies where their colliders are to be."""
    bodies, pieces, rows = simulation.bodies, simulation.pieces, walkers.body
    piece, axes = bodies.first_piece.take(rows), matrix_of(rotation)
    put(bodies.center, rows, walkers.position - rotate(axes, gather(pieces.local_position, piece)))
    put(bodies.rotation, rows, rotation)
    put(bodies.axes, rows, axes)
    pieces.follow(bodies, piece)
    simulation.moved[piece] = True


def _show(simulation: Simulation, walkers: Walkers, start: Array, turn: Array) -> None:
    """Give the bodies the characters' poses and motion, in place of the solver's."""
    bodies, rows, rate = simulation.bodies, walkers.body, 1 / simulation.tick_length
    shift, spin = walkers.position - start, walkers.up * turn
    rotation = gather(bodies.rotation, rows)
    if turn.any():
        rotation = np.where(turn != 0, unit(compose(quaternion_of(spin), rotation)), rotation)
    _place(simulation, walkers, rotation)
    moved = (length(shift) > STILL) | (turn != 0)
    walkers.reported = shift * (rate * moved)
    put(bodies.velocity, rows, walkers.reported)
    put(bodies.spin, rows, spin * rate)
    if (moved > bodies.awake.take(rows)).any():
        simulation.stir(rows[moved])

    stepped, step = simulation.last_step
    others = rows_where((stepped != rows[:, None]).all(axis=0))
    simulation.last_step = (
        np.concatenate([stepped.take(others), rows[moved]]),
        np.hstack([gather(step, others), np.vstack([shift, spin])[:, moved]]),
    )
