"""Blender's own rigid body bake (Bullet), at its defaults: 10 substeps, 10 iterations, no sleep."""

from __future__ import annotations

import math
import time
from typing import Any

import bpy
import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from grading import FRAME_RATE, Recording, frame_count
from rigidkit.engine import Body, Box, Collider, Hull, Shape, Sphere, TriangleMesh
from scenes import Pivot, Setup

from . import CannotRun

SHAPE_TYPES = {Box: "BOX", Sphere: "SPHERE", Hull: "CONVEX_HULL", TriangleMesh: "MESH"}


def version() -> str:
    return f"Blender {bpy.app.version_string}"


def simulate(setup: Setup) -> Recording:
    """The time covers the bake alone: neither making the objects nor reading their poses."""
    frames = frame_count(setup)
    scene = _empty_scene(frames)
    objects = _add_bodies(scene, setup.bodies)
    for pivot in setup.pivots:
        _add_pivot(scene, pivot, objects)
    scene.frame_set(1)

    start = time.process_time()
    bpy.ops.ptcache.bake_all(bake=True)
    cpu_seconds = time.process_time() - start

    matrices = np.array([_matrices(scene, 2 + frame, len(objects)) for frame in range(frames)])
    rotations = Rotation.from_matrix(matrices[..., :3, :3].reshape(-1, 3, 3)).as_quat()
    return Recording(matrices[..., :3, 3], rotations.reshape(frames, -1, 4), cpu_seconds)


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
    shapes = [_only_shape(body) for body in bodies]
    meshes = {shape: _mesh(shape) for shape in dict.fromkeys(shapes)}
    objects = [bpy.data.objects.new(f"Body {k}", meshes[shape]) for k, shape in enumerate(shapes)]
    for item, body in zip(objects, bodies, strict=True):
        item.location = body.position
        item.rotation_mode = "QUATERNION"
        item.rotation_quaternion = (body.rotation[3], *body.rotation[:3])
        scene.rigidbody_world.collection.objects.link(item)
    scene.frame_set(1)  # gives each object in the world's collection its rigid body
    for item, body in zip(objects, bodies, strict=True):
        _configure(item.rigid_body, body)
    return objects


def _only_shape(body: Body) -> Shape:
    first = body.colliders[0]
    if body.colliders != (Collider(first.shape, material=first.material),):
        raise CannotRun("its benchmark takes one centred shape a body")
    if type(first.shape) not in SHAPE_TYPES:
        raise CannotRun(f"its benchmark takes no {type(first.shape).__name__}")
    return first.shape


def _mesh(shape: Shape) -> Any:
    mesh = bpy.data.meshes.new("Shape")
    if isinstance(shape, TriangleMesh):
        mesh.from_pydata(shape.points.tolist(), [], shape.triangles.tolist())
        return mesh
    signs = np.indices((2, 2, 2)).reshape(3, -1).T - 0.5
    if isinstance(shape, Hull):
        points = shape.points
    elif isinstance(shape, Box):
        points = signs * shape.size
    else:  # Blender sizes a sphere by the mesh's bounds, and a cube is the cheapest such mesh
        points = signs * 2 * shape.radius
    mesh.from_pydata(points.tolist(), [], ConvexHull(points).simplices.tolist())
    return mesh


def _configure(settings: Any, body: Body) -> None:
    (collider,) = body.colliders
    settings.type = "ACTIVE" if body.motion == "dynamic" else "PASSIVE"
    settings.collision_shape = SHAPE_TYPES[type(collider.shape)]
    settings.mass = body.mass
    settings.friction = collider.material.friction
    settings.restitution = collider.material.restitution
    settings.linear_damping = 1 - math.exp(-body.linear_damping)
    settings.angular_damping = 1 - math.exp(-body.angular_damping)
    settings.use_deactivation = False


def _add_pivot(scene: Any, pivot: Pivot, objects: list[Any]) -> None:
    holder: Any = bpy.data.objects.new("Pivot", None)
    holder.location = pivot.point
    scene.collection.objects.link(holder)
    scene.view_layers[0].objects.active = holder
    bpy.ops.rigidbody.constraint_add(type="POINT")
    holder.rigid_body_constraint.object1 = objects[pivot.first]
    holder.rigid_body_constraint.object2 = objects[pivot.second]


def _matrices(scene: Any, frame: int, count: int) -> Any:
    """Each body's (4, 4) world matrix, in the order in which the bodies were linked."""
    scene.frame_set(frame)
    columns = np.empty(16 * count, np.float32)
    scene.rigidbody_world.collection.objects.foreach_get("matrix_world", columns)
    return columns.reshape(count, 4, 4).swapaxes(1, 2).astype(np.float64)
