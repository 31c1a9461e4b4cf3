"""Moves characters as far as they can go, and never into anything.

A sweep is conservative advancement (collision/advancement.py) that does not end at the first touch:
there the motion is bent along what is touched, and what is left of it goes on.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...bodies import Bodies
from ...maths import length, pick, unit
from ...values import Array
from .footing import walkable
from .planes import Planes, allowed, closes
from .surroundings import Surroundings
from .walkers import Walkers

# Open ground takes one round, a wall two and a corner three. A graze takes a few more.
MOST_ROUNDS = 8

# One that comes nearer than this many skins is put back to one. Between the two nothing corrects
# it, so it neither trembles nor creeps down a slope.
TOO_NEAR = 0.5

# The solver lets dynamic bodies come to rest right against a character. It gives them this many
# skins of leeway, or what leans on it would shove it along.
LEANING = 2.0

# A motion along a wall is lengthened by this factor at most: one over the sine of 5°. Nearer to
# head-on than that, there is no side to prefer.
MOST_STRETCH = 11.5

# Given what is touched: the whole motion as that bends it, (3, n) m.
Course = Callable[[Planes], Array]


def sweep(walkers: Walkers, around: Surroundings, course: Course) -> None:
    left: Array = np.ones(len(walkers))
    for _ in range(MOST_ROUNDS):
        motion = course(around.touching()) * left
        if not motion.any():
            return
        share = around.free_share(motion)
        walkers.position = walkers.position + motion * share
        left = left * (1 - share) * (share > 0)
        if not left.any():
            return


def go_straight(walkers: Walkers, around: Surroundings, motion: Array) -> None:
    """Up to the first thing in the way."""
    sweep(walkers, around, lambda planes: motion * ~closes(planes.normal, motion).any(axis=0))


def slide(walkers: Walkers, around: Surroundings, motion: Array) -> None:
    """Along whatever is in the way."""
    sweep(walkers, around, lambda planes: allowed(planes.normal, motion))


def fall(walkers: Walkers, around: Surroundings, motion: Array) -> None:
    """Up or down: along what is steep or overhangs, and no farther than the ground."""

    def course(planes: Planes) -> Array:
        landed = (walkable(walkers, planes) & closes(planes.normal, motion)).any(axis=0)
        return allowed(planes.normal, motion * ~landed)

    sweep(walkers, around, course)


def get_clear(walkers: Walkers, around: Surroundings, bodies: Bodies) -> None:
    """Leave what has come too near, by a radius at most.

    This is a move like any other, so what presses a character against a wall passes through the
    character, and never the character through the wall.
    """
    left, skin = walkers.radius, walkers.skin
    for _ in range(MOST_ROUNDS):
        planes = around.touching()
        gaps = planes.gap + LEANING * skin * bodies.dynamic.take(planes.body)
        if not (pressed := (gaps.min(axis=0) < TOO_NEAR * skin) & (left > 0)).any():
            return
        worst = gaps.argmin(axis=0)
        depth = np.where(pressed, skin - pick(gaps, worst), 0)
        way = allowed(planes.normal, pick(planes.normal, worst))
        gain = length(way)  # of gap, for each metre that it goes
        trapped = gain < 1 / MOST_STRETCH
        buried = trapped & (depth > 2 * skin) & bodies.static.take(pick(planes.body, worst))
        distance = np.minimum(depth / np.where(trapped, 1, gain), left)
        motion = np.where(trapped, walkers.up * buried, unit(way)) * distance
        motion *= around.free_share(motion)
        if not motion.any():
            return
        walkers.position, left = walkers.position + motion, left - length(motion)
