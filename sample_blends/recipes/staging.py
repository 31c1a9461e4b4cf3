"""Putting objects in the scene, and lighting and framing it."""

from __future__ import annotations

import math
from typing import Any

import bpy  # isort: skip  (the wheel has no mathutils until bpy is imported)
from mathutils import Vector

from .modelling import Model, Point


def place(collection: str, name: str, data: Any, at: Point, heading: float = 0) -> Any:
    """A new object in the named collection, turned `heading` degrees about Z."""
    if collection not in bpy.data.collections:
        bpy.context.scene.collection.children.link(bpy.data.collections.new(collection))
    item = bpy.data.objects.new(name, data)
    item.location, item.rotation_euler = at, (0, 0, math.radians(heading))
    bpy.data.collections[collection].objects.link(item)
    return item


def rigid(item: Any, shape: str, mass: float | None = None) -> Any:
    """Give the object one of Blender's own rigid bodies: a passive one, unless it has a mass."""
    bpy.context.view_layer.objects.active = item
    bpy.ops.rigidbody.object_add(type="PASSIVE" if mass is None else "ACTIVE")
    item.rigid_body.collision_shape = shape
    item.rigid_body.friction = 0.8
    item.rigid_body.mass = mass or 1
    return item


def constrain(
    name: str, kind: str, first: Any, second: Any, at: Point, turn: Point = (0, 0, 0)
) -> Any:
    """One of Blender's own constraints, on a new empty that is turned by degrees."""
    empty = place("Joints", name, None, at)
    empty.rotation_euler = [math.radians(angle) for angle in turn]
    empty.empty_display_type, empty.empty_display_size = "ARROWS", 0.3
    bpy.context.view_layer.objects.active = empty
    bpy.ops.rigidbody.constraint_add(type=kind)
    empty.rigid_body_constraint.object1, empty.rigid_body_constraint.object2 = first, second
    return empty.rigid_body_constraint


def sea(level: float) -> None:
    place("Scenery", "Sea", Model("Sea").rod("Sea", 120, 0.1).mesh(), (0, 0, level))


def light_and_frame(eye: Point, target: Point) -> None:
    """Add daylight and a camera, and make the file open on the camera's view."""
    scene: Any = bpy.context.scene
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.4, 0.5, 0.66, 1)
    scene.view_settings.view_transform = "Standard"

    sun = place("Stage", "Sun", bpy.data.lights.new("Sun", "SUN"), (-8, -8, 14))
    sun.rotation_euler = (math.radians(46), 0, math.radians(-42))
    sun.data.energy, sun.data.color, sun.data.angle = 2.7, (1, 0.92, 0.78), 0.08

    back = Vector(eye) - Vector(target)
    rotation = back.to_track_quat("Z", "Y")
    scene.camera = place("Stage", "Camera", bpy.data.cameras.new("Camera"), eye)
    scene.camera.rotation_euler = rotation.to_euler()

    areas = (area for screen in bpy.data.screens for area in screen.areas)
    for view in (area.spaces[0] for area in areas if area.type == "VIEW_3D"):
        view.region_3d.view_location, view.region_3d.view_rotation = target, rotation
        view.region_3d.view_distance = 0.75 * back.length  # a viewport sees wider than a camera
        view.shading.show_shadows = view.shading.show_cavity = True
        view.overlay.show_floor = view.overlay.show_axis_x = view.overlay.show_axis_y = False
