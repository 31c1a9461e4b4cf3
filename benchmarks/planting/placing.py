"""Slips in placing and shaping things."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from . import models, sets
from .fault import RIGID, Kind
from .level import Level, turn
from .sets import Parts
from .sound import PLOT

inside = Kind("Starts inside another", "starts-inside buried")
buried = Kind("Buried", "buried")
astray = Kind("Collider far from its mesh", "collider-far-from-mesh")
crack = Kind("Crack in the floor", "floor-crack")


@inside(sets.yard)
def pushed_into_wall(level: Level, parts: Parts) -> list[str]:
    crate = parts["crate"]
    level.move(crate, (0, 0.05 + level.size(crate)[1] * level.between(0.1, 0.4), 0))
    return [crate]


@inside(sets.yard)
def pushed_into_neighbor(level: Level, parts: Parts) -> list[str]:
    crate = parts["next"]
    level.move(crate, (0.02 + level.size(crate)[0] * level.between(0.15, 0.7), 0, 0))
    return [crate, parts["crate"]]


@inside(sets.brickwork)
def duplicated_in_place(level: Level, parts: Parts) -> list[str]:
    level.objects["Brick.100"] = replace(level.objects[parts["brick"]], name="Brick.100")
    return [parts["brick"], "Brick.100"]


@inside(sets.brickwork)
def enlarged_among_others(level: Level, parts: Parts) -> list[str]:
    level.scale(parts["brick"], level.between(1.3, 1.8))
    return [parts["brick"]]


@inside(sets.yard)
def origin_snapped_to_floor(level: Level, parts: Parts) -> list[str]:
    barrel = parts["barrel"]
    level.move(barrel, (0, 0, -level.position(barrel)[2]))
    return [barrel]


@inside(sets.dinner)
def sunk_in_table(level: Level, parts: Parts) -> list[str]:
    level.move(parts["can"], (0, 0, -level.between(0.03, 0.08)))
    return [parts["can"]]


@buried(sets.yard)
def hidden_in_pillar(level: Level, parts: Parts) -> list[str]:
    barrel = parts["barrel"]
    level.move(barrel, level.position(parts["pillar"]) - level.position(barrel))
    return [barrel]


@buried(sets.yard, also="falls-out")
def under_floor(level: Level, parts: Parts) -> list[str]:
    level.move(parts["barrel"], (0, 0, -level.between(1.2, 4)))
    return [parts["barrel"]]


@astray(sets.monument)
def collider_left_behind(level: Level, parts: Parts) -> list[str]:
    level.move(parts["statue"], (level.one_of(-1, 1) * level.between(0.3, 1.8), 0, 0))
    return [parts["statue"], parts["collider"]]


@astray(sets.monument)
def model_outgrew_collider(level: Level, parts: Parts) -> list[str]:
    level.scale(parts["statue"], level.between(1.4, 2.2))
    return [parts["statue"], parts["collider"]]


@astray(sets.monument, RIGID)
def arch_closed_by_hull(level: Level, parts: Parts) -> list[str]:
    level.change(parts["arch"], "rigid_body", shape="hull")
    return [parts["arch"]]


@astray(sets.yard, RIGID)
def wall_given_sphere(level: Level, parts: Parts) -> list[str]:
    level.change(parts["wall"], "rigid_body", shape="sphere")
    return [parts["wall"]]


def _beside(level: Level, floor: str) -> list[str]:
    """That piece and those that it meets, since a crack has two sides."""
    here = level.position(floor)
    return [n for n in level.floors if np.linalg.norm(level.position(n) - here) < 1.2 * PLOT]


@crack(sets.stack, floors=("tiles",))
def tile_nudged(level: Level, parts: Parts) -> list[str]:
    level.move(parts["floor"], (0, np.sign(level.plot[1]) * level.between(0.01, 0.1), 0))
    return _beside(level, parts["floor"])


@crack(sets.stack, floors=("tiles",))
def tile_too_small(level: Level, parts: Parts) -> list[str]:
    level.scale(parts["floor"], (level.between(0.97, 0.995),) * 2 + (1,))
    return _beside(level, parts["floor"])


@crack(sets.stack, floors=("tiles",))
def tile_askew(level: Level, parts: Parts) -> list[str]:
    floor = parts["floor"]
    level.change(floor, matrix=level.objects[floor].matrix @ turn(2, level.between(0.5, 2)))
    return _beside(level, floor)


@crack(sets.stack, floors=("tiles",))
def planes_not_met(level: Level, parts: Parts) -> list[str]:
    for floor in level.floors:
        level.change(floor, mesh=models.sheet(PLOT, PLOT))
        level.move(floor, (0, 0, level.floor_thickness / 2))
        if level.objects[floor].rigid_body:
            level.change(floor, "rigid_body", shape="mesh")
    return list(tile_nudged.slip(level, parts))
