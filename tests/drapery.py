"""Cloth and ropes to lay over bodies, and those bodies as meshes for an outside judge."""

import numpy as np
from scipy.spatial.transform import Rotation

import surfaces
from piercing import piercing, piercing_edges
from rigidkit.engine import (
    Body,
    Box,
    Capsule,
    Cloth,
    Collider,
    Cone,
    Cylinder,
    Hull,
    MultiSphere,
    Rope,
    Sphere,
    TriangleMesh,
)
from worlds import turn

LYING = turn("x", 90)  # a round shape's axis then runs along Y


def sheet(center, side=9, width=1.2, degrees=(0, 0, 17), **settings):
    """A square cloth of `side` x `side` particles."""
    flat = surfaces.grid(width, side - 1)
    points = Rotation.from_euler("xyz", degrees, degrees=True).apply(flat.points) + center
    return Cloth(points, flat.triangles, **settings)


def rope(corners, count, **settings):
    """`count` particles, evenly along the line through `corners`."""
    corners = np.array(corners, float)
    way = np.append(0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum())
    even = np.linspace(0, way[-1], count)
    return Rope(np.transpose([np.interp(even, way, axis) for axis in corners.T]), **settings)


def as_mesh(surface):
    return TriangleMesh(surface.points, surface.triangles)


def outline(shape, sides=16):
    """A mesh whose vertices lie on `shape`."""
    match shape:
        case Sphere(radius):
            return surfaces.sphere(radius, sides)
        case Capsule(radius, height):
            return surfaces.capsule(radius, height, sides)
        case Cylinder(radius, height):
            return surfaces.cylinder(radius, height, sides)
        case Cone(radius, height):
            return surfaces.cone(radius, height, sides)
        case Box(size):
            return surfaces.box(*size)
        case MultiSphere(centers, radii):
            ball = surfaces.sphere(1, sides).points
            return surfaces.convex(
                np.vstack([ball * r + c for c, r in zip(centers, radii, strict=True)])
            )
        case Hull():
            return surfaces.convex(shape.points)
    return shape


class Judge:
    """Counts the edges of a soft body and a body that pass through the other."""

    def __init__(self, soft, body):
        self.soft, self.body = soft, body
        self.mesh = surfaces.joined(
            *(
                surfaces.placed(outline(own.shape), Rotation.from_quat(own.rotation), own.position)
                for own in body.definition.colliders
            )
        )

    def __call__(self):
        points, definition = self.soft.positions, self.soft.definition
        corners = (
            Rotation.from_quat(self.body.rotation).apply(self.mesh.points) + self.body.position
        )
        if isinstance(definition, Cloth):
            return piercing_edges(points, definition.triangles, corners, self.mesh.triangles)
        return piercing(points[definition.links], corners[self.mesh.triangles])


def obstacles():
    """Colliders of every kind, blunt and sharp, that reach at most 0.45 m above their origins."""
    corner_up = tuple(Rotation.align_vectors([(0, 0, 1)], [(1, 1, 1)])[0].as_quat())
    needle = [(0.03, 0, -0.4), (-0.02, 0.03, -0.4), (-0.02, -0.03, -0.4), (0, 0, 0.4)]
    fin = TriangleMesh([(0, -2, 0.3), (0, 2, 0.3), (0, 0, -1)], [(0, 1, 2)])
    posts = [(x, y, 0) for x in (-0.2, 0.2) for y in (-0.2, 0.2)]
    return {
        "sphere": [Collider(Sphere(0.35))],
        "marble": [Collider(Sphere(0.03), position=(0, 0, 0.3))],
        "box": [Collider(Box((0.5, 0.5, 0.6)))],
        "box's corner": [Collider(Box((0.5, 0.5, 0.5)), rotation=corner_up)],
        "capsule": [Collider(Capsule(0.2, 0.5), rotation=LYING)],
        "wire": [Collider(Capsule(0.004, 3), position=(0, 0, 0.3), rotation=LYING)],
        "cylinder": [Collider(Cylinder(0.3, 0.6))],
        "rod": [Collider(Cylinder(0.01, 3), position=(0, 0, 0.3), rotation=LYING)],
        "cone": [Collider(Cone(0.3, 0.8))],
        "multi-sphere": [Collider(MultiSphere([(0, -0.25, 0.1), (0, 0.3, 0.25)], [0.2, 0.04]))],
        "hull": [Collider(Hull(np.random.default_rng(4).uniform(-0.35, 0.35, (30, 3))))],
        "needle": [Collider(Hull(needle))],
        "compound": [Collider(Box((0.04, 0.04, 0.6)), position=place) for place in posts],
        "mesh ball": [Collider(as_mesh(surfaces.sphere(0.35, 16)))],
        "mesh cup": [Collider(as_mesh(surfaces.cup(0.3, 0.3)))],
        "mesh spike": [Collider(as_mesh(surfaces.flipped(surfaces.cone(0.1, 0.8, 12))))],
        "mesh fin": [Collider(fin)],
    }


def drape_all(world, height=0.5, **settings):
    """A sheet above each of the obstacles, side by side. Returns their judges by name."""
    judges = {}
    for place, (name, colliders) in enumerate(obstacles().items()):
        body = world.add(Body(colliders, position=(4 * place, 0, 0), motion="static"))
        cloth = world.add(sheet((4 * place + 0.03, 0.02, height), **settings))
        judges[name] = Judge(cloth, body)
    return judges


def pierced(world, judges, seconds, interval):
    """The most edges that each judge ever finds, for those that find any."""
    worst = dict.fromkeys(judges, 0)
    for _ in range(round(seconds / interval)):
        world.step(interval)
        worst = {name: max(worst[name], judge()) for name, judge in judges.items()}
    return {name: count for name, count in worst.items() if count}
