"""What a preview gives the overlay to draw."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...engine.values import Array, Vector
from ...exporter.scene import Scene


@dataclass(frozen=True, eq=False)
class RunView:
    """One moment of a simulation: metres, in the world, for N bodies, of which pieces are last."""

    scene: Scene  # its outlines are made once, for as long as this is the same object
    positions: Array  # (N, 3), of the bodies' origins
    rotations: Array  # (N, 4)
    asleep: Array  # (N,)
    velocities: Array | None = None  # (N, 3)
    contacts: tuple[Array, Array] | None = None  # points and normals, each (C, 3)
    always: Collection[str] = ()  # bodies to draw even with the overlay off
    grab: tuple[Vector, Vector] | None = None  # the point that is held, and where it is pulled to
    broken: Collection[str] = ()  # joints that hold no more
    blasts: Sequence[tuple[float, Vector, float]] = ()  # each one's age in s, centre and radius


@dataclass(frozen=True)
class Wants:
    """Which of a RunView's optional parts would be drawn."""

    contacts: bool = False
    velocities: bool = False
