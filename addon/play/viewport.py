"""Borrowing a 3D view. A file stores its views, so a save gives it back for the moment."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ...exporter.rotations import quaternion, rotation_matrix
from ..blocks import by_uid
from ..handlers import install, uninstall
from .chase import Shot

# The perspective comes last, so that a camera which is locked to the view is never moved.
_POSE = ("view_location", "view_rotation", "view_distance", "is_orthographic_side_view")

_borrowed: list[Viewport] = []


class Viewport:
    """One view, which may be maximised, hidden or closed at any time."""

    def __init__(self, space: Any) -> None:
        self._pointer = space.region_3d.as_pointer()
        self._own: dict[str, Any] = {}  # as the artist had it
        self._locks: tuple[bool, int | None] = False, None  # to the cursor, and to an object
        self._has_lines = False  # to parents, which Blender would draw to where those started
        self._rotation: tuple[float, ...] | None = None  # that was last written

    @property
    def is_borrowed(self) -> bool:
        return self in _borrowed

    def show(self, shot: Shot, metres_per_unit: float) -> None:
        if (space := self._space()) is None:
            return
        if not self.is_borrowed:
            self._borrow(space)
        view, (x, y, z, w) = space.region_3d, quaternion(shot.axes)
        if view.view_perspective != "PERSP":
            view.view_perspective = "PERSP"
        view.view_location = (shot.pivot / metres_per_unit).tolist()
        view.view_rotation, view.view_distance = (w, x, y, z), shot.distance / metres_per_unit
        self._rotation = view.view_rotation[:]

    def turned_to(self) -> Array | None:
        """Where it looks, if Blender's own keys or gizmo have turned it since the last `show`."""
        space = self._space()
        if space is None or self._rotation in (None, space.region_3d.view_rotation[:]):
            return None
        w, x, y, z = space.region_3d.view_rotation
        return -rotation_matrix((x, y, z, w))[:, 2]

    def give_back(self) -> None:
        if not self.is_borrowed:
            return
        _borrowed.remove(self)
        self._rotation = None
        if (space := self._space()) is not None:
            for name, value in self._own.items():
                setattr(space.region_3d, name, value)
            space.overlay.show_relationship_lines = self._has_lines
            space.lock_cursor, uid = self._locks
            if uid is not None:
                space.lock_object = by_uid(bpy.data.objects).get(uid)

    def _borrow(self, space: Any) -> None:
        view, target = space.region_3d, space.lock_object
        self._own = {name: np.array(getattr(view, name)).tolist() for name in _POSE}
        self._own["view_perspective"] = view.view_perspective
        self._locks = space.lock_cursor, target.session_uid if target else None
        self._has_lines = space.overlay.show_relationship_lines
        space.lock_cursor = space.overlay.show_relationship_lines = False
        if target:
            space.lock_object = None
        _borrowed.append(self)
        install(_hooks())

    def _space(self) -> Any:
        areas = (area for screen in bpy.data.screens for area in screen.areas)
        spaces: Any = (space for area in areas for space in area.spaces if space.type == "VIEW_3D")
        return next(
            (s for s in spaces if s.region_3d and s.region_3d.as_pointer() == self._pointer), None
        )


def unregister() -> None:
    uninstall(_hooks())


def _hooks() -> list[tuple[Any, Any]]:
    return [(bpy.app.handlers.save_pre, _saving)]


def _saving(*_: Any) -> None:
    for each in list(_borrowed):
        each.give_back()
