"""A scene in which every system runs at once. As a script, it prints a hash of its run."""

import numpy as np

from mixed_scene import fingerprint
from rigidkit.engine import (
    Air,
    Body,
    Box,
    Capsule,
    Character,
    Cloth,
    Explosion,
    Follow,
    ForceField,
    Governor,
    PathFollower,
    Patrol,
    Pin,
    Rope,
    Tire,
    Vehicle,
    Water,
)
from rigidkit.exporter.scene import Scene, SceneBody, SceneFracture
from rigidkit.exporter.soft.entry import SceneSoftBody
from worlds import grid

UPRIGHT = (True, True, False)
LAP = [(-6, -6, 1), (-2, -7, 1), (-1, -3, 1), (-5, -2, 1)]


def lively_scene():
    person = Capsule(0.3, 1.2)
    bodies = (
        Body(grid(16, 40, lambda x, y: (x * x + y * y) / 800), name="Ground", motion="static"),
        Body(person, name="Guard", position=LAP[0], mass=70, lock_rotation=UPRIGHT),
        Body(person, name="Dog", position=(-8, -6, 1.1), mass=20, lock_rotation=UPRIGHT),
        Body(Box((3, 3, 0.2)), name="Ferry", motion="kinematic", position=(4, 0, 0.5)),
        Body(person, name="Hero", motion="kinematic", position=(4, 0, 1.6), mass=70),
        Body(Box((0.5, 0.5, 0.5)), name="Crate", position=(4.8, 0, 0.9), mass=10),
        Body(Box((1.8, 4, 0.6)), name="Car", position=(0, 8, 0.9), mass=1200),
    )
    tires = [Tire(0.35, (x, y, -0.4), steers=y < 0) for x in (-0.8, 0.8) for y in (-1.3, 1.3)]
    level = {"axes": (True, True, False), "turn_rate": 4}
    controllers = (
        Governor("Guard", form="adaptive", route=Patrol(LAP, closed=True, smooth=True), **level),
        Governor("Dog", form="servo", gain=300, route=Follow("Guard", 1), **level),
        PathFollower("Ferry", [(4, 0, 0.5), (5, 2, 1), (8, 3, 1)], smooth=True, turning="level"),
        Character("Hero", target=(1, 0.1, 0)),
        Vehicle("Car", tires, throttle=1, steering=0.4),
    )
    halves = [
        Body(Box((0.3, 0.6, 0.6)), name=f"Urn/{x}", position=(x, 0, 0)) for x in (-0.15, 0.15)
    ]
    urn = SceneBody(
        Body(Box((0.6, 0.6, 0.6)), name="Urn", position=(-8, 4, 0.8), mass=20),
        fracture=SceneFracture(tuple(map(SceneBody, halves)), 20),
    )
    return Scene(
        bodies=(*map(SceneBody, (*bodies, *_loose_bodies())), urn),
        controllers=controllers,
        surroundings=(
            Water("Pond", current=(0.5, 0, 0)),
            Air(wind=(3, 1, 0)),
            ForceField("turbulence", 5, position=(0, 0, 2)),
            ForceField("vortex", 0.5, noise=0.2),
            Explosion(position=(9, -7, 1), impulse=50, radius=3, time=0.25),
        ),
        soft_bodies=tuple(map(SceneSoftBody, _soft_bodies())),
    )


def _loose_bodies():
    return (
        Body(Box((4, 4, 2)), name="Pond", motion="static", trigger=True, position=(8, -8, 1)),
        Body(Capsule(0.2, 1), name="Log", position=(8, -8, 2), rotation=(0.6, 0, 0, 0.8), mass=80),
        Body(Box((0.3, 0.3, 0.3)), name="Lamp", position=(1.5, -9, 3.85), mass=5),
        Body(Box((0.5, 0.5, 0.5)), name="Stool", motion="static", position=(0, -5, 0.6)),
    )


def _soft_bodies():
    sheet = grid(6, 1.2, lambda x, y: 0 * x)
    line = [(x / 4, -9, 4) for x in range(7)]
    return (
        Rope(line, name="Cord", pins=[Pin(0), Pin(-1, "Lamp")]),
        Cloth(np.add(sheet.points, (0, -5, 1)), sheet.triangles, name="Sheet"),
    )


if __name__ == "__main__":
    print(fingerprint(lively_scene().world()))
