"""Bake to Keyframes, Clear Bake and Settle."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from dataclasses import replace
from typing import Any

import bpy
from bpy.props import FloatProperty

from ...exporter.assembly.digest import folded
from ...exporter.findings import RigidKitError
from ...exporter.wording import counted
from .. import preview
from ..background import LongOperator, Work
from ..words import line
from .bake import Bake, clear
from .settle import Settle
from .targets import Outcome

TOLERANCE = "How far any point of an object may stray from the simulation, at any frame"

# By the scene's session_uid. The status bar shows one report, so the panel lists the findings.
_last: dict[int, Outcome] = {}


def last_outcome(scene: Any) -> Outcome:
    return _last.get(scene.session_uid, Outcome(""))


def _can_edit(operator: Any, context: Any) -> bool:
    if context.mode != "OBJECT":
        operator.poll_message_set("Switch to Object Mode first")
    elif context.scene.library:
        operator.poll_message_set("This scene belongs to a library")
    else:
        return True
    return False


class _Keeping(LongOperator):
    """Simulates in the background, and then writes the result to the objects."""

    bl_options = {"UNDO"}  # noqa: RUF012
    activity = "Simulating"

    def plan(self, context: Any) -> Any:
        raise NotImplementedError

    def write(self, run: Any) -> Outcome:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and _can_edit(cls, context)

    def start(self, context: Any) -> Work:
        preview.stop()
        _last.clear()
        self._plan = self.plan(context)
        work: Work = self._plan.simulate
        return work

    def finish(self, result: Any) -> None:
        preview.stop()
        outcome = self.write(result)
        findings = folded(outcome.findings)
        _last[self._plan.timeline.session_uid] = replace(outcome, findings=findings)
        for finding in findings:
            self.report({"WARNING" if finding.severity == "warning" else "INFO"}, line(finding))
        if warnings := sum(finding.severity == "warning" for finding in outcome.findings):
            self.report({"WARNING"}, f"{outcome.summary}, with {counted(warnings, 'warning')}")
        else:
            self.report({"INFO"}, outcome.summary)


class _Baking(_Keeping):
    tolerance: FloatProperty(
        name="Tolerance",
        description=f"{TOLERANCE}. Zero keys every frame",
        min=0.0,
        unit="LENGTH",
        options={"SKIP_SAVE"},
    )

    def write(self, run: Any) -> Outcome:
        outcome: Outcome = self._plan.write(run, self.tolerance)
        return outcome


class RIGIDKIT_OT_bake(_Baking):
    bl_idname = "rigidkit.bake"
    bl_label = "Bake to Keyframes"
    bl_description = (
        "Simulate the scene's frames, and key every moving body. Exports still get the physics"
    )

    def plan(self, context: Any) -> Any:
        return Bake.of(context.scene)


class RIGIDKIT_OT_bake_run(_Baking):
    bl_idname = "rigidkit.bake_run"
    bl_label = "Bake Played Run"
    bl_description = "Key the last run in which you steered or threw something, just as it went"

    @classmethod
    def poll(cls, context: Any) -> bool:
        if not preview.has_take(context.scene):
            cls.poll_message_set("Play first, or grab something in a preview")
            return False
        return super().poll(context)

    def plan(self, context: Any) -> Any:
        if (take := preview.take_of(context.scene)) is None:
            raise RigidKitError("nothing-to-bake", "Nothing was done in that run.", "Play again.")
        return Bake.of(context.scene, take)


class RIGIDKIT_OT_settle(_Keeping):
    bl_idname = "rigidkit.settle"
    bl_label = "Settle"
    bl_description = (
        "Drop the selected objects onto everything else, and leave them where they rest"
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        if not super().poll(context):
            return False
        if not context.view_layer.objects.selected[:1]:
            cls.poll_message_set("Select the objects to drop")
            return False
        return True

    def plan(self, context: Any) -> Any:
        return Settle.of(context.scene, list(context.view_layer.objects.selected))

    def write(self, run: Any) -> Outcome:
        outcome: Outcome = self._plan.write(run)
        return outcome


class RIGIDKIT_OT_clear_bake(bpy.types.Operator):
    bl_idname = "rigidkit.clear_bake"
    bl_label = "Clear Bake"
    bl_description = (
        "Remove the scene's baked keys and objects, and bring back the earlier actions and poses"
    )
    bl_options = {"UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _can_edit(cls, context)

    def execute(self, context: Any) -> set[Any]:
        preview.stop()
        _last.clear()
        if not (count := clear(context.scene)):
            self.report({"INFO"}, "Nothing in this scene is baked")
            return {"CANCELLED"}
        self.report({"INFO"}, f"Cleared the bake of {counted(count, 'object')}")
        return {"FINISHED"}


CLASSES = (RIGIDKIT_OT_bake, RIGIDKIT_OT_bake_run, RIGIDKIT_OT_settle, RIGIDKIT_OT_clear_bake)
