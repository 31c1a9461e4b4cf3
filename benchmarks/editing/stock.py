"""The scenes that are timed in the window. They are built there, as its Blender may be older."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import bpy

PROP_EVERY = 10  # one object in so many is a prop; the rest are terrain
SPACING = 3.0  # m
PRIMITIVES = ("cube", "cylinder", "ico_sphere", "cone")

Cube = tuple[Sequence[float], Sequence[float], Sequence[float]]  # size, position, (x, y, z, w)


def level(count: int) -> None:
    """A grid of objects that share four meshes, with one prop selected."""
    terrain, props = _start_afresh()
    meshes = [_primitive(kind) for kind in PRIMITIVES]
    side = math.ceil(math.sqrt(count))
    for index in range(count):
        item = bpy.data.objects.new(f"Thing {index:05}", meshes[index % len(meshes)])
        item.location = SPACING * (index % side), SPACING * (index // side), 0
        (terrain if index % PROP_EVERY else props).objects.link(item)
    props.objects[0].select_set(True)
    bpy.context.view_layer.objects.active = props.objects[0]


def pile(cubes: Sequence[Cube]) -> None:
    """The first cube is the ground, and the others are props."""
    terrain, props = _start_afresh()
    mesh = _primitive("cube", size=1)
    for index, (size, position, (*axis, w)) in enumerate(cubes):
        item = bpy.data.objects.new(f"Body {index}", mesh)
        item.scale, item.location = size, position
        item.rotation_mode, item.rotation_quaternion = "QUATERNION", (w, *axis)
        (props if index else terrain).objects.link(item)


def _start_afresh() -> list[Any]:
    """Open an empty file. Returns its collections Terrain and Props."""
    bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)
    collections = [bpy.data.collections.new(name) for name in ("Terrain", "Props")]
    for collection in collections:
        bpy.context.scene.collection.children.link(collection)
    return collections


def _primitive(kind: str, **options: float) -> Any:
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**options)
    item = bpy.context.view_layer.objects.active
    mesh = item.data
    bpy.data.objects.remove(item)
    return mesh
