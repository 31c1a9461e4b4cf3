"""What the mouse and the keyboard do over a 3D view while a preview runs."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...engine.values import Vector
from . import transport
from .grab import vector
from .player import Player, Ray
from .session import Session

KEYS = {  # by key, and whether Shift is down
    ("SPACE", False): "PLAY",
    ("R", False): "RESET",
    ("LEFT_ARROW", False): "STEP_BACK",
    ("RIGHT_ARROW", False): "STEP",
    ("LEFT_ARROW", True): "JUMP_BACK",
    ("RIGHT_ARROW", True): "JUMP",
    ("DOWN_ARROW", False): "SLOWER",
    ("UP_ARROW", False): "FASTER",
}
# Blender's keys that would edit an object unseen, as it is shown somewhere else.
_EDITS = {"G", "R", "S", "I", "K", "D", "TAB"}
_WHEEL = {"WHEELUPMOUSE": 0.1, "WHEELDOWNMOUSE": -0.1}  # of the distance to a body that is held
_GIZMOS = (90, 290)  # pixels at a scale of 1: the corner with the view's own buttons


class Controls:
    def __init__(self) -> None:
        self._dragging_in: int | None = None  # the region's pointer, while the button is down

    def handle(self, context: Any, event: Any, session: Session) -> bool:
        """Returns whether the event was the preview's."""
        player = session.player
        if player is None or session.cast is None:
            return False
        unit = session.cast.metres_per_unit
        if self._dragging_in is not None and self._drag(context, event, player, unit):
            return True
        area = area_under(context, event)
        if (
            area is None
            or area.type != "VIEW_3D"
            or event.value != "PRESS"
            or event.ctrl
            or event.oskey
        ):
            return False
        if not event.alt and (action := KEYS.get((event.type, event.shift))):
            if not (event.is_repeat and action in ("PLAY", "RESET")):
                transport.act(action)
            return True
        region = picture_under(area, event)
        if region is None or _is_on_gizmo(context, area, region, event):
            return False
        if event.type == "LEFTMOUSE" and not (event.alt or event.shift):  # those may navigate
            self._dragging_in = region.as_pointer()
            player.grab(_ray(region, event, unit))
            return True
        return event.type in _EDITS

    def _drag(self, context: Any, event: Any, player: Player, unit: float) -> bool:
        regions = (region for area in _views(context) for region in area.regions)
        region = next((each for each in regions if each.as_pointer() == self._dragging_in), None)
        let_go = event.type == "LEFTMOUSE" and event.value == "RELEASE"
        if region is None or let_go or event.type == "WINDOW_DEACTIVATE":
            self._dragging_in = None
            player.release()
            return let_go
        if event.type == "MOUSEMOVE":
            player.drag(_ray(region, event, unit), _facing(region))
        elif event.type in _WHEEL and player.pull is not None:
            player.push(_ray(region, event, unit)[1], _WHEEL[event.type])
        else:
            return False
        return True


def _views(context: Any) -> list[Any]:
    return [area for area in context.window.screen.areas if area.type == "VIEW_3D"]


def _contains(box: Any, event: Any) -> bool:
    return bool(0 <= event.mouse_x - box.x < box.width and 0 <= event.mouse_y - box.y < box.height)


def area_under(context: Any, event: Any) -> Any:
    return next((area for area in context.window.screen.areas if _contains(area, event)), None)


def picture_under(area: Any, event: Any) -> Any:
    """The region with the 3D picture, unless a bar lies over it at the pointer."""
    under = [region for region in area.regions if _contains(region, event)]
    return under[0] if [region.type for region in under] == ["WINDOW"] else None


def _is_on_gizmo(context: Any, area: Any, region: Any, event: Any) -> bool:
    space = area.spaces.active
    bars = [bar for bar in area.regions if bar.type == "UI" and bar.width > 1]
    right = min([region.x + region.width, *(bar.x for bar in bars if bar.x > region.x)])
    width, height = (side * context.preferences.system.ui_scale for side in _GIZMOS)
    cornered = event.mouse_x > right - width and event.mouse_y > region.y + region.height - height
    return bool(cornered and space.show_gizmo and space.show_gizmo_navigate)


def _ray(region: Any, event: Any, unit: float) -> Ray:
    from bpy_extras import view3d_utils  # in the bpy wheel it exists only once bpy is imported

    point = event.mouse_x - region.x, event.mouse_y - region.y
    origin = view3d_utils.region_2d_to_origin_3d(region, region.data, point)
    direction = view3d_utils.region_2d_to_vector_3d(region, region.data, point)
    return vector(np.array(origin, np.float64) * unit), vector(np.array(direction, np.float64))


def _facing(region: Any) -> Vector:
    return vector(np.array(region.data.view_matrix, np.float64)[2, :3])
