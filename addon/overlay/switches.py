"""What the overlay shows. These belong to the window manager, so no file stores them."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty

from ..callbacks import weakly
from ..views import redraw
from .runs import Wants

_SCOPES = (
    ("ALL", "All", "Draw every body"),
    ("SELECTED", "Selected", "Draw only the bodies of the selected objects"),
)


def _redraw(owner: Any, context: Any) -> None:
    redraw()


def _switch(name: str, description: str, default: bool) -> Any:
    return BoolProperty(
        name=name, description=description, default=default, update=weakly(_redraw), options=set()
    )


class RigidKitOverlay(bpy.types.PropertyGroup):
    show: _switch("RigidKit", "Draw colliders and joints as the game will get them", False)
    scope: EnumProperty(
        name="Bodies", description="Which bodies to draw", items=_SCOPES, update=weakly(_redraw)
    )
    colliders: _switch("Colliders", "Outline each collider, in the colour of its motion", True)
    centers: _switch("Centres of Mass", "Mark the point that each dynamic body balances on", True)
    joints: _switch("Joints", "Draw joints, pins and ray-cast wheels", True)
    surroundings: _switch(
        "Surroundings", "Draw the surface and current of water, and how far explosions reach", True
    )
    errors: _switch(
        "Greatest Error", "Mark where each collider is farthest from its mesh, and how far", False
    )
    xray: _switch("X-Ray", "Also draw, faintly, the outlines that objects hide", False)
    contacts: _switch("Contacts", "In a preview, mark where bodies touch, and the normals", False)
    velocities: _switch(
        "Velocities", "In a preview, draw how far each body goes in a quarter of a second", False
    )
    sleeping: _switch("Sleeping", "In a preview, draw the bodies that sleep in grey", True)


def of(context: Any) -> Any:
    return context.window_manager.rigidkit_overlay


def switch_on(context: Any) -> None:
    of(context).show = True


def wants(context: Any) -> Wants:
    shown = of(context)
    return Wants(shown.show and shown.contacts, shown.show and shown.velocities)


def register() -> None:
    bpy.utils.register_class(RigidKitOverlay)
    manager: Any = bpy.types.WindowManager
    pointer: Any = PointerProperty  # the stubs say that it returns nothing
    manager.rigidkit_overlay = pointer(type=RigidKitOverlay)


def unregister() -> None:
    manager: Any = bpy.types.WindowManager
    del manager.rigidkit_overlay
    bpy.utils.unregister_class(RigidKitOverlay)
