"""Slips in numbers and settings."""

from __future__ import annotations

from rigidkit.exporter.constraints import ConstraintAxis

from . import models, sets
from .fault import RIGID, Kind
from .level import Level
from .sets import FREE, Parts

absurd = Kind("Absurd mass, density or size", "mass-absurd density-absurd")
missized = Kind(absurd.name, "size-absurd")
ratio = Kind("Extreme mass ratio", "mass-ratio")
broken = Kind("Broken joint", "joint-broken")
layerless = Kind("On no layer", "no-collision-layer collides-with-nothing")
costly = Kind("Budget exceeded", "budget-exceeded")


def _weigh(level: Level, name: str, mass: float) -> None:
    if level.objects[name].rigid_body:
        level.change(name, "rigid_body", mass=mass)
    else:
        factor = 9.81 * mass / sets.weight_of(level, name)
        level.change(name, "game", density=level.objects[name].game.density * factor)


@absurd(sets.stack, ("weighed",))
def grams_for_kilograms(level: Level, parts: Parts) -> list[str]:
    _weigh(level, parts["top"], 1000 * sets.weight_of(level, parts["top"]) / 9.81)
    return [parts["top"]]


@absurd(sets.stack, RIGID)
def mass_dragged_to_zero(level: Level, parts: Parts) -> list[str]:
    _weigh(level, parts["middle"], 0.001)  # the least that Blender allows
    return [parts["middle"]]


@absurd(sets.yard, ("roles",))
def density_in_grams_per_milliliter(level: Level, parts: Parts) -> list[str]:
    crate = parts["crate"]
    level.change(crate, "game", density=level.objects[crate].game.density / 1000)
    return [crate]


@missized(sets.yard, also="mass-absurd density-absurd body-invalid")
def imported_too_large(level: Level, parts: Parts) -> list[str]:
    level.scale(parts["barrel"], level.one_of(100, 1000))
    return [parts["barrel"]]


@missized(sets.yard, also="mass-absurd density-absurd")
def imported_too_small(level: Level, parts: Parts) -> list[str]:
    barrel = parts["barrel"]
    level.scale(barrel, 0.001)
    level.move(barrel, (0, 0, level.size(barrel)[2] / 2 - level.position(barrel)[2]))
    return [barrel]


@ratio(sets.lantern, also="joint-tears")
def wrecking_ball_on_light_chain(level: Level, parts: Parts) -> list[str]:
    load = parts["load"]
    level.scale(load, 2.5)
    level.move(load, (0, 0, -0.3))
    _weigh(level, load, level.between(1000, 4000))
    return [load]


@ratio(sets.lantern, also="joint-tears")
def one_weightless_link(level: Level, parts: Parts) -> list[str]:
    _weigh(level, parts["link"], level.between(0.001, 0.004))
    return [parts["link"]]


@ratio(sets.stack, ("unweighed",))
def safe_on_cartons(level: Level, parts: Parts) -> list[str]:
    _weigh(level, parts["top"], max(level.size(parts["top"]).prod() * sets.STEEL, 500))
    return [parts["top"]]


@ratio(sets.storage, ("weighed",))
def pallet_left_at_one_kilogram(level: Level, parts: Parts) -> list[str]:
    pallet = level.loose("Pallet", models.box((1.2, 1.2, 0.15)), (1.2, 0, 0.075), "box", 100)
    _weigh(level, pallet, 1)
    for name in (parts["boulder"], parts["pebble"]):
        level.move(name, (0, 0, 0.15))
    return [pallet, parts["boulder"]]


@broken(sets.doorway, also="constraint-missing-end")
def end_deleted(level: Level, parts: Parts) -> list[str]:
    level.change(parts["hinge"], "constraint", first=None)
    return [parts["hinge"]]


@broken(sets.cart, also="constraint-one-body")
def same_end_twice(level: Level, parts: Parts) -> list[str]:
    level.change(parts["axle"], "constraint", first=parts["wheel"])
    return [parts["axle"]]


@broken(sets.doorway, RIGID)
def door_left_passive(level: Level, parts: Parts) -> list[str]:
    level.change(parts["door"], "rigid_body", active=False)
    return [parts["hinge"], parts["door"]]


@broken(sets.doorway)
def starts_outside_limits(level: Level, parts: Parts) -> list[str]:
    swing = ConstraintAxis((level.between(0.3, 1), 1.6))
    level.change(parts["hinge"], "constraint", angular=(FREE, FREE, swing))
    return [parts["hinge"]]


@broken(sets.doorway)
def hinge_left_behind(level: Level, parts: Parts) -> list[str]:
    level.move(parts["hinge"], (level.between(-12, -4), level.between(-8, 8), 0))
    return [parts["hinge"]]


@broken(sets.cart, also="starts-inside")
def joined_bodies_collide(level: Level, parts: Parts) -> list[str]:
    level.move(parts["wheel"], (0, -0.05, 0))
    level.change(parts["axle"], "constraint", disable_collisions=False)
    return [parts["axle"], parts["wheel"]]


@layerless(sets.stack, RIGID)
def layers_cleared(level: Level, parts: Parts) -> list[str]:
    level.change(parts["bottom"], "rigid_body", layers=0)
    return [parts["bottom"]]


@layerless(sets.yard, RIGID)
def alone_on_a_layer(level: Level, parts: Parts) -> list[str]:
    level.change(parts["barrel"], "rigid_body", layers=1 << level.random.randrange(5, 20))
    return [parts["barrel"]]


@layerless(sets.stack)
def floor_on_no_layer(level: Level, parts: Parts) -> list[str]:
    level.change(parts["floor"], "game", group=0, mask=0)
    return [parts["floor"]]


@costly(sets.storage)
def subdivision_left_on(level: Level, parts: Parts) -> list[str | None]:
    level.budgets = {"visual_triangles": 10_000}
    level.change(parts["ball"], mesh=models.ball(level.size(parts["ball"])[2] / 2, 56))
    return [parts["ball"], None]


@costly(sets.ledge)
def too_much_rubble(level: Level, parts: Parts) -> list[str | None]:
    level.budgets, chip = {"dynamic_bodies": 60}, models.box((0.1,) * 3)
    for k in range(64):
        level.loose("Rubble", chip, (k % 16 / 4 - 2, 1.2 + k // 16 / 4, 0.05), "box", sets.STONE)
    return [None]
