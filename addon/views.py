"""The 3D views of Blender's windows, and having them drawn again."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import Any

import bpy


def views(layer: Any = None) -> list[Any]:
    """Those of every window, or of the windows that show `layer`."""
    windows = [window for manager in bpy.data.window_managers for window in manager.windows]
    screens = [window.screen for window in windows if layer in (None, window.view_layer)]
    return [area for screen in screens for area in screen.areas if area.type == "VIEW_3D"]


def redraw(*, sidebars_only: bool = False) -> None:
    redraw_regions(views(), {"UI"} if sidebars_only else {"UI", "WINDOW"})


def redraw_regions(areas: Iterable[Any], kinds: Container[str]) -> None:
    for region in (region for area in areas for region in area.regions):
        if region.type in kinds:
            region.tag_redraw()
