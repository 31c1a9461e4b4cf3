"""A sound level: a floor of six plots, four of them with a set piece."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from random import Random

import numpy as np

from . import models
from .level import HABITS, Habit, Level
from .sets import SETS, Parts, Set

PLOT = 5.0  # m
WIDTH, DEPTH = 3 * PLOT, 2 * PLOT
PLOTS = [np.array([x, y, 0]) * PLOT for x, y in product((-1, 0, 1), (-0.5, 0.5))]
PIECES = 4
FLOORS = ("slab", "sheet", "tiles", "lapped tiles")


def sound_level(
    random: Random,
    wanted: Set | None = None,
    habits: Sequence[Habit] = HABITS,
    floors: Sequence[str] = FLOORS,
) -> tuple[Level, Parts]:
    """The level is left at the plot of `wanted`, whose parts and floor are returned."""
    level = Level(random, random.choice(habits))
    _lay_floor(level, random.choice(floors))
    if level.one_of(True, False):
        _wall_in(level)
    chosen = random.sample([each for each in SETS if each is not wanted], PIECES)
    if wanted:
        chosen[-1] = wanted
    for build, number in zip(chosen, random.sample(range(len(PLOTS)), PIECES), strict=True):
        level.plot = PLOTS[number]
        parts = build(level) | {"floor": level.floors[number % len(level.floors)]}
    if level.one_of(True, False):
        level.budgets = {"dynamic_bodies": 60, "visual_triangles": 10_000, "joints": 20}
    return level, parts


def _lay_floor(level: Level, kind: str) -> None:
    thickness = level.floor_thickness = 0 if kind == "sheet" else level.between(0.1, 1)
    if kind == "sheet":
        mesh = models.sheet(WIDTH, DEPTH, level.one_of(1, 8))
        level.floors = [level.fixed("Ground", mesh, (0, 0, 0))]
    elif kind == "slab":
        level.floors = [level.block("Ground", (WIDTH, DEPTH, thickness), (0, 0, -thickness))]
    else:
        side = PLOT + (level.between(0.01, 0.2) if kind == "lapped tiles" else 0)
        size, down = (side, side, thickness), (0, 0, thickness)
        level.floors = [level.block("Floor", size, plot - down) for plot in PLOTS]


def _wall_in(level: Level) -> None:
    """The walls cross at the corners, and reach into the floor."""
    for side in (-1, 1):
        level.block("Fence", (WIDTH + 1, 0.3, 1.5), (0, side * (DEPTH / 2 + 0.1), -0.3))
        level.block("Fence", (0.3, DEPTH + 1, 1.5), (side * (WIDTH / 2 + 0.1), 0, -0.3))
