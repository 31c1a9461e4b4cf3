"""All of a world's bodies at once, for the tools that draw it. Looking changes nothing."""

from __future__ import annotations

from collections.abc import Container

import numpy as np

from .events import Event
from .snapshots import Snapshot
from .touches import Touches
from .values import Array
from .world import World


def velocities(world: World) -> Array:
    """(N, 3) m/s, in the order of `world.bodies`."""
    return world._current().bodies.velocity.T[world._roster.rows()]


def states(world: World) -> tuple[Array, Array]:
    """Which bodies are dynamic and awake, and which are asleep: each (N,)."""
    bodies, rows = world._current().bodies, world._roster.rows()
    asleep = bodies.dynamic & ~bodies.awake & ~bodies.waiting
    return (bodies.dynamic & bodies.awake)[rows], asleep[rows]


def in_play(world: World) -> Array:
    """(N,): each body's `in_play`."""
    return world._current().bodies.in_play[world._roster.rows()]


def events(world: World, kinds: Container[str]) -> list[Event]:
    """Those of the last `step` that are of these `kinds`. This spares making all the others."""
    return [event for batch in world._report.batches if batch.kind in kinds for event in batch]


def contacts(world: World) -> tuple[Array, Array]:
    """A point and a normal, each (C, 3), for each pair that touches. Needs `report_contacts`."""
    ledger = world._current().journal.contacts
    touches = Touches.blank(np.zeros(0, np.int64)) if ledger is None else ledger.whole()
    return touches.point.T, touches.normal.T


def size_of(snapshot: Snapshot) -> int:
    """The bytes of the arrays that only this snapshot holds."""
    return snapshot._bytes


def broken_joints(world: World) -> set[str]:
    """The names of those that broke in the last `step`. This spares making all of its events."""
    batches = world._report.batches
    return {joint.name for batch in batches for joint in batch.joints if joint is not None}
