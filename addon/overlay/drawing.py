"""The viewport's draw handlers: which layers are painted, and how."""

from __future__ import annotations

import math
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ..units import metres_per_unit
from ..views import redraw
from . import following, switches
from .labels import error_labels
from .painter import Camera, Painter, Pen, Tip
from .pictures import Picture
from .playing import RunPicture, grab_page
from .runs import RunView
from .sheets import Page
from .signs import flashes

SLICE_SECONDS = 0.05  # of making outlines in one frame: a large level fills in, and never freezes

_OUTLINES = Pen("colliders", Tip.LINE, 1.3, depth_test="LESS_EQUAL")
_HIDDEN_OUTLINES = Pen("colliders", Tip.LINE, 1.0, opacity=0.3, depth_test="GREATER")
_CRACKS = Pen("cracks", Tip.LINE, 0.8, depth_test="LESS_EQUAL")
_SIGNS = Pen("signs", Tip.LINE, 1.3, depth_test="LESS_EQUAL")
_FLASHES = Pen("signs", Tip.LINE, 3, depth_test="LESS_EQUAL")
# The rest lies inside objects or between them, so nothing may hide it.
_JOINTS = Pen("joints", Tip.LINE, 1.3), Pen("frames", Tip.LINE, 2.2)
_WHEELS = Pen("wheels", Tip.LINE, 1.3)
_PINS = Pen("pins", Tip.DOT, 6)
_CENTERS = Pen("centers", Tip.QUARTERED, 10)
_ERRORS = Pen("errors", Tip.RING, 12)
_VELOCITIES = Pen("velocities", Tip.LINE, 1.5)
_CONTACTS = Pen("normals", Tip.LINE, 1.2), Pen("contacts", Tip.DOT, 5)
_GRAB = Pen("grab", Tip.LINE, 2), Pen("handles", Tip.DOT, 8)

_LABEL_ROOM = (110, 18)  # pixels that a label keeps to itself, at an interface scale of one
_LABEL_OFFSET = (10, -4)

_Work = Iterator[tuple[list[Page], Pen]]


@dataclass
class _State:
    run: RunView | None = None
    painter: Painter | None = None
    fault: str = ""  # why it stopped drawing; switching it off and on tries again
    handles: list[Any] = field(default_factory=list)


_state = _State()

# Each gives more to paint for a scene, whatever the switches say.
EXTRAS: list[Callable[[Any], Sequence[tuple[list[Page], Pen]]]] = []


def show_run(view: RunView | None) -> None:
    """Draw this moment of a preview in place of the scene as it is edited. None ends that.

    The preview asks for its own redraws, as it knows which viewports show it.
    """
    _state.run = view
    if view is None:
        following.end_run()
        redraw()


def fault() -> str:
    return _state.fault


def update(context: Any, seconds: float = math.inf) -> Picture:
    """All of a frame's work but the GPU's, so that a benchmark can call it with no window."""
    if _state.run is not None:
        return following.run_picture(context, _state.run)
    return following.live_picture(context, seconds)


def draw_last() -> None:
    """Draw over all that has handlers so far, such as a preview's own meshes."""
    _remove_handlers()
    register()


def register() -> None:
    if not bpy.app.background:
        add: Any = bpy.types.SpaceView3D.draw_handler_add
        for draw, stage in ((_draw_strokes, "POST_VIEW"), (_draw_labels, "POST_PIXEL")):
            _state.handles.append(add(_guarded, (draw,), "WINDOW", stage))


def unregister() -> None:
    _remove_handlers()
    _state.run, _state.painter, _state.fault = None, None, ""


def _remove_handlers() -> None:
    while _state.handles:
        bpy.types.SpaceView3D.draw_handler_remove(_state.handles.pop(), "WINDOW")


def _guarded(draw: Callable[[Any], None]) -> None:
    """A fault is told once, where a handler that raised would tell it at every frame."""
    context: Any = bpy.context
    try:
        if is_off := not switches.of(context).show and _state.run is None:
            following.forget()
        if is_off and not _extras(context):
            _state.fault = ""
        elif context.space_data.overlay.show_overlays and not _state.fault:
            draw(context)
    except Exception as error:
        if not _state.fault:
            traceback.print_exception(error)
        _state.fault = f"{type(error).__name__}: {error}"


def _draw_strokes(context: Any) -> None:
    if work := [*_switched_on(context), *_part_of_preview(context), *_extras(context)]:
        _state.painter = _state.painter or Painter()
        _state.painter.paint(_camera(context), work)


def _extras(context: Any) -> list[tuple[list[Page], Pen]]:
    return [work for extra in EXTRAS for work in extra(context.scene)]


def _switched_on(context: Any) -> _Work:
    shown = switches.of(context)
    if not shown.show:
        return
    picture = update(context, SLICE_SECONDS)
    bodies = picture.bodies.pages
    loose = [picture.loose] if isinstance(picture, RunPicture) else []
    see_through = shown.xray and shown.colliders
    choices = (
        (see_through, bodies, [_HIDDEN_OUTLINES]),
        (shown.colliders, bodies, [_OUTLINES, _CRACKS]),
        (shown.surroundings, [*bodies, picture.signs], [_SIGNS]),
        (shown.joints, picture.joints.pages + loose, _JOINTS),
        (shown.joints, bodies, [_WHEELS]),
        (shown.joints, [picture.signs], [_PINS]),
        (shown.velocities, loose, [_VELOCITIES]),
        (shown.contacts, loose, _CONTACTS),
        (shown.centers, bodies, [_CENTERS]),
        (shown.errors, bodies, [_ERRORS]),
    )
    yield from ((pages, pen) for wanted, pages, pens in choices if wanted for pen in pens)


def _part_of_preview(context: Any) -> _Work:
    """What a preview shows whatever the switches say."""
    run, shown = _state.run, switches.of(context)
    if run is None:
        return
    if run.always and not (shown.show and shown.colliders and shown.scope == "ALL"):
        yield following.run_picture(context, run, run.always).bodies.pages, _OUTLINES
    if rings := flashes(run.blasts):
        yield [rings], _FLASHES
    if run.grab is not None:
        pages = [grab_page(run)]
        yield from ((pages, pen) for pen in _GRAB)


def _camera(context: Any) -> Camera:
    view, region, unit = context.region_data, context.region, metres_per_unit(context.scene)
    _, _, backward, place = np.array(view.view_matrix.inverted())[:3].T
    if view.is_perspective:
        eye = np.append(unit * place, 1)
    else:  # as if from where the view's width fills a right angle, whatever the zoom
        eye = np.append(unit * backward * 2 / view.window_matrix[0][0], 0)
    projection = np.array(view.perspective_matrix) / (unit, unit, unit, 1)
    size = np.array([region.width, region.height])
    return Camera(projection, eye, size, context.preferences.system.ui_scale)


def _draw_labels(context: Any) -> None:
    import blf  # in the bpy wheel it exists only once bpy is imported

    shown = switches.of(context)
    if not (shown.show and shown.errors):
        return
    camera = _camera(context)
    room, (right, up) = camera.scale * np.array([_LABEL_ROOM, _LABEL_OFFSET])
    labels = error_labels(update(context, 0), camera.projection, camera.size, room)
    blf.size(0, context.preferences.ui_styles[0].widget.points * camera.scale)
    blf.color(0, 1, 1, 1, 1)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 6, 0, 0, 0, 1)  # 6 is an outline
    blf.shadow_offset(0, 0, 0)
    for label in labels:
        blf.position(0, round(label.x + right), round(label.y + up), 0)
        blf.draw(0, label.text)
    blf.disable(0, blf.SHADOW)
