"""A joint between two objects, placed where they meet."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from .access import is_local
from .bodies import world_collection

_DISPLAY_SHARE = 0.25  # of the smaller object's diagonal, so that the axes show but do not hide it


def join(scene: Any, body: Any, base: Any, kind: str) -> Any:
    """A new constraint object of Blender's type `kind`. With no `base`, the world is the base."""
    ends = [end for end in (base, body) if end is not None]
    boxes = np.array([world_box(end) for end in ends])  # (ends, low and high, 3)
    holder: Any = bpy.data.objects.new(f"{kind.capitalize()} Joint", None)
    # On each axis, the middle of what the boxes share or of the gap between them.
    holder.location = (boxes[:, 0].max(axis=0) + boxes[:, 1].min(axis=0)) / 2
    holder.empty_display_type = "ARROWS"
    diagonal = np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1).min()
    holder.empty_display_size = _DISPLAY_SHARE * diagonal or 1.0
    holder.show_in_front = True
    _home(scene, body).objects.link(holder)
    world_collection(scene, "constraints").objects.link(holder)
    constraint = holder.rigid_body_constraint
    constraint.type, constraint.object1, constraint.object2 = kind, base, body
    if base is None:
        holder.rigidkit.joint.to_world = True
    return holder


def world_box(obj: Any) -> Array:
    """(2, 3): the lowest and the highest corner, in Blender's units."""
    matrix = np.array(obj.matrix_world)
    corners = np.array(obj.bound_box) @ matrix[:3, :3].T + matrix[:3, 3]
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def _home(scene: Any, obj: Any) -> Any:
    """The object's own collection, so that the joint is instanced and exported with it."""
    shown = set(scene.collection.children_recursive)
    homes = (one for one in obj.users_collection if one in shown and is_local(one))
    return next(homes, scene.collection)
