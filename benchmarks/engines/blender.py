"""Blender's own rigid body bake (Bullet), at its defaults: 10 substeps, 10 iterations, no sleep.

It has no cone-twist joint; a generic one with limits on three angles stands in.
"""

from __future__ import annotations

import math
import time
from functools import cache
from typing import Any

import bpy
import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from grading import FRAME_RATE, Recording, frame_count
from rigidkit.engine import (
    Ball,
    Body,
    Box,
    Capsule,
    Collider,
    ConeTwist,
    Cylinder,
    Hinge,
    Hull,
    Joint,
    Shape,
    Sphere,
    TriangleMesh,
)
from rigidkit.engine.values import Quaternion, Vector
from setups import Setup

from . import CannotRun, angle_limits

SHAPE_TYPES = {
    Box: "BOX",
    Sphere: "SPHERE",
    Capsule: "CAPSULE",
    Cylinder: "CYLINDER",
    Hull: "CONVEX_HULL",
    TriangleMesh: "MESH",
}


def version() -> str:
    return f"Blender {bpy.app.version_string}"


def stage(setup: Setup, frames: int) -> Any:
    """A new file's scene that holds `setup`, and runs for `frames` frames after its first."""
    scene = _empty_scene(frames)
    _add_joints(scene, setup, _add_bodies(scene, setup.bodies))
    scene.frame_set(1)
    return scene


def simulate(setup: Setup) -> Recording:
    """The bake builds Bullet's world from the objects, steps it, and fills the cache."""
    frames = frame_count(setup)
    stage(setup, frames)

    matrices: dict[int, Any] = {}
    times: dict[int, float] = {}
    reading = 0.0  # the cache has stored the poses already, so our copy of them is not counted

    def copy_frame(scene: Any, _depsgraph: Any) -> None:
        nonlocal reading
        now = time.process_time()
        if scene.frame_current not in times:
            times[scene.frame_current] = now - reading
            matrices[scene.frame_current] = _matrices(scene, len(setup.bodies))
        reading += time.process_time() - now

    bpy.app.handlers.frame_change_post.append(copy_frame)
    try:
        start = time.process_time()
        bpy.ops.ptcache.bake_all(bake=True)
    finally:
        bpy.app.handlers.frame_change_post.remove(copy_frame)

    poses = np.array([matrices[2 + frame] for frame in range(frames)], np.float64)
    turns = Rotation.from_matrix(poses[..., :3, :3].reshape(-1, 3, 3), assume_valid=True)
    rotations = turns.as_quat().reshape(frames, -1, 4)
    return Recording(poses[..., :3, 3], rotations, times[1 + frames] - start, times[2] - start)


def _empty_scene(frames: int) -> Any:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.rigidbody.world_add()
    scene: Any = bpy.context.scene
    scene.render.fps = FRAME_RATE
    scene.frame_end = scene.rigidbody_world.point_cache.frame_end = 1 + frames
    scene.rigidbody_world.collection = bpy.data.collections.new("Bodies")
    scene.collection.children.link(scene.rigidbody_world.collection)
    return scene


def _add_bodies(scene: Any, bodies: tuple[Body, ...]) -> list[Any]:
    """An object for each body, and after all those, a child for each part of a compound."""
    mesh_of = cache(_mesh)

    def add(name: str, shape: Shape, position: Vector, rotation: Quaternion) -> Any:
        item = _placed(bpy.data.objects.new(name, mesh_of(shape)), position, rotation)
        scene.rigidbody_world.collection.objects.link(item)
        return item

    objects = [
        add(f"Body {k}", body.colliders[0].shape, body.position, body.rotation)
        for k, body in enumerate(bodies)
    ]
    roles = []
    for item, body in zip(objects, bodies, strict=True):
        first = body.colliders[0]
        if body.colliders == (Collider(first.shape, material=first.material),):
            roles.append((item, body, SHAPE_TYPES[type(first.shape)]))
            continue
        roles.append((item, body, "COMPOUND"))
        for k, part in enumerate(body.colliders):
            child = add(f"{item.name} part {k}", part.shape, part.position, part.rotation)
            child.parent = item
            roles.append((child, body, SHAPE_TYPES[type(part.shape)]))
    scene.frame_set(1)  # gives each object in the world's collection its rigid body
    for item, body, shape_type in roles:
        _configure(item.rigid_body, body, shape_type)
    return objects


