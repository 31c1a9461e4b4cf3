"""The scene's settings: metrics, roles of collections, the world and the export."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy

from ...exporter.assembly.roles import collection_role
from .. import project
from ..editing import metrics
from ..editing.access import is_editable
from ..operators.export import has_folder
from ..operators.scenes import METRIC_PRESETS
from ..read.physics import read_collection
from ..read.text import name_of
from ..words import measure
from .base import FoldedPanel, label_of, labelled, paragraph
from .browsing import places

_QUANTITIES = {"m": "LENGTH", "m/s": "VELOCITY"}
_MOST_ROWS = 6


class RIGIDKIT_PT_scene(FoldedPanel):
    bl_label = "Scene"
    bl_order = 70

    def draw(self, context: Any) -> None:
        pass  # it only holds the panels below


class _ScenePart(FoldedPanel):
    bl_parent_id = "RIGIDKIT_PT_scene"


class RIGIDKIT_PT_metrics(_ScenePart):
    bl_label = "Reference Metrics"

    def draw(self, context: Any) -> None:
        layout = self.form()
        text = label_of(METRIC_PRESETS, metrics.preset_of(context.scene), "Custom")
        labelled(layout, "Preset").operator_menu_enum("rigidkit.set_metrics", "preset", text=text)
        _draw_settings(layout, context.scene, project.METRIC_UNITS)
        paragraph(layout, context, "Tick one to set it for this scene.", dim=True)


class RIGIDKIT_UL_collections(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, active: str
    ) -> None:
        split = layout.split(factor=0.55)
        split.label(text=name_of(item), icon="OUTLINER_COLLECTION", translate=False)
        collection = read_collection(item)
        role = collection_role(collection, project.project_settings().roles)
        menu = split.row()
        menu.enabled = is_editable(item)
        menu.context_pointer_set("collection", item)
        text = role.capitalize() if role else "Not set"
        menu.operator_menu_enum("rigidkit.set_collection_role", "role", text=text)

    def filter_items(self, context: Any, data: Any, name: Any) -> Any:
        """The rigid body world's collections are Blender's own bookkeeping."""
        world, word = context.scene.rigidbody_world, self.filter_name.casefold()
        hidden = (world.collection, world.constraints) if world else ()
        shown = (one not in hidden and word in name_of(one).casefold() for one in data.collections)
        return [self.bitflag_filter_item * flag for flag in shown], []

    def draw_filter(self, context: Any, layout: Any) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")


class RIGIDKIT_PT_collections(_ScenePart):
    bl_label = "Collection Roles"

    def draw(self, context: Any) -> None:
        layout = self.form()
        if count := len(bpy.data.collections):
            rows = max(2, min(count, _MOST_ROWS))
            lists = (bpy.data, "collections", places(context), "collection")
            layout.template_list("RIGIDKIT_UL_collections", "", *lists, rows=rows, maxrows=rows)
        hint = "A collection named Terrain, Props, Actors and so on gives that role to all in it."
        paragraph(layout, context, hint, dim=True)


class RIGIDKIT_PT_world(_ScenePart):
    bl_label = "World"

    def draw(self, context: Any) -> None:
        layout, scene = self.form(), context.scene
        layout.prop(scene, "use_gravity", text="Gravity")
        if scene.use_gravity:
            layout.prop(scene, "gravity", text=" ")
        _draw_settings(layout, scene, project.WORLD_UNITS)


class RIGIDKIT_PT_export(FoldedPanel):
    bl_label = "Export Settings"
    bl_order = 72

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.rigidkit
        layout.prop(settings, "export_folder", placeholder="Beside the file")
        if not has_folder(context.scene):
            paragraph(layout, context, "Until the file is saved, Export asks where.", dim=True)
        layout.column().prop(settings, "export_formats")
        layout.prop(settings, "export_check")
        layout.prop(settings, "playback")
        _draw_settings(layout, context.scene, (*project.PLAYBACK_UNITS, *project.SWITCHES))
        layout.operator("rigidkit.export_as", text="Export As...", icon="FILEBROWSER")


def _draw_settings(layout: Any, scene: Any, names: Iterable[str]) -> None:
    column = layout.column(align=True)
    column.use_property_split = False
    for name in names:
        is_switch, stated = (
            project.definition(name).type == "BOOLEAN",
            project.is_stated(scene, name),
        )
        ticked = project.in_force(scene, name) if is_switch else stated
        split = column.row() if is_switch else column.split(factor=0.62, align=True)
        row, icon = split.row(align=True), "CHECKBOX_HLT" if ticked else "CHECKBOX_DEHLT"
        row.operator("rigidkit.toggle_override", text="", icon=icon, emboss=False).name = name
        row.label(text=project.definition(name).name)
        if stated and not is_switch:
            split.prop(scene.rigidkit, name, text="")
        elif not is_switch:
            value = split.row()
            value.active = False
            value.label(text=_shown(scene, project.inherited(name), name))


def _shown(scene: Any, value: float | None, name: str) -> str:
    if value is None:
        return "No limit" if name in ("simulation_distance", "max_triangles") else "By size"
    unit = project.UNITS[name]
    return measure(scene, value, _QUANTITIES[unit]) if unit in _QUANTITIES else f"{value:g} {unit}"


CLASSES = (
    RIGIDKIT_PT_scene,
    RIGIDKIT_PT_metrics,
    RIGIDKIT_UL_collections,
    RIGIDKIT_PT_collections,
    RIGIDKIT_PT_world,
    RIGIDKIT_PT_export,
)
