"""A ring in the 3D view round the place of the chosen finding, while its object is selected."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from .. import live, preview
from ..checking.listing import listing
from ..checking.results import last_result
from .base import SidePanel
from .browsing import chosen_finding

_RADIUS = 16  # pixels at a scale of 1
_STROKES = (((0.0, 0.0, 0.0, 0.8), 5.0), ((1.0, 0.25, 0.2, 1.0), 2.5))  # colours and widths
_TURN = np.linspace(0, 2 * np.pi, 33)

_handles: list[Any] = []


def spot(context: Any) -> Any:
    """In Blender's units, or None."""
    if last_result(context.scene) is None or preview.is_running():
        return None
    finding, model = chosen_finding(context), live.model(context.scene)
    if finding is None or finding.position is None or listing(context.scene).is_outdated(finding):
        return None
    active = context.view_layer.objects.active
    if active is None or active != model.holder_of(finding.object or ""):
        return None
    return np.divide(finding.position, model.metres_per_unit)


def _draw() -> None:
    context: Any = bpy.context
    sidebar = next(region for region in context.area.regions if region.type == "UI")
    is_open = context.space_data.show_region_ui
    if not (is_open and sidebar.active_panel_category == SidePanel.bl_category):
        return
    if (place := spot(context)) is None:
        return
    import gpu  # in the bpy wheel these exist only once bpy is imported
    from bpy_extras.view3d_utils import location_3d_to_region_2d
    from gpu_extras.batch import batch_for_shader

    center = location_3d_to_region_2d(context.region, context.region_data, place)
    if center is None:  # it is behind the view
        return
    scale = context.preferences.system.ui_scale
    ring = np.stack((np.cos(_TURN), np.sin(_TURN), 0 * _TURN), axis=1) * _RADIUS * scale
    shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    points = np.add(ring, (center[0], center[1], 0)).tolist()
    batch = batch_for_shader(shader, "LINE_STRIP", {"pos": points})
    gpu.state.blend_set("ALPHA")
    shader.uniform_float("viewportSize", (context.region.width, context.region.height))
    for color, width in _STROKES:
        shader.uniform_float("color", color)
        shader.uniform_float("lineWidth", width * scale)
        batch.draw(shader)
    gpu.state.blend_set("NONE")


def register() -> None:
    if not bpy.app.background:
        add: Any = bpy.types.SpaceView3D.draw_handler_add
        _handles.append(add(_draw, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
