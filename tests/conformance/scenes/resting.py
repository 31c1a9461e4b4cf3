"""Shapes, origins, mirrors and units: each shows in where a body comes to rest."""

import numpy as np
from staging import add, blender

from .answers import Known, Rests, turn
from .kit import ball, box, capsule, fixed, floor, lathe, moving, prism, tuned

DROP = 0.1  # m: so that a body which a reader never moves is wrong
ON_ITS_SIDE = (np.pi / 2, 0, 0)
# A low tread at x from 0 to 1, and a high one from 1 to 2.
STEPS = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 0.4), (0, 0.4)]
WEDGE = [(-0.2, -0.15), (0.9, -0.15), (-0.2, 0.45)]


def shapes():
    floor()
    moving(ball("Sphere", 0.35, (-6, 1, 0.35 + DROP)), "SPHERE")
    moving(box("Box", (0.9, 0.6, 0.4), (-4, 1, 0.2 + DROP)))
    lying = {"rotation_euler": ON_ITS_SIDE}
    moving(capsule("Capsule", 0.25, 1, (-2, 1, 0.25 + DROP), **lying), "CAPSULE")
    tuned(capsule("Actor", 0.3, 1.2, (-2, 4, 0.9 + DROP)), role="ACTOR", shape="CAPSULE")
    drum = [(0.3, -0.45), (0.3, 0.45)]
    moving(lathe("Cylinder", drum, (0, 1, 0.45 + DROP)), "CYLINDER")
    moving(lathe("Roller", drum, (0, 4, 0.3 + DROP), **lying), "CYLINDER")
    moving(lathe("Cone", [(0.5, -0.4), (0, 0.4)], (2, 1, 0.4 + DROP)), "CONE")
    moving(prism("Hull", WEDGE, 0.7, (4, 1, 0.15 + DROP)), "CONVEX_HULL")
    _multi_sphere("Spheres", (7, 1, 0.2 + DROP))


def _multi_sphere(name, at):
    owner = moving(box(name, (1.2, 1, 0.4), at))
    wrap = tuned(add("Wrap", parent=owner), collider=True, shape="HULL")
    for x, y in (-0.4, -0.3), (-0.4, 0.3), (0.4, -0.3), (0.4, 0.3):
        tuned(ball("Corner", 0.2, (x, y, 0), parent=wrap), collider=True, shape="SPHERE")


def terrain():
    """A hull of the steps would hold the lower box too high."""
    fixed(prism("Steps", STEPS, 2, (1, 2, 3)), "MESH")
    moving(box("Low", (0.4, 0.4, 0.4), (1.4, 2.3, 3.6 + DROP)))
    moving(box("High", (0.4, 0.4, 0.4), (2.5, 1.6, 4.2 + DROP)))


def base_origin():
    """The plank's origin hangs over the edge: it falls if that is taken for its centre of mass."""
    floor()
    turned = {"rotation_euler": (0, 0, np.radians(30))}
    moving(box("Crate", (1, 0.8, 0.6), (-3, 2, DROP), (0, 0, 0.3), **turned), mass=20)
    fixed(box("Bench", (2, 2, 1), (2, 2, 0.5)))
    moving(box("Plank", (0.4, 2, 0.1), (2, 0.5, 1 + DROP), (0, 1, 0.05)))


def mirrored():
    """Mirrored in X and then turned a quarter, what ran along +X runs along -Y."""
    floor()
    flipped = {"scale": (-1, 1, 1), "rotation_euler": (0, 0, np.pi / 2)}
    fixed(prism("Steps", STEPS, 2, (0, 0, 0), **flipped), "MESH")
    moving(box("Low", (0.4, 0.4, 0.4), (0.3, -0.4, 0.6 + DROP)))
    moving(box("High", (0.4, 0.4, 0.4), (-0.4, -1.5, 1.2 + DROP)))
    moving(prism("Wedge", WEDGE, 0.7, (4, 1, 0.15 + DROP), **flipped), "CONVEX_HULL")
    # Upside down and twice as tall: it stands on the top of its mesh, 0.4 from its origin.
    moving(box("Hanging", (1, 1, 0.5), (-4, 1, 0.8 + DROP), (0, 0, 0.15), scale=(1, 1, -2)))


def compound():
    """A table whose legs are 0.7 long, with one box on it and one under it."""
    floor()
    turned = {"rotation_euler": (0, 0, np.radians(20))}
    table = moving(box("Table", (1.6, 1, 0.1), (1, 2, 0.75 + DROP), **turned), "COMPOUND", mass=10)
    moving(box("Top", (1.6, 1, 0.1), (0, 0, 0), parent=table))
    for y in (-0.4, 0.4):
        moving(box("Leg", (0.1, 0.1, 0.7), (-0.7, y, -0.4), parent=table))
        upright = {"parent": table, "rotation_euler": ON_ITS_SIDE}
        moving(box("Turned leg", (0.1, 0.7, 0.1), (0.7, y, -0.4), **upright))
    moving(box("Under", (0.3, 0.3, 0.3), (1, 2, 0.15 + DROP)))
    moving(box("Upon", (0.3, 0.3, 0.3), (1.2, 2, 0.95 + 1.5 * DROP)))


def centimetres():
    scene = blender().context.scene
    scene.unit_settings.scale_length, scene.gravity = 0.01, (0, 0, -981)
    fixed(box("Floor", (1000, 1000, 100), (0, 0, -50)))
    moving(box("Crate", (80, 60, 50), (150, -200, 25 + 100 * DROP)))
    moving(ball("Ball", 1, (-100, 50, 30 + 100 * DROP), scale=(30, 30, 30)), "SPHERE")


SCENES = [
    Known(
        shapes,
        {
            "Sphere": Rests((-6, 1, 0.35)),
            "Box": Rests((-4, 1, 0.2)),
            "Capsule": Rests((-2, 1, 0.25), turn(x=90)),
            "Actor": Rests((-2, 4, 0.3 + 1.2 / 2)),
            "Cylinder": Rests((0, 1, 0.45)),
            "Roller": Rests((0, 4, 0.3), turn(x=90)),
            "Cone": Rests((2, 1, 0.4)),
            "Hull": Rests((4, 1, 0.15)),
            "Spheres": Rests((7, 1, 0.2)),
        },
    ),
    Known(terrain, {"Low": Rests((1.4, 2.3, 3 + 0.4 + 0.2)), "High": Rests((2.5, 1.6, 4 + 0.2))}),
    Known(base_origin, {"Crate": Rests((-3, 2, 0), turn(z=30)), "Plank": Rests((2, 0.5, 1))}),
    Known(
        mirrored,
        {
            "Low": Rests((0.3, -0.4, 0.4 + 0.2)),
            "High": Rests((-0.4, -1.5, 1 + 0.2)),
            "Wedge": Rests((4, 1, 0.15)),
            "Hanging": Rests((-4, 1, 2 * 0.4)),
        },
    ),
    Known(
        compound,
        {
            "Table": Rests((1, 2, 0.7 + 0.05), turn(z=20)),
            "Under": Rests((1, 2, 0.15)),
            "Upon": Rests((1.2, 2, 0.8 + 0.15)),
        },
    ),
    Known(centimetres, {"Crate": Rests((1.5, -2, 0.25)), "Ball": Rests((-1, 0.5, 0.3))}),
]
