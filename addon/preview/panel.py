"""The transport panel, which shows while a preview runs."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import FloatProperty

from ..callbacks import weakly
from ..panels.base import SidePanel, paragraph
from . import keeper, status
from .session import Session
from .transport import SPEEDS

_BUTTONS = {
    "RESET": "REW",
    "JUMP_BACK": "PREV_KEYFRAME",
    "STEP_BACK": "FRAME_PREV",
    "PLAY": "PLAY",
    "STEP": "FRAME_NEXT",
    "JUMP": "NEXT_KEYFRAME",
}
_drawn: list[object] = []  # what the panel last said
_mirroring: list[str] = []  # a slider, while the player's value is copied to it: that is no order


def _position(player: Any) -> float:
    return 100 * float(min(player.tick / player.end, 1)) if player.end else 0.0


def _scrub(sliders: Any, context: Any) -> None:
    session = keeper.current()
    if session and (player := session.player) and not _mirroring:
        player.seek(round(sliders.position / 100 * player.end))


def _change_speed(sliders: Any, context: Any) -> None:
    session = keeper.current()
    if session and (player := session.player) and not _mirroring:
        player.set_speed(round(sliders.speed, 3))


class RigidKitPreview(bpy.types.PropertyGroup):
    position: FloatProperty(
        name="Time",
        description="Drag to go back through what has been played",
        subtype="PERCENTAGE",
        min=0,
        max=100,
        precision=0,
        update=weakly(_scrub),
    )
    speed: FloatProperty(
        name="Speed",
        description="Simulated seconds in a real one. It does not change the result",
        default=1,
        min=SPEEDS[0],
        max=SPEEDS[-1],
        step=5,
        update=weakly(_change_speed),
    )


def refresh(session: Session) -> bool:
    """Bring the sliders up to date. Returns whether there is anything new to draw."""
    if (player := session.player) is not None:
        # A little over half a tick, so that a slider which is being dragged is left alone.
        _mirror("position", _position(player), within=60 / max(player.end, 1))
        _mirror("speed", player.speed, within=1e-3)
    said: list[object] = [status.line(session), *status.warnings(session)]
    changed, _drawn[:] = said != _drawn, said
    return changed


def _mirror(name: str, value: float, within: float) -> None:
    manager: Any = bpy.context.window_manager
    if abs(getattr(manager.rigidkit_preview, name) - value) > within:
        _mirroring.append(name)
        setattr(manager.rigidkit_preview, name, value)
        _mirroring.clear()


class RIGIDKIT_PT_preview(SidePanel):
    bl_label = "Preview"
    bl_order = 10

    @classmethod
    def poll(cls, context: Any) -> bool:
        return keeper.is_running()

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        if (session := keeper.current()) is None:
            return
        player, moment = session.player, session.moment
        if player is None or moment is None:
            layout.progress(factor=session.job.share, text=status.line(session))
            return
        row = layout.grid_flow(row_major=True, columns=len(_BUTTONS), even_columns=True, align=True)
        row.scale_x, row.scale_y = 4, 1.2
        for action, icon in _BUTTONS.items():
            shown = "PAUSE" if action == "PLAY" and player.playing else icon
            row.operator("rigidkit.preview_control", text="", icon=shown).action = action
        sliders, column = context.window_manager.rigidkit_preview, layout.column(align=True)
        times = f"{moment.time:.2f} of {player.end / player.tick_rate:.2f} s"
        column.prop(sliders, "position", text=times, translate=False)
        column.prop(sliders, "speed")
        figures = f"{moment.awake:,} awake, {status.cost_text(player.step_cost)}"
        paragraph(layout, context, figures)
        for text in status.warnings(session):
            paragraph(layout, context, text)
        if player.was_played:
            options = context.window_manager.rigidkit_bake
            bake = layout.operator("rigidkit.bake_run", icon="REC")
            bake.tolerance = options.tolerance if options.reduce else 0


CLASSES = (RigidKitPreview, RIGIDKIT_PT_preview)
