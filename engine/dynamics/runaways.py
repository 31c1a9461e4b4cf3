"""Limits that keep one wild body from spoiling the rest."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..collision.pieces import pieces_of
from ..definitions import WorldSettings
from ..maths import TINY, einsum, gather, length, rows_where
from ..values import Array, Vector

if TYPE_CHECKING:
    from ..bodies import Bodies
    from ..simulation import Simulation
    from .stepper import Outcome

# Several times a rifle bullet's speed (m/s) and a turbine's spin (rad/s). A larger `length_scale`
# raises the first.
TOP_SPEED = 1e4
TOP_SPIN = 1e4


def top_speed(settings: WorldSettings) -> float:
    return TOP_SPEED * max(1.0, settings.length_scale)


def check_motion(velocity: Vector, spin: Vector, settings: WorldSettings) -> None:
    slack = 1 + 1e-9  # a capped velocity that was read back must pass
    if math.hypot(*velocity) > top_speed(settings) * slack:
        raise ValueError(f"velocity must be at most {top_speed(settings):g} m/s, not {velocity}")
    if math.hypot(*spin) > TOP_SPIN * slack:
        raise ValueError(f"angular_velocity must be at most {TOP_SPIN:g} rad/s, not {spin}")


def capped(motion: Array, settings: WorldSettings) -> Array:
    """Velocities and spins, (6, n), each shortened to its limit."""
    parts = (motion[:3], top_speed(settings)), (motion[3:], TOP_SPIN)
    return np.concatenate([v * np.minimum(top / (length(v) + TINY), 1) for v, top in parts])


def restrain(simulation: Simulation, outcome: Outcome) -> Array | None:
    """Bring a tick's outcome within the limits. Returns the body that must go, if there is one."""
    motion, step, tick = outcome.motion, outcome.step, simulation.tick_length
    safe = min(TOP_SPEED, TOP_SPIN) / 2  # for each component
    if np.abs(motion).max() < safe and np.abs(step).max() < safe * tick:
        return None
    spoilt = rows_where(~np.isfinite(motion + step).all(axis=0))
    lost = _undo(simulation, outcome, spoilt) if len(spoilt) else None
    motion[:] = capped(motion, simulation.settings)
    step[:] = capped(step / tick, simulation.settings) * tick
    return lost


def _undo(simulation: Simulation, outcome: Outcome, slots: Array) -> Array:
    """Have the movers in `slots` sit this tick out, and return the one that is to blame.

    Within a sweep, what is not a number spreads to all that touch the same ground. It began with
    the body whose numbers are the least ordinary, as only those can overflow.
    """
    bodies, rows = simulation.bodies, simulation.awake.take(slots)
    before = bodies.motion(rows)
    outcome.motion[:, slots] = np.where(np.isfinite(before), before, 0)
    outcome.step[:, slots] = 0
    bodies.heft[rows] = 1
    simulation.broad.forget(pieces_of(bodies, rows), simulation.active)
    simulation.joints.forget_impulses()
    return rows.take([_strangeness(bodies, rows, before).argmax()])


def _strangeness(bodies: Bodies, rows: Array, motion: Array) -> Array:
    """(n,): the greatest factor by which mass, inertia or speed is off from one."""
    moments = einsum("iin->in", gather(bodies.inertia, rows))
    sizes = np.concatenate([moments, bodies.mass.take(rows)[None]])
    return np.concatenate([sizes, 1 / sizes, motion * motion]).max(axis=0)
