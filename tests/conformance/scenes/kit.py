"""Meshes of exact sizes, and bodies with nothing that a formula would have to allow for."""

from itertools import pairwise

import numpy as np
from staging import CORNERS, FACES, add, assign, blender, body

SEGMENTS = 32  # a multiple of four, so that a round mesh reaches its radius along X and Y


def mesh(name, points, faces, **attributes):
    data = blender().data.meshes.new(name)
    data.from_pydata(np.asarray(points, float).tolist(), [], faces)
    return add(name, data, **attributes)


def box(name, size, at, center=(0, 0, 0), **attributes):
    """`center` is the middle of the box, from its origin."""
    return mesh(name, np.multiply(CORNERS, size) + center, FACES, location=at, **attributes)


def lathe(name, profile, at, **attributes):
    """A solid about Z. The profile is (radius, height), rising, and its ends are closed."""
    angles = np.arange(SEGMENTS) * 2 * np.pi / SEGMENTS
    points, rings = [], []
    for radius, z in profile:
        ring = [
            (radius * np.cos(a), radius * np.sin(a), z) for a in angles[: None if radius else 1]
        ]
        rings.append([len(points) + index % len(ring) for index in range(SEGMENTS)])
        points += ring
    faces = [rings[0][::-1], rings[-1]]
    for low, high in pairwise(rings):
        faces += [(low[i - 1], low[i], high[i], high[i - 1]) for i in range(SEGMENTS)]
    faces = [list(dict.fromkeys(face)) for face in faces]
    return mesh(name, points, [face for face in faces if face[2:]], location=at, **attributes)


def capsule(name, radius, height, at, **attributes):
    """`height` lies between the caps' centres. With none, it is a ball."""
    cap = [
        (radius * np.sin(a), radius * np.cos(a) + height / 2) for a in np.radians(range(0, 91, 10))
    ]
    lower = [(r, -z) for r, z in (cap if height else cap[:-1])]
    return lathe(name, lower + cap[::-1], at, **attributes)


def ball(name, radius, at, **attributes):
    return capsule(name, radius, 0, at, **attributes)


def prism(name, outline, depth, at, **attributes):
    """An outline of (x, z), anticlockwise as seen from -Y, drawn out along Y."""
    count = len(outline)
    points = [(x, y, z) for y in (-depth / 2, depth / 2) for x, z in outline]
    faces = [range(count), range(2 * count - 1, count - 1, -1)]
    faces += [((i + 1) % count, i, i + count, (i + 1) % count + count) for i in range(count)]
    return mesh(name, points, [list(face) for face in faces], location=at, **attributes)


def moving(obj, shape="BOX", **settings):
    return body(obj, collision_shape=shape, linear_damping=0, angular_damping=0, **settings)


def fixed(obj, shape="BOX", **settings):
    return body(obj, collision_shape=shape, type="PASSIVE", **settings)


def floor(**settings):
    """Its top is at a height of zero."""
    return fixed(box("Floor", (24, 24, 1), (0, 0, -0.5)), **settings)


def tuned(obj, **settings):
    """With RigidKit's own settings."""
    assign(obj.rigidkit, **settings)
    return obj


def layers(*numbers, count=20):
    return [number in numbers for number in range(count)]
