"""Colliders, joints and contacts, drawn over the viewport.

switches, panel  what is shown
runs             what a preview hands over
following        keeps pictures in step with the live model, the preview and the selection
pictures         bodies and joints as strokes; playing poses them for a preview
signs            likewise water, explosions and pins
sheets           strokes and poses in pages, as the shader reads them
labels           the figures beside the errors' marks
painter          the shader
drawing          the draw handlers
"""

from . import drawing, following, panel, switches
from .drawing import draw_last, show_run, update
from .runs import RunView, Wants
from .switches import switch_on, wants

__all__ = [
    "RunView",
    "Wants",
    "draw_last",
    "register",
    "show_run",
    "switch_on",
    "unregister",
    "update",
    "wants",
]


def register() -> None:
    for part in (switches, panel, drawing):
        part.register()


def unregister() -> None:
    for part in (drawing, following, panel, switches):
        part.unregister()