def _placed(item: Any, position: Vector, rotation: Quaternion) -> Any:
    item.location = position
    item.rotation_mode = "QUATERNION"
    item.rotation_quaternion = (rotation[3], *rotation[:3])
    return item


def _mesh(shape: Shape) -> Any:
    if type(shape) not in SHAPE_TYPES:
        raise CannotRun(f"its benchmark takes no {type(shape).__name__}")
    mesh = bpy.data.meshes.new("Shape")
    if isinstance(shape, TriangleMesh):
        mesh.from_pydata(shape.points.tolist(), [], shape.triangles.tolist())
        return mesh
    signs = np.indices((2, 2, 2)).reshape(3, -1).T - 0.5
    if isinstance(shape, Hull):
        points = shape.points
    elif isinstance(shape, Box):
        points = signs * shape.size
    else:  # Blender sizes a round shape by the mesh's bounds, and a box is the cheapest such mesh
        width = 2 * shape.radius
        height = getattr(shape, "height", 0) + (0 if isinstance(shape, Cylinder) else width)
        points = signs * (width, width, height)
    mesh.from_pydata(points.tolist(), [], ConvexHull(points).simplices.tolist())
    return mesh


def _configure(settings: Any, body: Body, shape_type: str) -> None:
    collider = body.colliders[0]
    settings.type = "ACTIVE" if body.motion == "dynamic" else "PASSIVE"
    settings.collision_shape = shape_type
    settings.mass = body.mass
    settings.friction = collider.material.friction
    settings.restitution = collider.material.restitution
    settings.linear_damping = 1 - math.exp(-body.linear_damping)
    settings.angular_damping = 1 - math.exp(-body.angular_damping)
    settings.use_deactivation = False


def _add_joints(scene: Any, setup: Setup, objects: list[Any]) -> None:
    holders = scene.rigidbody_world.constraints = bpy.data.collections.new("Joints")
    scene.collection.children.link(holders)
    for joint in setup.joints:
        empty = bpy.data.objects.new("Joint", None)
        holders.objects.link(_placed(empty, joint.position, joint.rotation))
    scene.frame_set(1)  # gives each of them its constraint
    for holder, joint, ends in zip(holders.objects, setup.joints, setup.joint_ends(), strict=True):
        _configure_joint(holder.rigid_body_constraint, joint, *(objects[end] for end in ends))


def _configure_joint(constraint: Any, joint: Joint, base: Any, body: Any) -> None:
    constraint.type = {Ball: "POINT", Hinge: "HINGE", ConeTwist: "GENERIC"}[type(joint)]
    constraint.object1, constraint.object2 = base, body
    constraint.disable_collisions = not joint.collide
    limits = {f"ang_{axis}": limit for axis, limit in angle_limits(joint).items()}
    if constraint.type == "GENERIC":
        limits |= {f"lin_{axis}": (0.0, 0.0) for axis in "xyz"}
    for name, (least, most) in limits.items():
        setattr(constraint, f"use_limit_{name}", True)
        setattr(constraint, f"limit_{name}_lower", -most)  # Blender's angles run the other way
        setattr(constraint, f"limit_{name}_upper", -least)


def _matrices(scene: Any, count: int) -> Any:
    """Each body's (4, 4) world matrix, in the order in which the bodies were linked."""
    objects = scene.rigidbody_world.collection.objects
    columns = np.empty(16 * len(objects), np.float32)
    objects.foreach_get("matrix_world", columns)
    return columns.reshape(-1, 4, 4)[:count].swapaxes(1, 2)
