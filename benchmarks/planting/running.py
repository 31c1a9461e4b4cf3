"""Slips that show only when the level runs."""

from __future__ import annotations

import numpy as np

from rigidkit.exporter.constraints import ConstraintAxis
from rigidkit.exporter.source import SourceCollection
from rigidkit.exporter.surroundings.wind_settings import FieldSettings, Reach

from . import models, sets
from .fault import RIGID, TILED, Kind
from .level import FRAMES, Level
from .sets import Parts
from .sound import WIDTH

falls = Kind("Falls out of the world", "falls-out")
flung = Kind("Flung at the start", "flung")
restless = Kind("Never settles", "never-settles")
tunnels = Kind("Would tunnel", "would-tunnel")
gives = Kind("Joint tears or breaks", "joint-tears joint-breaks")
fails = Kind("Playtest fails", "playtest-failed")


@falls(sets.yard)
def placed_past_the_edge(level: Level, parts: Parts) -> list[str]:
    barrel = parts["barrel"]
    level.move(barrel, (WIDTH / 2 + level.between(0.8, 20) - level.position(barrel)[0], 0, 0))
    return [barrel]


@falls(sets.stack, floors=TILED)
def tile_without_physics(level: Level, parts: Parts) -> list[str]:
    level.change(parts["floor"], rigid_body=None, collections=())
    return [parts["floor"]]


@falls(sets.brickwork, floors=TILED)
def tile_made_ghost(level: Level, parts: Parts) -> list[str]:
    level.change(parts["floor"], "game", ghost=True)
    return [parts["floor"]]


@falls(sets.stack, RIGID, ("tiles",), also="wedged")
def tile_left_active(level: Level, parts: Parts) -> list[str]:
    level.change(parts["floor"], "rigid_body", active=True, shape="box")
    return [parts["floor"]]


@falls(sets.stack)
def rolls_off_a_roof(level: Level, parts: Parts) -> list[str]:
    level.plot = np.array([-WIDTH / 2 - 0.5, 0, 4])
    level.fixed("Roof", models.wedge(3, 2, 1), (0, 0, 0), "hull")
    run = level.between(1, 2.5)
    return [level.loose("Ball", models.ball(0.2), (run, 0, run / 3 + 0.215), "sphere", 300)]


@flung(sets.elevator)
def first_key_astray(level: Level, parts: Parts) -> list[str]:
    level.key(parts["lift"], np.minimum(np.arange(FRAMES), 1) * level.between(0.4, 1))
    return [parts["lift"]]


@flung(sets.yard, RIGID)
def field_far_too_strong(level: Level, parts: Parts) -> list[str]:
    barrel = parts["barrel"]
    strength = 24 * sets.weight_of(level, barrel) * level.between(30, 100)
    field = FieldSettings("force", strength, falloff=Reach(most=1.2))
    return [
        level.add("Field", level.position(barrel) - level.plot - (0, 0.1, 0.3), force_field=field)
    ]


@restless(sets.storage, RIGID)
def perfect_bounce(level: Level, parts: Parts) -> list[str]:
    level.move(parts["ball"], (0, 0, 0.3))
    level.change(parts["ball"], "rigid_body", restitution=1, linear_damping=0)
    level.change(parts["tub"], "rigid_body", restitution=1)
    return [parts["ball"]]


@restless(sets.signpost, RIGID)
def undamped_spring(level: Level, parts: Parts) -> list[str]:
    x, y, coil = level.objects[parts["spring"]].constraint.linear
    level.change(
        parts["spring"],
        "constraint",
        linear=(x, y, ConstraintAxis(None, True, coil.stiffness / 2, 0)),
    )
    level.change(parts["seat"], "rigid_body", linear_damping=0)
    return [parts["spring"], parts["seat"]]


@restless(sets.storage, RIGID)
def spins_without_friction(level: Level, parts: Parts) -> list[str]:
    level.change(parts["ball"], "rigid_body", friction=0, angular_damping=0)
    level.change(parts["ball"], "game", angular_velocity=(0, 0, level.between(2, 10)))
    return [parts["ball"]]


@tunnels(sets.gallery)
def shot_left_a_prop(level: Level, parts: Parts) -> list[str]:
    level.change(parts["shot"], collections=(SourceCollection("Props"),))
    return [parts["shot"]]


@tunnels(sets.dinner)
def dropped_on_thin_top(level: Level, parts: Parts) -> list[str]:
    nut = models.box((level.between(0.03, 0.08),) * 3)
    return [level.loose("Nut", nut, (0.2, -0.2, level.between(10, 30)), "box", 2000)]


@gives(sets.signpost)
def weld_too_weak(level: Level, parts: Parts) -> list[str]:
    strength = sets.weight_of(level, parts["sign"]) * level.between(0.1, 0.8)
    level.change(parts["weld"], "constraint", breaking=strength)
    return [parts["weld"]]


@gives(sets.lantern)
def chain_too_weak(level: Level, parts: Parts) -> list[str]:
    """Every link is alike, and none can hold the load."""
    strength = sets.weight_of(level, parts["load"]) * level.between(0.2, 0.8)
    joints = [name for part, name in parts.items() if part.startswith("joint")]
    for joint in joints:
        level.change(joint, "constraint", breaking=strength)
    return joints


@gives(sets.elevator)
def tied_to_ground_and_lift(level: Level, parts: Parts) -> list[str]:
    post = level.block("Post", (0.2, 0.2, 1), (1.3, 0, 0))
    return [
        level.join("point", (post, parts["crate"]), (0.3, 0, 0.5)),
        level.join("fixed", (parts["lift"], parts["crate"]), (0, 0, 0.2)),
    ]


@fails(sets.ledge)
def topples_off_ledge(level: Level, parts: Parts) -> list[str]:
    crate = parts["crate"]
    over = level.size(crate)[0] * level.between(0.05, 0.3)
    level.move(crate, (level.plot[0] - 0.5 + over - level.position(crate)[0], 0, 0))
    return [crate]


@fails(sets.ledge)
def chute_covered(level: Level, parts: Parts) -> list[str]:
    level.block("Awning", (1, 1, 0.2), (1.6, 0, level.between(0.7, 1.2)))
    return [parts["parcel"]]


@fails(sets.corridor)
def gap_too_narrow(level: Level, parts: Parts) -> list[str]:
    jamb = parts["jamb"]
    level.move(jamb, (0, -level.between(0.85, 0.9), 0))
    level.block("Partition", (0.2, 0.9, 2.4), (-0.7, 1.85, 0))
    return [parts["hero"]]


@fails(sets.corridor)
def step_too_high(level: Level, parts: Parts) -> list[str]:
    rise = level.between(0.6, 1)
    level.block("Dais", (1.5, 4.6, rise), (1.55, 0, level.position(parts["exit"])[2]))
    level.move(parts["exit"], (0, 0, rise))
    return [parts["hero"]]
