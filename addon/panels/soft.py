"""The Soft Body section: what the object is, what holds it, its material and its clip."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ...exporter.wording import counted
from .. import live
from ..editing.access import is_editable, stored
from ..settings.soft import OBJECT_TYPES, TYPES, group_of, has_round_bevel
from .base import FoldedPanel, SidePanel, choices, optional, paragraph
from .selection import lead

_FORMS = (("PHYSICS", "Physics"), ("NODES", "Clip"), ("AUTO", "Inherit"))  # of its Playback


class RIGIDKIT_PT_soft(FoldedPanel):
    bl_label = "Soft Body"
    bl_order = 35

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = lead(context)
        return bool(obj and obj.type in OBJECT_TYPES and not obj.rigid_body_constraint)

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), lead(context)
        layout.enabled, group = is_editable(obj), group_of(obj)
        column, current = layout.column(align=True), group and group.type
        for pair in (TYPES[:2], TYPES[2:]):
            choices(column.row(align=True), "rigidkit.set_soft_body", "type", pair, current)
        if group is None:
            return
        _draw_summary(layout, context, obj)
        _draw_size(layout, obj, group)
        layout.separator()
        if group.type == "ROPE":
            _draw_hold(layout, group, "start")
            _draw_hold(layout, group, "end")
        if obj.type == "MESH":
            _draw_pin_group(layout, context, obj, group)


class _Part(SidePanel):
    bl_parent_id = "RIGIDKIT_PT_soft"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        return group_of(lead(context)) is not None

    def begin(self, context: Any) -> tuple[Any, Any]:
        layout, obj = self.form(), lead(context)
        layout.enabled = is_editable(obj)
        return layout.column(), obj


class RIGIDKIT_PT_soft_material(_Part):
    bl_label = "Material"

    def draw(self, context: Any) -> None:
        layout, obj = self.begin(context)
        group = group_of(obj)
        force = "N/m" if group.type == "CLOTH" else "N"
        if group.type == "PARTICLES":
            layout.prop(group, "spring", text="Springs (N/m)")
        else:
            layout.prop(group, "bend_stiffness")
            optional(layout, group, "use_max_bend", "max_bend", "Bend Limit", "")
            optional(layout, group, "use_stiffness", "stiffness", "Elastic", force)
        if group.type == "PARTICLES" or group.use_stiffness:
            optional(layout, group, "use_max_stretch", "max_stretch", "Stretch Limit", "")
        optional(layout, group, "use_strength", "strength", "Tears At", force)
        layout.separator()
        for name in ("friction", "damping", "drag", "gravity_scale"):
            layout.prop(group, name)


class RIGIDKIT_PT_soft_layers(_Part):
    bl_label = "Start and Layers"

    def draw(self, context: Any) -> None:
        layout, obj = self.begin(context)
        game = obj.rigidkit
        layout.prop(game, "velocity")
        layout.prop(game, "never_sleeps")
        layout.use_property_split = False
        for name in ("group", "mask"):
            layout.prop(game, f"use_{name}", text=f"Custom {name.title()}")
            if getattr(game, f"use_{name}"):
                layout.prop(game, name, text="")


class RIGIDKIT_PT_soft_clip(_Part):
    bl_label = "Clip"

    def draw(self, context: Any) -> None:
        layout, obj = self.begin(context)
        form = stored(obj, "playback", "AUTO").replace("SKIN", "NODES")
        choices(layout.row(align=True), "rigidkit.set_playback", "playback", _FORMS, form)
        paragraph(layout, context, "glTF and Godot always get a clip.", dim=True)
        if not obj.rigidkit.is_property_set("cloth"):  # a script made it, and drawing would store
            layout.operator("rigidkit.set_soft_body", text="Clip Settings").type = group_of(
                obj
            ).type
            return
        clip = obj.rigidkit.cloth
        layout.row(heading="Range").prop(clip, "use_range", text="Custom")
        for name in ("frame_start", "frame_end") if clip.use_range else ():
            layout.prop(clip, name)
        layout.prop(clip, "lead_in")
        if clip.lead_in == "FRAMES":
            layout.prop(clip, "lead_in_frames")
        layout.prop(clip, "loop")
        if clip.loop != "NONE":
            optional(layout, clip, "use_blend", "blend", "Blend", "Frames")
        layout.prop(clip, "tolerance")
        optional(layout, clip, "use_max_triangles", "max_triangles", "Triangles", "At Most")


def _draw_summary(layout: Any, context: Any, obj: Any) -> None:
    """What Automatic has made of it."""
    entries = live.model(context.scene).soft_bodies_of(obj)
    if not entries:
        return
    bodies = [entry.body for entry in entries]
    held = Counter(name or "the world" for entry in entries for name in entry.holders.values())
    count, mass = sum(len(body.points) for body in bodies), sum(body.mass for body in bodies)
    pins = ", ".join(f"{number} to {holder}" for holder, number in held.most_common(3))
    pins += f" and to {len(held) - 3} more" * (len(held) > 3)
    text = f"{counted(count, 'particle')}, {mass:,.3g} kg. Pinned: {pins or 'none'}."
    paragraph(layout, context, text, dim=True)


def _draw_size(layout: Any, obj: Any, group: Any) -> None:
    if group.type == "ROPE" and has_round_bevel(obj):
        layout.prop(obj.data, "bevel_depth", text="Radius")
    else:
        layout.prop(group, "thickness" if group.type == "CLOTH" else "radius")
    optional(layout, group, "use_mass", "mass", "Mass", "kg")
    if group.type == "ROPE":
        optional(layout, group, "use_segments", "segments", "Segments", "")
        layout.prop(group, "slack")


def _draw_hold(layout: Any, group: Any, part: str) -> None:
    layout.prop(group, f"{part}_to")
    if getattr(group, f"{part}_to") == "BODY":
        layout.prop(group, f"{part}_body")


def _draw_pin_group(layout: Any, context: Any, obj: Any, group: Any) -> None:
    layout.prop_search(group, "pin_group", obj, "vertex_groups")
    _draw_hold(layout, group, "pin")
    if obj.mode == "EDIT":
        row = layout.row(align=True)
        row.operator("rigidkit.pin_vertices", text="Pin", icon="PINNED").pinned = True
        row.operator("rigidkit.pin_vertices", text="Unpin", icon="UNPINNED").pinned = False
    elif not group.pin_group:
        paragraph(layout, context, "To pin vertices, select them in Edit Mode.", dim=True)


CLASSES = (
    RIGIDKIT_PT_soft,
    RIGIDKIT_PT_soft_material,
    RIGIDKIT_PT_soft_layers,
    RIGIDKIT_PT_soft_clip,
)
