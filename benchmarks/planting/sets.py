"""Sound set pieces, each on a plot of 5 m. They hold the harmless things that real levels have.

Each returns the names of its parts, for a fault to take hold of.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from rigidkit.exporter.constraints import ConstraintAxis, JointSettings
from rigidkit.exporter.playtests.statement import Playtest
from rigidkit.exporter.source import GameSettings, RigidBody

from . import models
from .level import FRAMES, Level, turn, volume_of

Parts = dict[str, str]
WOOD, STONE, STEEL = 600.0, 2500.0, 7800.0  # kg/m³
FREE = ConstraintAxis()


def _by_eye(level: Level) -> float:
    """The height of a prop over its floor: snapped, a hair into it, or left to drop."""
    return level.one_of(0, 0, level.between(-0.002, 0), level.between(0, 0.05))


def weight_of(level: Level, name: str) -> float:
    item = level.objects[name]
    if item.rigid_body:
        return 9.81 * item.rigid_body.mass
    return 9.81 * item.game.density * volume_of(item.mesh) * np.linalg.det(item.matrix)


def yard(level: Level) -> Parts:
    """A crate against a wall, another beside it, a barrel, and a pillar that the wall runs into."""
    side, height = level.between(0.4, 1), level.between(0.7, 1.1)
    wall = level.block("Wall", (4, level.between(0.2, 0.5), 2.5), (0, 1.5, -0.1))
    face = 1.5 - level.size(wall)[1] / 2 - level.one_of(0, 0.01, 0.05)
    barrel = models.drum(0.3, height)
    return {
        "wall": wall,
        "pillar": level.block("Pillar", (1.3, 1.3, 3), (1.7, 1.5, -0.2)),
        "crate": level.crate(side, (-0.3, face - side / 2, _by_eye(level))),
        "next": level.crate(side, (-0.32 - side, face - side / 2, _by_eye(level))),
        "barrel": level.loose(
            "Barrel", barrel, (1, -1, height / 2 + _by_eye(level)), "cylinder", 300
        ),
    }


def stack(level: Level) -> Parts:
    side, base, names = level.between(0.5, 0.9), 0.0, []
    for _ in range(level.one_of(3, 4, 5)):
        at = level.between(-0.03, 0.03), level.between(-0.03, 0.03), base
        names.append(level.crate(side, at, level.between(-15, 15)))
        base, side = base + side, side * level.between(0.8, 1)
    return {"bottom": names[0], "middle": names[1], "top": names[-1]}


def brickwork(level: Level) -> Parts:
    brick, names = models.box((0.4, 0.2, 0.2)), []
    gap = level.one_of(0, 0.002, 0.01)
    for row in range(4):
        for place in range(4 - row):
            at = (place + row / 2 - 1.5) * (0.4 + gap), 0, 0.1 + 0.2 * row
            names.append(level.loose("Brick", brick, at, "box", 1800))
    return {"brick": names[1]}


def dinner(level: Level) -> Parts:
    """Small things on a table, and a box between its legs."""
    height = level.between(0.7, 0.9)
    table = level.fixed("Table", models.table(1.8, 1, height), (0, 0, 0))
    level.loose("Book", models.box((0.2, 0.28, 0.04)), (-0.5, 0, height + 0.02), "box", 700)
    level.loose("Die", models.box((0.02,) * 3), (0, 0.2, height + 0.01), "box", 1200)
    level.crate(0.4, (0, 0, 0))
    can = level.loose("Can", models.drum(0.05, 0.16), (0.5, 0, height + 0.08), "cylinder", 900)
    return {"table": table, "can": can}


def storage(level: Level) -> Parts:
    """A ball that drops into a tub, and a pebble on a boulder."""
    radius, rock = level.between(0.12, 0.25), level.between(0.9, 1.5)
    tub = level.fixed("Tub", models.tub(1.4, 0.8), (-1.2, 0, 0))
    at = -1.2, 0, 0.1 + radius + level.between(0, 1)
    boulder = level.loose("Boulder", models.box((rock,) * 3), (1.2, 0, rock / 2), "hull", STONE)
    pebble = level.loose(
        "Pebble", models.box((0.06, 0.05, 0.04)), (1.2, 0, rock + 0.02), "hull", STONE
    )
    ball = level.loose("Ball", models.ball(radius), at, "sphere", 80)
    return {"tub": tub, "ball": ball, "boulder": boulder, "pebble": pebble}


def monument(level: Level) -> Parts:
    """An arch, and a statue with a collider that was modeled for it."""
    height = level.between(1.5, 2.5)
    figure = models.lathe([(0.4, 0), (0.4, 0.2), (0.33, 0.3), (0.36, height - 0.2), (0.3, height)])
    statue = level.in_role("Terrain", "Statue", (0, -1.5, 0), mesh=figure)
    helper = models.lathe([(0.4, 0), (0.35, height)], 8)
    return {
        "arch": level.fixed("Arch", models.arch(level.between(1.5, 3), 2.4), (0, 1.5, 0)),
        "statue": statue,
        "collider": level.add(f"UCX_{statue}", (0, -1.5, 0), mesh=helper),
    }


def pickups(level: Level) -> Parts:
    """Triggers all over, a bush with no physics, and litter that only the floor feels."""
    crate = level.crate(level.between(0.5, 1), (0, 0, _by_eye(level)), level.between(0, 90))
    level.in_role("Triggers", "Zone", (0, 0, 0.5), empty_display=("CUBE", 1.5))
    level.add("Bush", (0.5, 0, 0.2), mesh=models.ball(0.5, 6))
    for x in (-1, 0, 1):
        level.in_role("Collectibles", "Coin", (x, 1, 1), mesh=models.drum(0.15, 0.03))
    for x in (0, 0.1):
        litter = level.loose("Litter", models.box((0.3, 0.3, 0.1)), (x, -1.8, 0.05), "box", 100)
        level.change(litter, "game", group=2, mask=1)
    for floor in level.floors:
        level.change(floor, "game", group=1, mask=3)
    return {"crate": crate}


def doorway(level: Level) -> Parts:
    width = level.between(0.9, 1.3)
    frame = level.fixed("Frame", models.arch(width + 0.06, 2.15, 0.2), (0, 0, 0))
    door = level.loose("Door", models.box((width, 0.05, 2.1)), (0, 0, 1.07), "box", WOOD)
    swing = ConstraintAxis(level.one_of(None, (-1.6, 1.6), (0, 1.6)))
    hinge = level.join("hinge", (frame, door), (-width / 2, 0, 1), angular=(FREE, FREE, swing))
    return {"frame": frame, "door": door, "hinge": hinge}


def lantern(level: Level) -> Parts:
    """It hangs from a chain whose links overlap."""
    names = [level.fixed("Gallows", models.arch(2, 3.5, 0.3), (0, 0, 0))]
    count, link = level.one_of(3, 4, 6), models.box((0.04, 0.04, 0.34))
    for k in range(count):
        names.append(level.loose("Link", link, (0, 0, 3.35 - 0.3 * k), "box", STEEL / 2))
    low = 3.5 - 0.3 * count
    names.append(level.loose("Lantern", models.ball(0.2), (0, 0, low - 0.2), "sphere", 250))
    joints = [
        level.join("point", ends, (0, 0, 3.5 - 0.3 * k)) for k, ends in enumerate(pairwise(names))
    ]
    return {"load": names[-1], "link": names[2], **{f"joint {name}": name for name in joints}}


def signpost(level: Level) -> Parts:
    """A sign that a blow would break off, and a seat on a damped spring."""
    post = level.block("Post", (0.2, 0.2, 2.6), (-1.5, 0, 0))
    sign = level.loose("Sign", models.box((0.8, 0.05, 0.5)), (-1, 0, 2.2), "box", WOOD)
    strength = weight_of(level, sign) * level.between(4, 30)
    base = level.block("Base", (0.4, 0.4, 0.2), (1.2, 0, 0))
    seat = level.loose("Seat", models.box((0.5, 0.5, 0.1)), (1.2, 0, 1), "box", WOOD)
    mass, rate = weight_of(level, seat) / 9.81, level.between(7, 12)  # rad/s
    locked = ConstraintAxis((0, 0))
    coil = ConstraintAxis(None, True, mass * rate**2, mass * rate * level.between(0.5, 1.5))
    axes = {"linear": (locked, locked, coil), "angular": (locked,) * 3}
    return {
        "sign": sign,
        "weld": level.join("fixed", (post, sign), (-1.4, 0, 2.2), breaking=strength),
        "seat": seat,
        "spring": level.join("generic_spring", (base, seat), (1.2, 0, 1), **axes),
    }


def windmill(level: Level) -> Parts:
    """It is meant to turn for ever."""
    tower = level.block("Tower", (0.5, 0.5, 3), (0, 0, 0))
    sails = level.loose("Sails", models.box((3, 0.08, 0.3)), (0, -0.35, 2.7), "box", WOOD)
    motor = JointSettings(angular_motor=(level.between(0.5, 3), 500))
    level.join("hinge", (tower, sails), (0, -0.35, 2.7), turn(0, 90), joint=motor)
    return {}


def elevator(level: Level) -> Parts:
    rise = level.between(1, 3) * (1 - np.cos(np.linspace(0, np.pi, FRAMES))) / 2
    lift = level.lift("Lift", (2, 2, 0.2), (0, 0, 0.1), rise)
    return {"lift": lift, "crate": level.crate(level.between(0.4, 0.8), (0, 0, 0.2))}


def cart(level: Level) -> Parts:
    """Its wheels reach into its bed, as the hinges allow."""
    bed = level.loose("Cart", models.box((1.6, 0.9, 0.2)), (0, 0, 0.4), "box", 300)
    for at in ((x, y, 0.3) for x in (-0.6, 0.6) for y in (-0.47, 0.47)):
        wheel = level.loose(
            "Wheel", models.drum(0.3, 0.1), at, "cylinder", WOOD, turned=turn(0, 90)
        )
        axle = level.join("hinge", (bed, wheel), at, turn(0, 90))
    return {"wheel": wheel, "axle": axle, "load": level.crate(0.5, (0, 0, 0.5))}


def gallery(level: Level) -> Parts:
    """A projectile, which has continuous collision, is shot at a pane over a sand pit."""
    level.fixed("Pit", models.tub(4.6, 0.6, 0.2), (0, 0, 0))
    pane = level.block("Pane", (level.between(0.01, 0.05), 2, 2), (1.5, 0, 0.2))
    game = GameSettings(velocity=(level.between(15, 50), 0, 0), density=STEEL)
    slug = models.box((level.between(0.03, 0.08),) * 3)
    return {
        "pane": pane,
        "shot": level.in_role("Projectiles", "Shot", (-1.8, 0, 1.2), mesh=slug, game=game),
    }


def ledge(level: Level) -> Parts:
    """A crate that juts over an edge, and a parcel that drops into a trigger: two playtests."""
    height, side = level.between(0.6, 1.2), level.between(0.4, 0.6)
    level.block("Ledge", (1.5, 1.5, height), (-1.25, 0, 0))
    crate = level.crate(side, (-0.5 - side * level.between(0.15, 0.6), 0, height))
    parcel = level.crate(0.3, (1.6, 0, 1.6), name="Parcel")
    goal = level.in_role("Triggers", "Chute", (1.6, 0, 0.3), empty_display=("CUBE", 0.3))
    level.playtests += [Playtest("stays", crate, seconds=3), Playtest("enters", parcel, goal, 3)]
    return {"crate": crate, "parcel": parcel}


def corridor(level: Level) -> Parts:
    """An actor must walk through a gap and up two steps."""
    level.fixed("Room", models.tub(4.8, 2.5), (0, 0, -0.099))
    gap, middle, rise = level.between(0.9, 1.4), level.between(-1, 1), level.between(0.1, 0.2)
    for low, high in ((-2.3, middle - gap / 2), (middle + gap / 2, 2.3)):
        jamb = level.block("Partition", (0.2, high - low, 2.4), (-0.7, (low + high) / 2, 0))
    level.block("Step", (2, 4.6, rise), (1.3, 0, 0))
    landing = level.block("Landing", (1.5, 4.6, rise), (1.55, 0, rise))
    body = RigidBody(shape="capsule", mass=80)
    figure = models.lathe(
        [(0.05, -0.9), (0.22, -0.8), (0.3, -0.6), (0.3, 0.6), (0.22, 0.8), (0.05, 0.9)]
    )
    hero = level.in_role("Actors", "Hero", (-1.6, -middle, 0.91), mesh=figure, rigid_body=body)
    goal = level.add("Exit", (1.8, 0, 2 * rise), empty_display=("PLAIN_AXES", 1.0))
    level.playtests.append(Playtest("walks", hero, goal))
    return {"hero": hero, "jamb": jamb, "landing": landing, "exit": goal}


def slide(level: Level) -> Parts:
    """A crate that friction holds on a ramp, or that slides to its foot."""
    slope, side = level.between(5, 20), level.between(0.3, 0.6)
    rise, tilt = 2 * np.tan(np.radians(slope)), turn(1, -slope)
    ramp = level.fixed("Ramp", models.wedge(2, 1.5, rise), (0, 0, 0), "hull")
    at = (tilt @ (1.2, 0, side / 2, 1))[:3]
    return {
        "ramp": ramp,
        "crate": level.loose("Crate", models.box((side,) * 3), at, "box", 200, turned=tilt),
    }


Set = Callable[[Level], Parts]
SETS: tuple[Set, ...] = (
    *(yard, stack, brickwork, dinner, storage, monument, pickups, doorway),
    *(lantern, signpost, windmill, elevator, cart, gallery, ledge, corridor, slide),
)
