"""What a clip's preview says about itself: a line of words, over a bar that shows the seam."""

from __future__ import annotations

from typing import Any

from ...exporter.wording import counted, error_text
from .session import Session
from .show import Show

_HINTS = ("Space  Play/Pause", "←/→  Step", "Esc  Stop")
_MARGIN, _BAR, _NEEDLE = 14, 6, 1.5  # pixels at a scale of 1
_OUTLINE = 6  # blf's number for it
_PLAIN, _WARNING = (1.0, 1.0, 1.0, 1.0), (1.0, 0.75, 0.3, 1.0)
_TRACK, _SEAM = (0.08, 0.08, 0.08, 1.0), (0.1, 0.85, 0.8, 1.0)


def progress_text(session: Session) -> str:
    return f"{session.activity} {session.share:.0%}. Esc cancels"


def frame_text(show: Show) -> str:
    return f"Frame {show.frame + 1:,} of {show.frames:,}"


def line(session: Session) -> str:
    show = session.show
    if show is None or session.is_busy:
        return progress_text(session)
    words = ["Exported clip" if show.playing else "Paused", frame_text(show)]
    if not show.clip.loop:
        words.append("plays once in the game")
    elif show.frame in show.blended:
        words.append(f"in the seam, {error_text(show.clip.seam)}")
    return "  ·  ".join(words)


def warnings(session: Session) -> list[str]:
    """Each way in which the picture is not what the user would expect."""
    found = ["The scene has changed: press Refresh"] if session.is_outdated else []
    if session.unposed:
        first, *rest = session.unposed
        others = f" and {counted(len(rest), 'other')}" if rest else ""
        found.append(f"Not kept in step, as too large or changing in topology: {first}{others}")
    return found


def draw_hints(header: Any, context: Any) -> None:
    for text in _HINTS:
        header.layout.label(text=text)
        header.layout.separator(factor=2)


def draw_foot(context: Any, session: Session) -> None:
    """At the foot of the viewport, where Blender writes nothing."""
    import blf  # in the bpy wheel it exists only once bpy is imported

    system = context.preferences.system
    scale, widths = system.ui_scale, {each.type: each.width for each in context.area.regions}
    covered = (widths["TOOLS"], widths["UI"]) if system.use_region_overlap else (0, 0)
    left, right = covered[0] + _MARGIN * scale, context.region.width - covered[1] - _MARGIN * scale
    if session.show is not None:
        _draw_bar(session.show, left, right, scale)
    size = (context.preferences.ui_styles[0].widget.points + 1) * scale
    blf.size(0, size)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, _OUTLINE, 0, 0, 0, 1)
    lines = [(line(session), _PLAIN), *((text, _WARNING) for text in warnings(session))]
    for row, (text, colour) in enumerate(lines):
        blf.color(0, *colour)
        blf.position(0, left, (_MARGIN + 3 * _BAR) * scale + row * 1.6 * size, 0)
        blf.draw(0, text)
    blf.disable(0, blf.SHADOW)


def _draw_bar(show: Show, left: float, right: float, scale: float) -> None:
    step = (right - left) / show.frames
    now, needle = left + step * (show.frame + 0.5), _NEEDLE * scale
    low, high = _MARGIN * scale, (_MARGIN + _BAR) * scale
    seam = [(left + step * frame, left + step * (frame + 1)) for frame in show.blended]
    _fill([(left, right)], low, high, _TRACK)
    _fill(seam, low, high, _SEAM)
    _fill([(now - needle, now + needle)], low - 2 * needle, high + 2 * needle, _PLAIN)


def _fill(spans: list[tuple[float, float]], low: float, high: float, colour: Any) -> None:
    import gpu
    from gpu_extras.batch import batch_for_shader

    if not spans:
        return
    quads = [((a, low), (b, low), (b, high), (a, high)) for a, b in spans]
    content: Any = {"pos": [quad[corner] for quad in quads for corner in (0, 1, 2, 0, 2, 3)]}
    shader: Any = gpu.shader.from_builtin("UNIFORM_COLOR")
    batch: Any = batch_for_shader(shader, "TRIS", content)
    shader.uniform_float("color", colour)
    batch.draw(shader)
