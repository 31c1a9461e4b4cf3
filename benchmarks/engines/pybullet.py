"""pybullet at its defaults: 240 steps a second, at most 50 iterations, no sleep.

Bodies are plain rigid bodies, which are quicker than its default articulated ones. Those have no
hinge and no limits: two ball joints stand in for a hinge, and one for a cone-twist joint.
"""

from __future__ import annotations

import math
import tempfile
import time
from functools import cache
from importlib.metadata import version as package_version
from pathlib import Path
from typing import Any

import numpy as np
import pybullet as bullet
from scipy.spatial import ConvexHull

from grading import FRAME_RATE, Recording, frame_count
from rigidkit.engine import (
    Body,
    Box,
    Capsule,
    Collider,
    Cylinder,
    Hinge,
    Hull,
    Shape,
    Sphere,
    TriangleMesh,
)
from setups import Setup

from . import CannotRun, joint_frame

STEPS = 240 // FRAME_RATE
HINGE_HALF_LENGTH = 0.05  # m from a hinge's centre to each of its two ball joints


def version() -> str:
    return f"pybullet {package_version('pybullet')}"


def simulate(setup: Setup) -> Recording:
    bullet.connect(bullet.DIRECT)
    try:
        with tempfile.TemporaryDirectory() as folder:
            return _run(setup, _describe_shapes(setup, Path(folder)))
    finally:
        bullet.disconnect()


def _run(setup: Setup, descriptions: list[dict[str, Any]]) -> Recording:
    dynamic = np.flatnonzero(setup.dynamic()).tolist()
    times, frames = [time.process_time()], []
    bullet.setGravity(0, 0, -9.81)
    shapes = {id(each): each for each in descriptions}
    made = {key: _make_shape(description) for key, description in shapes.items()}
    ids = [
        _add(body, made[id(each)]) for body, each in zip(setup.bodies, descriptions, strict=True)
    ]
    _add_joints(setup, ids)
    for _ in range(frame_count(setup)):
        for _ in range(STEPS):
            bullet.stepSimulation()
        frames.append([bullet.getBasePositionAndOrientation(ids[index]) for index in dynamic])
        times.append(time.process_time())
    poses = np.array([[(*position, *rotation) for position, rotation in row] for row in frames])
    return Recording.of_dynamic(setup, poses, times[-1] - times[0], times[1] - times[0])


def _describe_shapes(setup: Setup, folder: Path) -> list[dict[str, Any]]:
    """For each body, the arguments that make its shape: the same object for the same colliders."""

    @cache
    def describe(colliders: tuple[Collider, ...]) -> dict[str, Any]:
        first = colliders[0]
        if colliders == (Collider(first.shape, material=first.material),):
            return _arguments(first.shape)
        parts = [_arguments(collider.shape) for collider in colliders]
        return {
            "shapeTypes": [part["shapeType"] for part in parts],
            "radii": [part.get("radius", 0) for part in parts],
            "lengths": [part.get("height", 0) for part in parts],
            "halfExtents": [part.get("halfExtents", (0, 0, 0)) for part in parts],
            "fileNames": [_hull_file(collider.shape, folder) for collider in colliders],
            "meshScales": [(1, 1, 1)] * len(parts),
            "collisionFramePositions": [collider.position for collider in colliders],
            "collisionFrameOrientations": [collider.rotation for collider in colliders],
        }

    return [describe(body.colliders) for body in setup.bodies]


def _arguments(shape: Shape) -> dict[str, Any]:
    if isinstance(shape, Box):
        return {"shapeType": bullet.GEOM_BOX, "halfExtents": [side / 2 for side in shape.size]}
    if isinstance(shape, Sphere):
        return {"shapeType": bullet.GEOM_SPHERE, "radius": shape.radius}
    if isinstance(shape, Capsule | Cylinder):
        kind = bullet.GEOM_CAPSULE if isinstance(shape, Capsule) else bullet.GEOM_CYLINDER
        return {"shapeType": kind, "radius": shape.radius, "height": shape.height}
    if isinstance(shape, Hull):
        return {"shapeType": bullet.GEOM_MESH, "vertices": shape.points.tolist()}
    if isinstance(shape, TriangleMesh):
        points, indices = shape.points.tolist(), shape.triangles.ravel().tolist()
        return {"shapeType": bullet.GEOM_MESH, "vertices": points, "indices": indices}
    raise CannotRun(f"its benchmark takes no {type(shape).__name__}")


def _hull_file(shape: Shape, folder: Path) -> str:
    """A compound takes its hulls only from files."""
    if not isinstance(shape, Hull):
        return ""
    lines = [f"v {x} {y} {z}" for x, y, z in shape.points.tolist()]
    lines += [f"f {a} {b} {c}" for a, b, c in ConvexHull(shape.points).simplices + 1]
    path = folder / f"{hash(shape)}.obj"
    path.write_text("\n".join(lines) + "\n", encoding="ascii")
    return str(path)


def _make_shape(description: dict[str, Any]) -> int:
    if "shapeTypes" in description:
        return bullet.createCollisionShapeArray(**description)
    return bullet.createCollisionShape(**description)


def _add(body: Body, shape: int) -> int:
    added = bullet.createMultiBody(
        baseMass=body.mass if body.motion == "dynamic" else 0,
        baseCollisionShapeIndex=shape,
        basePosition=body.position,
        baseOrientation=body.rotation,
        useMaximalCoordinates=True,
    )
    material = body.colliders[0].material  # two bodies' values multiply, as in Blender
    bullet.changeDynamics(
        added,
        -1,
        lateralFriction=material.friction,
        restitution=material.restitution,
        linearDamping=1 - math.exp(-body.linear_damping),
        angularDamping=1 - math.exp(-body.angular_damping),
    )
    return added


def _add_joints(setup: Setup, ids: list[int]) -> None:
    for joint, ends in zip(setup.joints, setup.joint_ends(), strict=True):
        base, body = (ids[end] for end in ends)
        frames = [joint_frame(joint, setup.bodies[end]) for end in ends]
        for along in (-HINGE_HALF_LENGTH, HINGE_HALF_LENGTH) if isinstance(joint, Hinge) else (0,):
            pivots = [(point + turn.apply((0, 0, along))).tolist() for point, turn in frames]
            bullet.createConstraint(
                base, -1, body, -1, bullet.JOINT_POINT2POINT, (0, 0, 0), *pivots
            )
        bullet.setCollisionFilterPair(base, body, -1, -1, joint.collide)
