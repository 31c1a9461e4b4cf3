"""Selecting and framing an object, wherever it is hidden."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ...exporter.scene import SceneBody
from .joining import world_box

_SENSOR = 72.0  # mm, the width of the viewport's camera
_ROOM = 2.5  # the view's longer side in the object's diameters, so that the shorter one holds it
_LEAST_RADIUS = 0.5  # in Blender's units, for what has no size
_SPOT_RADIUS = 2.0  # m round a place on a large object, such as a crack in a floor


def select_only(view_layer: Any, obj: Any) -> bool:
    """Open the eyes that hide `obj`, and make it the selection. Returns whether that worked.

    What is disabled or excluded stays so, since that can decide whether it is exported.
    """
    active = view_layer.objects.active
    if active and active != obj and active.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    for other in list(view_layer.objects.selected):
        other.select_set(False, view_layer=view_layer)
    _open_eyes(view_layer.layer_collection, obj)
    view_layer.update()
    if obj not in view_layer.objects.values():
        return False
    obj.hide_set(False, view_layer=view_layer)
    obj.select_set(True, view_layer=view_layer)
    view_layer.objects.active = obj  # even if it is disabled, so that the panels show it
    return bool(obj.select_get(view_layer=view_layer))


def sphere_around(obj: Any, entry: SceneBody | None, unit: float) -> tuple[Array, float]:
    """In Blender's units. Only its body knows where an instance or a disabled object is."""
    if entry is None or entry.visual is None or not len(entry.visual.positions):
        low, high = world_box(obj)
        center = np.array(entry.body.position) / unit if entry else (low + high) / 2
        return center, float(np.linalg.norm(high - low)) / 2 or _LEAST_RADIUS
    from mathutils import Quaternion  # in the bpy wheel it exists only once bpy is imported

    x, y, z, w = entry.body.rotation
    low, high = entry.visual.positions.min(axis=0), entry.visual.positions.max(axis=0)
    center = np.array(Quaternion((w, x, y, z)).to_matrix()) @ (low + high) / 2 + entry.body.position
    return center / unit, float(np.linalg.norm(high - low)) / 2 / unit or _LEAST_RADIUS


def sphere_at(position: Any, radius: float, unit: float) -> tuple[Array, float]:
    """In Blender's units, round a `position` in metres on an object of that `radius`."""
    return np.divide(position, unit), min(radius, _SPOT_RADIUS / unit)


def sphere_showing(position: Any, center: Array, radius: float, unit: float) -> tuple[Array, float]:
    """An object's own sphere where that shows the `position` well, or else one round that."""
    place, near = sphere_at(position, radius, unit)
    is_shown = near == radius and np.linalg.norm(place - center) <= 2 * radius  # there is room
    return (center, radius) if is_shown else (place, near)


def frame(space: Any, obj: Any, center: Array, radius: float) -> None:
    if space.local_view and obj.select_get():
        obj.local_view_set(space, True)
    view = space.region_3d
    if view.view_perspective == "CAMERA":
        view.view_perspective = "PERSP"
    view.view_location = center
    view.view_distance = 2 * radius * _ROOM * space.lens / _SENSOR


def _open_eyes(layer: Any, obj: Any) -> bool:
    """Of the layer collections on one way down to `obj`. Returns whether there is such a way."""
    if layer.exclude:
        return False
    here = obj in layer.collection.objects.values()
    found = here or any(_open_eyes(child, obj) for child in layer.children)
    if found and layer.hide_viewport:
        layer.hide_viewport = False
    return found
