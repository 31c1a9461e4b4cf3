"""Whether the selection is exported as physics, or as the animation of its simulation."""

from __future__ import annotations

from typing import Any

from ...exporter.playback.choosing import unless_stated
from ...exporter.playback.running import is_simulated
from ...exporter.scene import SceneBody
from ...exporter.settings import Playback
from .. import live, project
from ..editing.access import is_editable, stored
from ..read.physics import choice
from ..read.text import name_of
from ..settings.inherited import PLAYBACKS
from .base import FoldedPanel, choices, label_of, labelled, paragraph
from .selection import Selection, Subject

_MOST_COLLECTIONS = 3  # an object is seldom in more
_OUTCOMES: dict[Playback, str] = {
    "physics": "The game simulates it.",
    "nodes": "Export simulates the timeline, and writes it as an animated node with no collider.",
    "skin": "Export simulates the timeline, and writes it as a bone of one mesh, with no collider.",
}


class RIGIDKIT_PT_playback(FoldedPanel):
    bl_label = "Playback"
    bl_order = 37

    @classmethod
    def poll(cls, context: Any) -> bool:
        subject = Subject.of(context)
        drifts = subject.entry is not None and is_simulated(subject.entry.body)
        is_instancer = subject.obj is not None and subject.obj.instance_type != "NONE"
        moves = (
            subject.motion == "dynamic" or drifts or _is_controlled(context.scene, subject.entry)
        )
        return is_instancer or (subject.is_body and moves)

    def draw(self, context: Any) -> None:
        layout, selection = self.form(), Selection(context)
        mixed, subject = selection.differs(_own), selection.lead
        pressed = None if mixed or _own(subject) == "AUTO" else _own(subject)
        choices(layout.row(align=True), "rigidkit.set_playback", "playback", PLAYBACKS, pressed)
        _draw_collections(layout, context.scene, subject.obj)
        if mixed:
            paragraph(layout, context, "Their settings differ.")
        elif subject.entry:
            form = choice(_own(subject)) or _inherited(context.scene, subject.entry)
            paragraph(layout, context, _OUTCOMES[form], dim=True)


def _own(subject: Subject) -> str:
    return str(stored(subject.obj, "playback", "AUTO"))


def _is_controlled(scene: Any, entry: SceneBody | None) -> bool:
    return entry is not None and entry.name in live.model(scene).controllers


def _inherited(scene: Any, entry: SceneBody) -> Playback:
    around = (each.playback for each in entry.sources[0].collections)
    default = choice(stored(scene, "playback", "AUTO")) or project.inherited("playback")
    unstated = unless_stated(entry, default, is_controlled=_is_controlled(scene, entry))
    return next(filter(None, around), None) or unstated


def _draw_collections(layout: Any, scene: Any, obj: Any) -> None:
    """The rigid body world's collection is Blender's own bookkeeping."""
    world = scene.rigidbody_world
    hidden = (scene.collection, world.collection if world else None)
    for collection in [one for one in obj.users_collection if one not in hidden][
        :_MOST_COLLECTIONS
    ]:
        menu = labelled(layout, name_of(collection))
        menu.enabled = is_editable(collection)
        menu.context_pointer_set("collection", collection)
        text = label_of(PLAYBACKS, stored(collection, "playback", "AUTO"))
        menu.operator_menu_enum("rigidkit.set_collection_playback", "playback", text=text)


CLASSES = (RIGIDKIT_PT_playback,)
