"""A scene in which every system runs at once. As a script, it prints a hash of its run."""

from mixed_scene import fingerprint
from rigidkit.engine import (
    Body,
    Box,
    Capsule,
    Character,
    Follow,
    Governor,
    PathFollower,
    Patrol,
    Tyre,
    Vehicle,
)
from rigidkit.exporter.scene import Scene, SceneBody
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
    tyres = [Tyre(0.35, (x, y, -0.4), steers=y < 0) for x in (-0.8, 0.8) for y in (-1.3, 1.3)]
    level = {"axes": (True, True, False), "turn_rate": 4}
    controllers = (
        Governor("Guard", form="adaptive", route=Patrol(LAP, closed=True, smooth=True), **level),
        Governor("Dog", form="servo", gain=300, route=Follow("Guard", 1), **level),
        PathFollower("Ferry", [(4, 0, 0.5), (5, 2, 1), (8, 3, 1)], smooth=True, turning="level"),
        Character("Hero", target=(1, 0.1, 0)),
        Vehicle("Car", tyres, throttle=1, steering=0.4),
    )
    return Scene(bodies=tuple(map(SceneBody, bodies)), controllers=controllers)


if __name__ == "__main__":
    print(fingerprint(lively_scene().world()))
