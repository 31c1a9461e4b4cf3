"""Meshes of known size for the shape factory's tests."""

import itertools

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from rigidkit.exporter.shapes import Surface

NO_FACES = np.empty((0, 3), np.int32)


def convex(points):
    """The closed surface round `points`, facing outward, by Qhull."""
    points = np.asarray(points, float)
    hull = ConvexHull(points)
    a, b, c = points[hull.simplices].transpose(1, 0, 2)
    inward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) < 0
    return Surface(points, np.where(inward[:, None], hull.simplices[:, ::-1], hull.simplices))


def box(*size):
    return convex(np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * size)


def lathe(profile, sides=32):
    """A closed surface about Z, from (radius, z) pairs that run from the bottom up."""
    angles = np.arange(sides) * 2 * np.pi / sides
    rings = [[(r * np.cos(a), r * np.sin(a), z) for a in angles] for r, z in profile]
    ids = np.arange(len(profile) * sides).reshape(-1, sides)
    for ring, (radius, _) in zip(ids, profile, strict=True):
        if abs(radius) < 1e-12:
            ring[:] = ring[0]
    faces = _quads(np.column_stack([ids, ids[:, 0]]))
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    used, faces = np.unique(faces, return_inverse=True)
    return Surface(np.reshape(rings, (-1, 3))[used], faces.reshape(-1, 3))


def cylinder(radius, height, sides=32):
    half = height / 2
    return lathe([(0, -half), (radius, -half), (radius, half), (0, half)], sides)


def cone(radius, height, sides=32):
    return lathe([(0, -height / 2), (radius, -height / 2), (0, height / 2)], sides)


def capsule(radius, height, sides=32):
    arc = np.linspace(0, np.pi / 2, sides // 4 + 1)
    top = [(radius * np.cos(a), height / 2 + radius * np.sin(a)) for a in arc]
    return lathe([(r, -z) for r, z in top[::-1]] + top[0 if height else 1 :], sides)


def sphere(radius, sides=32):
    return capsule(radius, 0, sides)


def cup(radius, height):
    """Walls and floor a tenth of the radius thick."""
    inner, floor = 0.9 * radius, 0.1 * radius
    profile = [(0, 0), (radius, 0), (radius, height), (inner, height), (inner, floor), (0, floor)]
    return lathe(profile)


def grid(size, cells=1, height=lambda x, y: 0 * x):
    """An open square that faces up."""
    x, y = np.meshgrid(*[np.linspace(-size / 2, size / 2, cells + 1)] * 2)
    points = np.stack([x, y, height(x, y)], axis=-1).reshape(-1, 3)
    return Surface(points, _quads(np.arange(len(points)).reshape(cells + 1, -1)))


def table(width=1.6, depth=0.8, height=0.75):
    """A top 4 cm thick on four legs of 6 cm, as five loose boxes."""
    corners = itertools.product((-1, 1), repeat=2)
    places = [(x * (width / 2 - 0.1), y * (depth / 2 - 0.1), height / 2 - 0.02) for x, y in corners]
    legs = [placed(box(0.06, 0.06, height - 0.04), offset=place) for place in places]
    return joined(placed(box(width, depth, 0.04), offset=(0, 0, height - 0.02)), *legs)


def placed(surface, turn=None, offset=(0, 0, 0), scale=1):
    """Scaled, turned, moved, and rounded to float32 as Blender would store it."""
    points = (Rotation.identity() if turn is None else turn).apply(surface.points * scale) + offset
    return Surface(points.astype(np.float32).astype(float), surface.triangles)


def flipped(surface):
    return Surface(surface.points, surface.triangles[:, ::-1])


def joined(*surfaces):
    starts = np.cumsum([0] + [len(surface.points) for surface in surfaces])
    triangles = [s.triangles + start for s, start in zip(surfaces, starts[:-1], strict=True)]
    return Surface(np.vstack([surface.points for surface in surfaces]), np.vstack(triangles))


def _quads(ids):
    a, b, c, d = ids[:-1, :-1], ids[:-1, 1:], ids[1:, 1:], ids[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
