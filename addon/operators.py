"""The operators. They hold no logic: each calls what the commands and scripts call."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import StringProperty

from ..exporter.findings import Finding, RigidKitError
from . import exporting, project
from .background import LongOperator, Work
from .read import read
from .words import summary


class _Preparing(LongOperator):
    """Reads the scene, prepares it in the background, and keeps the outcome for the panels."""

    def plan(self, scene: Any) -> exporting.Export:
        raise NotImplementedError

    def start(self, context: Any) -> Work:
        self._scene = context.scene.session_uid
        self._export = self.plan(context.scene)
        return self._export.prepare

    def finish(self, result: Any) -> None:
        outcome = self._export.write(*result)
        exporting.remember(self._scene, outcome)
        warned = any(finding.severity == "warning" for finding in outcome.findings)
        # With no window there is no panel to list the findings in.
        for finding in outcome.findings if bpy.app.background else ():
            self.report({"WARNING" if finding.severity == "warning" else "INFO"}, _line(finding))
        self.report({"WARNING" if warned else "INFO"}, summary(outcome))

    def fail(self, error: RigidKitError) -> None:
        exporting.remember(self._scene, exporting.Outcome(findings=(error.finding,)))
        super().fail(error)


class RIGIDKIT_OT_export(_Preparing):
    bl_idname = "rigidkit.export"
    bl_label = "Export"
    bl_description = "Write this scene's bodies, visuals and properties for a game"

    def plan(self, scene: Any) -> exporting.Export:
        return exporting.export_of(scene)


class RIGIDKIT_OT_fit(_Preparing):
    bl_idname = "rigidkit.fit"
    bl_label = "Fit"
    bl_description = "Fit the scene's colliders and measure them, without writing anything"

    def plan(self, scene: Any) -> exporting.Export:
        return exporting.Export(read(scene))


class RIGIDKIT_OT_toggle_timer(bpy.types.Operator):
    bl_idname = "rigidkit.toggle_timer"
    bl_label = "Timer"
    bl_description = "Make this property a timer, which counts seconds as the simulation runs"
    bl_options = {"INTERNAL", "UNDO"}  # noqa: RUF012

    name: StringProperty(name="Property", description="A float property of the active object")

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None and context.object.library is None

    def execute(self, context: Any) -> set[Any]:
        timers = context.object.rigidkit.timers
        if self.name in timers:
            timers.remove(timers.find(self.name))
        elif isinstance(context.object.get(self.name), float):
            timers.add().name = self.name
        else:
            self.report({"ERROR"}, f"{context.object.name} has no float property '{self.name}'.")
            return {"CANCELLED"}
        return {"FINISHED"}


class RIGIDKIT_OT_toggle_override(bpy.types.Operator):
    bl_idname = "rigidkit.toggle_override"
    bl_label = "Set for Scene"
    bl_description = "Set this for the scene, in place of the value in rigidkit.toml or the default"
    bl_options = {"INTERNAL", "UNDO"}  # noqa: RUF012

    name: StringProperty(name="Setting", description="One of the scene's RigidKit settings")

    def execute(self, context: Any) -> set[Any]:
        if self.name not in project.UNITS:
            self.report({"ERROR"}, f"'{self.name}' is none of {', '.join(project.UNITS)}.")
            return {"CANCELLED"}
        project.toggle_override(context.scene, self.name)
        return {"FINISHED"}


def _line(finding: Finding) -> str:
    return ": ".join(filter(None, (finding.object, f"{finding.message} {finding.remedy}")))


CLASSES = (
    RIGIDKIT_OT_export,
    RIGIDKIT_OT_fit,
    RIGIDKIT_OT_toggle_timer,
    RIGIDKIT_OT_toggle_override,
)
register, unregister = bpy.utils.register_classes_factory(CLASSES)
