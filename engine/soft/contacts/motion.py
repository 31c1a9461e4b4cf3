"""How bodies move what touches them. A *step*, (6, M), is a shift and a turn about the centre."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...collision.forms import KINDS, Kind
from ...maths import cross, dot, gather, length
from ...values import Array

if TYPE_CHECKING:
    from ...simulation import Simulation

_REVOLVED = np.isin(KINDS, [Kind.CYLINDER, Kind.CONE, Kind.CAPSULE])


def step_of(simulation: Simulation, body: Array) -> Array:
    """That of each body in this tick, if nothing hinders it."""
    bodies = simulation.bodies
    motion = bodies.motion(body)
    return np.asarray(motion * simulation.tick_length)


def stride_of(simulation: Simulation, body: Array) -> Array:
    """(M,) m: how far any part of each body goes in that step, at most."""
    step = step_of(simulation, body)
    turn = np.minimum(length(step[3:]), 2)  # a half turn's chord
    return np.asarray(length(step[:3]) + turn * simulation.bodies.reach.take(body))


def carried(simulation: Simulation, body: Array, point: Array, step: Array) -> Array:
    """(3, M) m: how far each `point` of a `body` goes."""
    return np.asarray(step[:3] + cross(step[3:], point - gather(simulation.bodies.center, body)))


def drift(simulation: Simulation, piece: Array, point: Array, step: Array) -> Array:
    """(3, M) m: how far each piece's outline goes at `point`. A wheel's stays, however it spins."""
    pieces, turn = simulation.pieces, step[3:]
    center, axis = gather(pieces.position, piece), gather(pieces.axes[:, 2], piece)
    revolved = _REVOLVED.take(simulation.geometry.shapes.kind.take(pieces.shape.take(piece)))
    turn = (turn - axis * (dot(axis, turn) * revolved)) * ~pieces.spherical.take(piece)
    return carried(simulation, pieces.body.take(piece), center, step) + cross(turn, point - center)
