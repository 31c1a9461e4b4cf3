"""The parts of all joints, as rows of one form.

A row acts on one coordinate. It wants the speed

    clip(haste x (goal - value), slowest, fastest)

and gets it, unless that takes a force outside `least` to `most`. A lock wants no speed and has any
force. A limit lets its gap close and no more, and only pushes. A motor has a speed and a bound.
A spring is a row that yields (see `solver.py`).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import inf
from typing import NamedTuple

import numpy as np

from ..table import Table, columns_of
from ..values import Array
from .frames import Frames
from .layout import Layout
from .parts import FREE, Freedom, Limit, Motor


class Part(IntEnum):
    LOCK = 0
    LOWER = 1
    UPPER = 2
    MOTOR = 3
    SPRING = 4
    GUIDE = 5  # has no force: it only lets the projection carry a body around a track's corner


class Terms(NamedTuple):
    """The numbers of one row."""

    goal: float = 0.0
    slowest: float = 0.0
    fastest: float = 0.0
    least: float = -inf
    most: float = inf
    stiffness: float = 0.0
    damping: float = 0.0

    @classmethod
    def of(cls, motor: Motor) -> Terms:
        speed, force = motor.speed, motor.max_force
        if motor.target is None:
            return cls(0.0, speed, speed, -force, force)
        return cls(motor.target, -abs(speed), abs(speed), -force, force)


@dataclass
class JointRows(Table):
    """R rows, in the order of their joints."""

    joint: Array  # (R,)
    coordinate: Array  # (R,) 0 to 5
    part: Array  # (R,) `Part`
    terms: Array  # (7, R) `Terms`
    force: Array  # (R,) N or N m, in the last sub-step
    held: Array  # (R,) bool: it got its speed then, and was not at a bound of force

    @classmethod
    def build(cls, layouts: Sequence[Layout], frames: Frames, start: Array) -> JointRows:
        """`start`, (6, J), holds the coordinates at which the joints begin."""
        found = []
        for joint, (layout, values) in enumerate(zip(layouts, start.T.tolist(), strict=True)):
            for coordinate, freedom in enumerate(layout.linear + layout.angular):
                limit = freedom.limit
                if coordinate == 0:
                    limit = _first_limit(freedom, frames, joint, values[0])
                parts = _parts(freedom, limit, values[coordinate])
                found += [(joint, coordinate, *part) for part in parts]
            if frames.track[0, joint] >= 0:
                found.append((joint, 0, Part.GUIDE, Terms(least=0.0, most=0.0)))
        joints, coordinates, kinds = columns_of([row[:3] for row in found], 3, dtype=np.int64)
        terms = columns_of([row[3] for row in found], len(Terms._fields))
        held = (kinds == Part.LOCK) | (kinds == Part.SPRING)
        return cls(joints, coordinates, kinds, terms, np.zeros(len(found)), held)


def _first_limit(freedom: Freedom, frames: Frames, joint: int, start: float) -> Limit | None:
    """Coordinate 0 is also limited by the length of a rod, and the ends of an open track."""
    if frames.distance[joint] and freedom == FREE:
        return start, start
    if frames.track[0, joint] < 0 or frames.closed[joint]:
        return freedom.limit
    lower, upper = np.clip(freedom.limit or (0, inf), 0, frames.length[joint]).tolist()
    return lower, upper


def _parts(freedom: Freedom, limit: Limit | None, start: float) -> Iterator[tuple[Part, Terms]]:
    if limit and limit[0] == limit[1]:
        yield Part.LOCK, Terms(limit[0])
    elif limit:  # one that is overstepped asks for no speed: the projection mends it
        yield Part.LOWER, Terms(limit[0], slowest=-inf, least=0.0)
        yield Part.UPPER, Terms(limit[1], fastest=inf, most=0.0)
    if freedom.motor:
        yield Part.MOTOR, Terms.of(freedom.motor)
    if (spring := freedom.spring) and (spring.stiffness or spring.damping):
        rest = start if spring.rest is None else spring.rest
        yield Part.SPRING, Terms(rest, -inf, inf, -inf, inf, spring.stiffness, spring.damping)
