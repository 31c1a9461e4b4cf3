"""What the keyboard and the mouse do in play mode."""

from __future__ import annotations

import math
from typing import Any

from ..preview import transport
from ..preview.controls import Controls, area_under, picture_under
from ..preview.session import Session
from .chase import Chase
from .keys import MEANINGS
from .pilot import Pilot

TRANSPORT = {  # by key, and whether Shift is down
    ("P", False): "PLAY",
    ("COMMA", False): "JUMP_BACK",
    ("PERIOD", False): "JUMP",
    ("COMMA", True): "STEP_BACK",
    ("PERIOD", True): "STEP",
}
ORBIT = math.radians(0.4)  # for each pixel, as in Blender's own turntable
_ORBITING = ("MIDDLEMOUSE", "RIGHTMOUSE")
_ZOOMS = {"WHEELUPMOUSE": 1 / 1.2, "WHEELDOWNMOUSE": 1.2}
_PINCH = 0.005  # of the distance, for each pixel
_NEIGHBOURS = {"Q", "E", "F", "Z", "X", "V", "H"}  # a finger slips to these, and Blender would edit
_TYPING = {"TEXT_EDITOR", "CONSOLE"}
_MODIFIERS = {f"{side}_{key}" for side in ("LEFT", "RIGHT") for key in ("SHIFT", "CTRL", "ALT")}


class PlayControls(Controls):
    """It orbits the view itself: while Blender does, no release of a key would come here."""

    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._pilot = pilot
        self._orbiting_from: tuple[int, int] | None = None  # the pointer, while the button is down

    def handle(self, context: Any, event: Any, session: Session) -> bool:
        pilot = self._pilot
        if not event.type.startswith("TIMER"):
            pilot.keys.shift = event.shift
        taken = (
            self._on_key(context, event, session)
            or self._on_mouse(context, event, session)
            or super().handle(context, event, session)
        )
        if not taken and _may_hide_releases(event):
            pilot.keys.down.clear()
            self._orbiting_from = None
        if pilot.seat is not None:
            pilot.seat.chase.is_held = self._orbiting_from is not None
        pilot.send(session)
        return taken

    def _on_key(self, context: Any, event: Any, session: Session) -> bool:
        """They work all over the window, as a player's pointer strays."""
        keys, seat, key = self._pilot.keys, self._pilot.seat, event.type
        if event.value == "RELEASE" and key in keys.down:
            keys.down.remove(key)
            return True
        if event.value != "PRESS" or event.ctrl or event.alt or event.oskey:
            return False
        if (area := area_under(context, event)) is not None and area.type in _TYPING:
            return False
        if key in MEANINGS:
            keys.down.add(key)
            if session.player and not session.player.playing and not event.is_repeat:
                session.player.take_over()
        elif key == "TAB":
            if seat and not event.is_repeat:
                seat.move_on(-1 if event.shift else 1, session.moment)
        elif action := TRANSPORT.get((key, event.shift)):
            if not (event.is_repeat and action == "PLAY"):
                transport.act(action)
        else:
            return key in _NEIGHBOURS
        return True

    def _on_mouse(self, context: Any, event: Any, session: Session) -> bool:
        seat, player = self._pilot.seat, session.player
        if seat is None or player is None or player.pull is not None:
            self._orbiting_from = None
            return False
        if self._orbiting_from is not None and self._orbit(event, seat.chase):
            return True
        if not event.type.endswith("MOUSE") and not event.type.startswith("TRACKPAD"):
            return False
        area = area_under(context, event)
        if area is None or area.type != "VIEW_3D" or not picture_under(area, event):
            return False
        across, up = event.mouse_x - event.mouse_prev_x, event.mouse_y - event.mouse_prev_y
        if event.type in _ORBITING and event.value == "PRESS":
            self._orbiting_from = event.mouse_x, event.mouse_y
        elif event.type in _ZOOMS:
            seat.chase.zoom(_ZOOMS[event.type])
        elif event.type == "TRACKPADPAN":
            seat.chase.orbit(-ORBIT * across, -ORBIT * up)
        elif event.type == "TRACKPADZOOM":
            seat.chase.zoom(math.exp(-_PINCH * across))
        else:
            return False
        return True

    def _orbit(self, event: Any, chase: Chase) -> bool:
        assert self._orbiting_from is not None
        if event.type == "MOUSEMOVE":
            (x, y), self._orbiting_from = self._orbiting_from, (event.mouse_x, event.mouse_y)
            chase.orbit(ORBIT * (x - event.mouse_x), ORBIT * (y - event.mouse_y))
        elif event.type in _ORBITING and event.value == "RELEASE":
            self._orbiting_from = None
        else:
            return False
        return True


def _may_hide_releases(event: Any) -> bool:
    """Any press that Blender gets may open a menu or start a tool, which then gets all events."""
    harmless = event.type in _MODIFIERS or event.type in _ZOOMS
    return bool(event.type == "WINDOW_DEACTIVATE" or (event.value == "PRESS" and not harmless))
