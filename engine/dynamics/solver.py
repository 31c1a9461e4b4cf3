"""One tick of contact dynamics: sub-steps, then bounces, then a push out of overlap.

Many short steps of one sweep beat one step of many sweeps (Macklin et al., "Small Steps in Physics
Simulation", 2019). Each sub-step starts from the impulses of the last, so a resting stack carries
its load from the start, and the sweep only corrects what changed.

Overlap is never turned into speed. It is pushed out by a separate solve whose result moves the
bodies and is then forgotten, so it adds no energy, and a stack does not sag under its load.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import constants
from ..values import Array
from .rows import Rows
from .sweep import Sweeper


@dataclass
class Response:
    """What the contacts did in a tick, beyond free flight: (6, slots), in scaled units."""

    velocities: Array
    steps: Array  # shifts and turns


def solve(rows: Rows, slot_count: int, tick: float, substeps: int) -> Response:
    sweeper, count = Sweeper(rows), len(rows.gaps)
    h, rate = np.float32(tick / substeps), np.float32(substeps / tick)
    velocities, travelled = np.zeros((2, 6, slot_count), np.float32)
    speed, gain, gaps = rows.speed.copy(), rows.acceleration * h, rows.gaps.copy()
    carried = _effect(rows, slot_count)
    for _ in range(substeps):
        speed += gain
        velocities += carried
        error = speed.copy()
        error[:count] += np.maximum(gaps, 0) * rate  # an open gap may be closed, and no more
        carried -= velocities
        sweeper.sweep(velocities, rows.impulses, error, constants.SWEEPS)
        carried += velocities
        travelled += velocities
        own = velocities.take(rows.index, mode="wrap")
        gaps += (speed[:count] + np.einsum("rcm,cm->rm", rows.jacobian[:count], own)) * h

    if rows.restitution.any():
        _bounce(rows, sweeper, velocities, speed, gaps, tick)
    return Response(velocities, travelled * h + _push(rows, sweeper, gaps, slot_count, tick))


def _effect(rows: Rows, slot_count: int) -> Array:
    """(6, slots): the change of velocity that the rows' impulses make."""
    changes = np.einsum("rcm,rm->cm", rows.jacobian, rows.impulses)
    total = np.bincount(rows.index.ravel(), changes.ravel(), 6 * slot_count)
    return total.astype(np.float32).reshape(6, slot_count)


def _bounce(
    rows: Rows, sweeper: Sweeper, velocities: Array, speed: Array, gaps: Array, tick: float
) -> None:
    """The sub-steps stopped each hit at the surface. Send those that bounce back from there."""
    count = len(gaps)
    start, falling = rows.speed[:count], rows.acceleration[:count]
    # The speed at the surface: v² = v0² + 2 a s.
    squared = start * start - 2 * falling * np.maximum(rows.gaps, 0)
    reached = (gaps < rows.slop) & (speed[:count] * np.float32(tick) < -rows.gaps)
    hit = reached & (start < 0) & (squared > constants.BOUNCE_SPEED**2) & (rows.restitution > 0)
    if not hit.any():
        return
    rebound = rows.restitution * np.sqrt(np.maximum(squared, 0))
    error = speed.copy()
    error[:count] += np.where(hit, -rebound, np.maximum(gaps, 0) / np.float32(tick))
    sweeper.sweep(velocities, rows.impulses.copy(), error, constants.BOUNCE_SWEEPS)
    rows.impulses *= ~hit.any(axis=0)  # they are parting, and carry nothing on


def _push(rows: Rows, sweeper: Sweeper, gaps: Array, slot_count: int, tick: float) -> Array:
    """(6, slots): shifts and turns that take a share out of every overlap."""
    steps = np.zeros((6, slot_count), np.float32)
    room = gaps + rows.slop
    if room.min() < 0:
        error = np.zeros_like(rows.speed)
        wanted = np.maximum(room * constants.PUSH_SHARE, -constants.PUSH_SPEED * tick)
        error[: len(gaps)] = np.maximum(room, wanted)
        sweeper.sweep(steps, np.zeros_like(error), error, constants.PUSH_SWEEPS)
    return steps
