"""What a preview says about itself, in the viewport and in the status bar."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy

from ...exporter.wording import counted
from ..background import progress_text
from . import keeper
from .run import Moment
from .session import Session

Hints = Sequence[tuple[str, str]]  # icons, which may be empty, and what their keys do
Colour = tuple[float, float, float, float]

HINTS = (
    ("MOUSE_LMB_DRAG", "Grab and Throw"),
    ("EVENT_SPACEKEY", "Play/Pause"),
    ("", "←/→ Step"),
    ("EVENT_SHIFT", "←/→ Jump"),
    ("", "↑/↓ Speed"),
    ("EVENT_R", "Reset"),
    ("EVENT_ESC", "Stop"),
)
_MARGIN = 14  # pixels at a scale of 1
_WIDE = {
    "EVENT_SPACEKEY": 3,
    "EVENT_ESC": 1.5,
    "EVENT_TAB": 1.5,
}  # gaps after icons that spill over their place
_OUTLINE = 6  # blf's number for it
PLAIN, WARNING = (1.0, 1.0, 1.0, 1.0), (1.0, 0.75, 0.3, 1.0)
NEWS_LASTS, NEWS_FADES = 4.0, 1.0  # s in all, and of those the last
_NEWS = (0.65, 0.95, 1.0)


def line(session: Session) -> str:
    """Time, bodies awake and the cost of a step."""
    player, moment = session.player, session.moment
    if player is None or moment is None:
        return progress_text(session.job)
    state = "Seeking" if player.goal is not None else "Playing" if player.playing else "Paused"
    speed = f" at {player.speed:g}\N{MULTIPLICATION SIGN}" if player.speed != 1 else ""
    figures = f"{moment.time:.2f} s", f"{moment.awake:,} awake", cost_text(player.step_cost)
    return "  ·  ".join((state + speed, *figures))


def cost_text(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms a step"


def warnings(session: Session) -> list[str]:
    """Each way in which the picture is not what the user would expect."""
    player, scene, found = session.player, session.scene, []
    if player is None or scene is None:
        return []
    if (pace := player.pace) and player.is_slowed:
        found.append(f"Too heavy: slowed to {pace:.0%} of real time")
    if session.fault:
        found.append(f"Soft bodies, pieces and water cannot be drawn. {session.fault}")
    if session.outlined:
        bodies = counted(len(session.outlined), "instanced body", "instanced bodies")
        found.append(f"Only outlines move for {bodies}")
    elif not (session.doubles or any(each.body.motion != "static" for each in scene.bodies)):
        found.append("Nothing can move: give some objects the role Prop")
    if session.unlit:
        objects = counted(session.unlit, "object")
        found.append(f"Light is frozen on {objects}: linked, or simulated by Blender")
    return found


def news(moment: Moment) -> list[tuple[str, Colour]]:
    """The latest first."""
    left = ((text, time + NEWS_LASTS - moment.time) for time, text in moment.score.news[::-1])
    return [(text, (*_NEWS, min(s / NEWS_FADES, 1))) for text, s in left if s > 0]


def draw_hints(header: Any, hints: Hints) -> None:
    for icon, text in hints:
        row = header.layout.row(align=True)
        if icon:
            row.label(icon=icon)
            row.separator(factor=_WIDE.get(icon, 0))
        row.label(text=text)
        row.separator(factor=2)


def draw_line(more: Sequence[tuple[str, Colour]] = ()) -> None:
    """At the foot of the viewport, where Blender writes nothing, under `more` and the news."""
    context: Any = bpy.context
    session = keeper.current()
    if session is None or context.view_layer != session.layer:
        return
    margin, size = _MARGIN * context.preferences.system.ui_scale, text_size(context)
    lines = [(line(session), PLAIN), *((text, WARNING) for text in warnings(session)), *more]
    lines += news(session.moment) if session.moment else []
    for row, (text, colour) in enumerate(lines):
        write(text, covered(context, "TOOLS") + margin, margin + row * 1.6 * size, size, colour)


def text_size(context: Any) -> float:
    preferences = context.preferences
    return float((preferences.ui_styles[0].widget.points + 1) * preferences.system.ui_scale)


def covered(context: Any, bar: str) -> int:
    """The pixels of the picture's width that the region of this type lies over."""
    region = next(region for region in context.area.regions if region.type == bar)
    return int(region.width) if context.preferences.system.use_region_overlap else 0


def write(
    text: str, x: float, y: float, size: float, colour: Colour, *, centred: bool = False
) -> None:
    """With an outline, so that it can be read over anything."""
    import blf  # in the bpy wheel it exists only once bpy is imported

    blf.size(0, size)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, _OUTLINE, 0, 0, 0, colour[3])
    blf.shadow_offset(0, 0, 0)
    blf.color(0, *colour)
    blf.position(0, round(x - centred * blf.dimensions(0, text)[0] / 2), round(y), 0)
    blf.draw(0, text)
    blf.disable(0, blf.SHADOW)
