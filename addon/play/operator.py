"""The Play button."""

from typing import Any

import bpy

from ..preview import keeper, status
from ..preview.operators import Previewing, PreviewListener
from . import hud
from .controls import PlayControls
from .pilot import Pilot


class RIGIDKIT_OT_play(Previewing):
    bl_idname = "rigidkit.play"
    bl_label = "Play"
    bl_description = (
        "Walk or drive the active body through the preview with WASD or the arrows, or stop doing "
        "so. The file is not changed"
    )

    def pilot(self, context: Any) -> Pilot:
        views = [area for area in context.window.screen.areas if area.type == "VIEW_3D"]
        largest = max(views, key=lambda area: area.width * area.height, default=None)
        area = context.area if context.area in views else largest
        return Pilot(context.view_layer.objects.active, area and area.spaces.active)

    def listen(self, context: Any, pilot: Any) -> PreviewListener:
        return PreviewListener(
            context, PlayControls(pilot), lambda: _hints(pilot), lambda: _draw(pilot)
        )


def _hints(pilot: Pilot) -> status.Hints:
    seat = pilot.seat
    return hud.hints(seat.hero, len(seat.playables) > 1) if seat else hud.hints(None, False)


def _draw(pilot: Pilot) -> None:
    session, seat = keeper.current(), pilot.seat
    if seat and session and session.moment and bpy.context.view_layer == session.layer:
        hud.draw(seat.board, seat.hero, session.moment, seat.has_fallen(session.moment))
    else:
        status.draw_line()
