"""Keeps the pictures in step with the live model, a running preview, and the selection."""

from __future__ import annotations

import math
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...engine.controllers.base import up_of
from .. import live
from ..handlers import install, uninstall
from ..read.text import name_of
from ..views import redraw
from . import switches
from .pictures import Focus, Picture
from .playing import RunPicture
from .runs import RunView

MOST_VIEWS = 4  # each local view has pictures of its own; the longest unused make way


@dataclass
class _View:
    """The pictures of all viewports that show the same objects."""

    picture: Picture = field(default_factory=Picture)
    version: int = -1  # of the model that `picture` shows
    bodies: set[str] = field(default_factory=set)  # those of that version that it still lacks
    joints: set[str] = field(default_factory=set)
    runs: dict[bool, RunPicture] = field(default_factory=dict)  # by whether it has all bodies
    focus: Focus | None = None  # None: it may have changed


_views: dict[tuple[int, ...], _View] = {}


def live_picture(context: Any, seconds: float = math.inf) -> Picture:
    """The scene as it is edited. Outlines that take over `seconds` to make wait for a new frame."""
    view, model = _view(context), live.model(context.scene)
    if view.version != model.version:
        _take_changes(view, model)
    view.picture.look_at(_focus(view, context))
    if view.bodies or view.joints:
        _catch_up(view, model, time.monotonic() + seconds)
    if not view.bodies:
        view.picture.put_vehicles(model.controllers.values())
        view.picture.put_signs(model.surroundings, model.soft_bodies, up_of(model.settings))
    return view.picture


def run_picture(context: Any, run: RunView, only: Collection[str] | None = None) -> RunPicture:
    """The preview at the moment of `run`: all of it, or `only` some bodies, selected or not."""
    view, whole = _view(context), only is None
    picture = view.runs.get(whole)
    if picture is None or picture.scene is not run.scene or picture.only != only:
        picture = view.runs[whole] = RunPicture(run.scene, only)
    focus = _focus(view, context)
    picture.look_at(focus if whole else replace(focus, only_selected=False))
    shown = switches.of(context)
    picture.show(run, sleeping=shown.show and shown.sleeping)
    return picture


def end_run() -> None:
    for view in _views.values():
        view.runs.clear()


@persistent  # type: ignore[untyped-decorator]
def forget(*_: object) -> None:
    """Let go of all pictures and their textures, until the next look."""
    _views.clear()


def unregister() -> None:
    forget()
    uninstall(_handlers())


def _take_changes(view: _View, model: live.Model) -> None:
    changes = model.changes(view.version)
    if changes is None:
        view.picture, view.bodies, view.joints = Picture(), set(), set()
        changes = live.Changes(changed=set(model.bodies), joints=set(model.joint_named))
    picture, view.version = view.picture, model.version
    for name in changes.removed:
        picture.remove(name)
        view.bodies.discard(name)
    for name in changes.moved:
        if name not in view.bodies:
            picture.move(model.bodies[name])
    if any(name not in picture.entries for name in changes.changed):
        view.focus = None  # an object is new, or has a new name
    view.bodies |= changes.changed
    view.joints |= changes.joints


def _catch_up(view: _View, model: live.Model, deadline: float) -> None:
    """Joints come last, as they take their size from their bodies."""
    while view.bodies or view.joints:
        if view.bodies:
            view.picture.put(model.bodies[view.bodies.pop()])
        elif (name := view.joints.pop()) in model.joint_named:
            view.picture.put_joint(model.joint_named[name])
        else:
            view.picture.remove_joint(name)
        if time.monotonic() > deadline:
            bpy.app.timers.register(redraw)  # Blender ignores the request while it draws
            return


def _view(context: Any) -> _View:
    space = context.space_data
    local = space.as_pointer() if getattr(space, "local_view", None) else 0
    key = context.scene.session_uid, context.view_layer.as_pointer(), local
    view = _views.pop(key, None)
    if view is None:
        view = _View()
        install(_handlers())
    _views[key] = view
    if len(_views) > MOST_VIEWS:
        del _views[next(iter(_views))]
    return view


def _focus(view: _View, context: Any) -> Focus:
    only_selected = switches.of(context).scope == "SELECTED"
    if view.focus is None:
        visible, selected = _names(context.visible_objects), _names(context.selected_objects)
        view.focus = Focus(visible, selected, only_selected)
    elif view.focus.only_selected != only_selected:
        view.focus = replace(view.focus, only_selected=only_selected)
    return view.focus


def _names(objects: Iterable[Any]) -> frozenset[str]:
    """As a Source has them, where a linked object whose name clashes gains its library's."""
    names = []
    for obj in objects:
        names.append(name_of(obj))
        if obj.library:
            names.append(f"{names[-1]} [{name_of(obj.library)}]")
    return frozenset(names)


def _handlers() -> list[tuple[Any, Any]]:
    handlers = bpy.app.handlers
    return [
        (handlers.depsgraph_update_post, _on_update),
        (handlers.undo_post, _lose_focus),
        (handlers.redo_post, _lose_focus),
        (handlers.load_pre, forget),
    ]


@persistent  # type: ignore[untyped-decorator]
def _on_update(scene: Any, depsgraph: Any) -> None:
    """Selecting and hiding flag the scene. So does moving a rigid body, but as a transform."""
    if all(view.focus is None for view in _views.values()):
        return
    if not depsgraph.id_type_updated("SCENE"):
        return
    for update in depsgraph.updates:
        if isinstance(update.id, bpy.types.Scene):
            if update.is_updated_geometry or not update.is_updated_transform:
                _lose_focus()
            return


@persistent  # type: ignore[untyped-decorator]
def _lose_focus(*_: object) -> None:
    for view in _views.values():
        view.focus = None
