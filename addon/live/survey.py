"""A quick look at every object, for the edits that Blender's updates do not name.

They say nothing of an object that is disabled, and flag every object when one is added, hidden or
put in a collection. Comparing two surveys tells which ones truly differ. No mesh is touched.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy

from ...exporter.source import GameSettings
from ..read.animation import Keyframes, animated_paths
from ..read.fields import read_field
from ..read.layout import Layout, instanced_collection, view_layer_of
from ..read.materials import MaterialReader
from ..read.physics import read_game_settings, read_rigid_body, read_timers
from ..read.ragdolls import links_of
from ..read.soft import read_soft
from ..read.text import custom_values, name_of
from ..settings.body import read_body
from ..settings.explosion import read_explosion
from ..units import frame_rate, metres_per_unit
from .links import Mention
from .reading import drives_itself, is_shown

_UNSTATED: object = GameSettings(), frozenset()


class Row(NamedTuple):
    name: str
    data: int | None  # the session_uid of its mesh or the like
    place: object  # its collections, its parent and what it instances
    settings: object
    pose: object


class Survey:
    """Plain data, which outlives undo."""

    def __init__(self) -> None:
        self.rows: dict[int, Row] = {}  # by session_uid, for every object of the file
        self.children: dict[int, list[int]] = {}
        self.riders: dict[int, list[int]] = {}  # the hidden children that simply move along
        self.materials: dict[str, object] = {}
        self.shown: object = None

    def take(self, layout: Layout, names: dict[Any, str], earlier: Survey) -> Iterator[None]:
        """Yields after each object."""
        self.shown = shown_objects(layout.scene)
        reader, keyframes = MaterialReader(), Keyframes()
        for material in bpy.data.materials:
            looks = reader.of_material(material), reader.surfaces([material])
            self.materials[name_of(material)] = looks, self.materials.get(name_of(material))
            yield
        inside: dict[Any, list[object]] = {}
        contents: dict[Any, object] = {None: None}
        for collection, members in layout.instanced.items():
            contents[collection] = collection.instance_offset[:], [names[obj] for obj in members]
            for obj, membership in members.items():
                inside.setdefault(obj, []).append(membership)
        for obj, name in names.items():
            parent = obj.parent
            place = (
                (layout.members.get(obj), inside.get(obj)),
                (obj in layout.in_world, obj in layout.constrained),
                parent and (names[parent], parent.instance_type, parent in layout.members),
                contents.get(instanced_collection(obj)),
                keyframes.moves(obj),
            )
            data = obj.data.session_uid if obj.data else None
            uid, row = obj.session_uid, Row(name, data, place, settings_of(obj), pose_of(obj))
            # Keeping the old one spares the garbage collector, whose long runs stall the interface.
            self.rows[uid] = earlier.rows[uid] if earlier.rows.get(uid) == row else row
            if parent:
                self.children.setdefault(parent.session_uid, []).append(uid)
                if not (is_shown(obj, layout.scene) or drives_itself(obj)):
                    self.riders.setdefault(parent.session_uid, []).append(uid)
            yield

    def confirms(self, obj: Any, *, moved: bool) -> bool:
        """Whether the object is as it was surveyed. A known move is taken in."""
        uid = obj.session_uid
        if uid not in self.rows:
            return False
        if moved:
            self.rows[uid] = self.rows[uid]._replace(pose=pose_of(obj))
        return (self.rows[uid].settings, self.rows[uid].pose) == (settings_of(obj), pose_of(obj))

    def users_of(self, data: set[int]) -> set[int]:
        return {uid for uid, row in self.rows.items() if row.data in data}

    def differences(self, earlier: Survey, moved: set[int]) -> tuple[set[int], set[Mention]]:
        """The objects that differ but for known moves, and the names that mean something else."""
        before, now = dict(earlier.rows), self.rows
        for uid in moved & before.keys() & now.keys():
            before[uid] = before[uid]._replace(pose=now[uid].pose)
        uids = {uid for uid, row in now.items() if before.get(uid) != row}
        uids.update(before.keys() - now.keys())
        mentions: set[Mention] = set()
        shifted = []
        for uid in uids & before.keys():
            old, new = before[uid], now.get(uid)
            if new is None or new.name != old.name:
                mentions.update((("name", old.name), ("original", old.name)))
            if new is not None and (new.pose, new.place) != (old.pose, old.place):
                shifted.append(uid)
        for name, looks in earlier.materials.items():
            if self.materials.get(name) != looks:
                mentions.update((("material", name), ("name", name)))
        return uids | self.descendants(shifted), mentions

    def descendants(self, uids: list[int]) -> set[int]:
        found: set[int] = set()
        pending = list(uids)
        while pending:
            children = [uid for uid in self.children.get(pending.pop(), ()) if uid not in found]
            found.update(children)
            pending.extend(children)
        return found


def pose_of(obj: Any) -> object:
    following = obj.parent and (obj.matrix_parent_inverse.copy(), obj.parent_type)
    return obj.matrix_basis.copy(), following


def settings_of(obj: Any) -> object:
    body, joint = obj.rigid_body, obj.rigid_body_constraint
    own = obj.is_property_set("rigidkit")  # merely looking at a group would store it
    return (
        (obj.empty_display_type, obj.empty_display_size),
        (read_game_settings(obj, 1.0), read_timers(obj)) if own else _UNSTATED,
        joint and own and obj.rigidkit.is_property_set("joint") and _values(obj.rigidkit.joint),
        {key: _plain(value) for key, value in custom_values(obj).items() if _is_simple(value)},
        (obj.hide_viewport, obj.hide_render, obj.instance_type, obj.show_instancer_for_render),
        (obj.lock_location[:], obj.lock_rotation[:], len(obj.constraints)),
        [slot.material and slot.material.session_uid for slot in obj.material_slots],
        [(name_of(modifier), modifier.show_viewport) for modifier in obj.modifiers],
        body and (read_rigid_body(body, 1.0, True), body.mesh_source, body.use_deform),
        joint and _values(joint),
        (obj.field and obj.field.type, read_field(obj), read_explosion(obj, 1.0)),
        obj.animation_data and animated_paths(obj),
        links_of(obj),
        (read_soft(obj, 1.0, 0), read_body(obj)) if own else (None, None),
    )


def shown_objects(scene: Any) -> object:
    """Hiding an object and selecting it send the same update. This tells them apart."""
    layer = view_layer_of(scene)
    return layer.name, [obj.visible_get(view_layer=layer) for obj in layer.objects if obj]


def surroundings(scene: Any) -> object:
    """What of the scene goes into the reading of its objects."""
    world = scene.rigidbody_world
    steps = (world.substeps_per_frame, world.time_scale) if world else None
    return metres_per_unit(scene), frame_rate(scene), scene.frame_start, scene.frame_end, steps


def _values(settings: Any) -> list[object]:
    fields = (item.identifier for item in settings.bl_rna.properties if not item.is_readonly)
    return [_plain(getattr(settings, name)) for name in fields]


def _is_simple(value: Any) -> bool:
    return isinstance(value, int | float | str | bpy.types.ID)


def _plain(value: Any) -> object:
    if isinstance(value, bpy.types.ID):
        return value.session_uid
    return value if isinstance(value, int | float | str | None) else tuple(value)
