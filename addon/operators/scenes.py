"""Operators on the scene and its collections."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, StringProperty

from .. import background, live, overlay, preview, project
from ..editing import metrics, revealing
from ..editing.access import assign, is_editable
from ..read.text import name_of
from ..settings.inherited import ROLES

COLLECTION_ROLES = (("AUTO", "From Name", "Terrain, Props, Actors and so on give roles", 0), *ROLES)
METRIC_PRESETS = (
    (metrics.PROJECT, "Project", "Those of rigidkit.toml, or the defaults"),
    *((key, label, description) for key, (label, description, _) in metrics.PRESETS.items()),
)


class _OnScene(bpy.types.Operator):
    bl_options = {"INTERNAL", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        running = preview.is_running()
        cls.poll_message_set("Stop the preview first" if running else "The scene is linked")
        return is_editable(context.scene) and not running


class RIGIDKIT_OT_auto(_OnScene):
    bl_idname = "rigidkit.auto"
    bl_label = "Auto Colliders"
    bl_options = {"UNDO"}  # noqa: RUF012

    enable: BoolProperty(name="Enable", default=True, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.enable:
            return "Choose every body's collider, and make all other visible meshes solid ground"
        return "Auto is on. Turn it off, so that only objects with a role or a rigid body collide"

    def execute(self, context: Any) -> set[Any]:
        project.state(context.scene, "auto", self.enable)
        if self.enable:
            overlay.switch_on(context)
        return {"FINISHED"}


class RIGIDKIT_OT_set_metrics(_OnScene):
    bl_idname = "rigidkit.set_metrics"
    bl_label = "Metrics Preset"
    bl_description = "Set what small, large and fast mean for a kind of game"

    preset: EnumProperty(name="Preset", items=METRIC_PRESETS)

    def execute(self, context: Any) -> set[Any]:
        metrics.apply(context.scene, self.preset)
        return {"FINISHED"}


class RIGIDKIT_OT_toggle_override(_OnScene):
    bl_idname = "rigidkit.toggle_override"
    bl_label = "Set for Scene"

    name: EnumProperty(name="Setting", items=[(name, name, "") for name in project.UNITS])

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        about = project.definition(properties.name).description
        if isinstance(project.inherited(properties.name), bool):
            return str(about)
        return f"{about}.\nTick it to overrule rigidkit.toml or the default"

    def execute(self, context: Any) -> set[Any]:
        project.toggle_override(context.scene, self.name)
        return {"FINISHED"}


class OnCollection(_OnScene):
    @classmethod
    def poll(cls, context: Any) -> bool:
        collection = context.collection
        if collection is None or collection.is_embedded_data or not is_editable(collection):
            cls.poll_message_set("A linked collection is set up in its library")
            return False
        return super().poll(context)


class RIGIDKIT_OT_set_collection_role(OnCollection):
    bl_idname = "rigidkit.set_collection_role"
    bl_label = "Collection Role"
    bl_description = "The role of the objects in this collection and in those inside it"

    role: EnumProperty(name="Role", items=COLLECTION_ROLES)

    def execute(self, context: Any) -> set[Any]:
        assign(context.collection, role=self.role)
        return {"FINISHED"}


class RIGIDKIT_OT_cancel(bpy.types.Operator):
    bl_idname = "rigidkit.cancel"
    bl_label = "Cancel"
    bl_description = "Stop the work that is running, as Esc does"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    def execute(self, context: Any) -> set[Any]:
        if job := background.LongOperator.running:
            job.cancel()  # its operator tidies up at the next event
        return {"FINISHED"}


class RIGIDKIT_OT_show(bpy.types.Operator):
    bl_idname = "rigidkit.show"
    bl_label = "Show Object"
    bl_description = "Select this object and bring it into view"
    bl_options = {"INTERNAL", "UNDO"}  # noqa: RUF012

    name: StringProperty(name="Name", description="An object or an instance, as it is exported")
    position: FloatVectorProperty(
        name="Position", description="A place to look at instead, in metres", options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Stop the preview first")
        return not preview.is_running()

    def execute(self, context: Any) -> set[Any]:
        model = live.model(context.scene)
        obj = model.holder_of(self.name) or context.scene.objects.get(self.name)
        if obj is None:
            self.report({"WARNING"}, f"The scene has no object '{self.name}'.")
            return {"CANCELLED"}
        if not revealing.select_only(context.view_layer, obj):
            why = "is disabled, excluded or unselectable in the Outliner"
            self.report({"WARNING"}, f"{name_of(obj)} cannot be selected, as it {why}.")
        if context.space_data and context.space_data.type == "VIEW_3D":
            entry = model.bodies.get(self.name)
            sphere = revealing.sphere_around(obj, entry, model.metres_per_unit)
            if self.properties.is_property_set("position"):
                sphere = revealing.sphere_showing(self.position, *sphere, model.metres_per_unit)
            revealing.frame(context.space_data, obj, *sphere)
        return {"FINISHED"}


CLASSES = (
    RIGIDKIT_OT_auto,
    RIGIDKIT_OT_cancel,
    RIGIDKIT_OT_set_metrics,
    RIGIDKIT_OT_toggle_override,
    RIGIDKIT_OT_set_collection_role,
    RIGIDKIT_OT_show,
)
