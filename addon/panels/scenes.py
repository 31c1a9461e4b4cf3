"""The active collection's role, and the scene's settings."""

from __future__ import annotations

from typing import Any

from ...exporter.assembly.roles import collection_role
from ..project import SCENE_UNITS, UNITS, WORLD_UNITS, inherited, project_settings
from ..read.physics import read_collection
from ..read.text import name_of
from .base import SidePanel, paragraph


class RIGIDKIT_PT_collection(SidePanel):
    bl_label = "Collection"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.collection not in (None, context.scene.collection)

    def draw(self, context: Any) -> None:
        layout, collection = self.form(), context.collection
        layout.label(text=name_of(collection), icon="OUTLINER_COLLECTION", translate=False)
        layout.prop(collection.rigidkit, "role")
        if collection.rigidkit.role == "AUTO":
            role = collection_role(read_collection(collection), project_settings().roles)
            text = (
                f"Its name gives the role {role.capitalize()}." if role else "Its name gives none."
            )
            paragraph(layout, context, text, dim=True)


class RIGIDKIT_PT_scene(SidePanel):
    bl_label = "Scene"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.scene.rigidkit
        paragraph(
            layout, context, "Tick a setting to overrule rigidkit.toml or the default.", dim=True
        )
        for name in SCENE_UNITS:
            _draw_setting(layout, settings, name)


class RIGIDKIT_PT_world(SidePanel):
    bl_label = "World"
    bl_parent_id = "RIGIDKIT_PT_scene"

    def draw(self, context: Any) -> None:
        for name in WORLD_UNITS:
            _draw_setting(self.layout, context.scene.rigidkit, name)


def _draw_setting(layout: Any, settings: Any, name: str) -> None:
    split = layout.split(factor=0.62)
    stated, row = settings.is_property_set(name), split.row(align=True)
    icon = "CHECKBOX_HLT" if stated else "CHECKBOX_DEHLT"
    row.operator("rigidkit.toggle_override", text="", icon=icon, emboss=False).name = name
    row.label(text=settings.bl_rna.properties[name].name)
    if not stated:
        value = split.row()
        value.active = False
        value.label(text=_shown(inherited(name), name))
    elif isinstance(getattr(settings, name), bool):
        split.prop(settings, name, text=_shown(getattr(settings, name), name), toggle=True)
    else:
        split.prop(settings, name, text="")


def _shown(value: float | None, name: str) -> str:
    if isinstance(value, bool):
        return "On" if value else "Off"
    if value is None:
        return "No limit" if name in ("simulation_distance", "max_triangles") else "By size"
    return f"{value:g} {UNITS[name]}"


CLASSES = (RIGIDKIT_PT_collection, RIGIDKIT_PT_scene, RIGIDKIT_PT_world)
