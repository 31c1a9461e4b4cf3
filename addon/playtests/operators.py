"""Adding, removing and running playtests, and looking at where one stopped."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import EnumProperty

from ...exporter import pipeline
from ...exporter.assembly import ObjectProgress, assemble
from ...exporter.checks.subject import Subject
from ...exporter.playtests.playing import play
from ...exporter.playtests.statement import USUAL_DRIFT, USUAL_REACH
from ...exporter.wording import counted
from .. import preview
from ..background import LongOperator, Work
from ..editing.access import chosen, is_editable
from ..editing.revealing import frame, sphere_at
from ..read import read
from ..settings.playtests import KINDS, stored_playtests
from ..units import metres_per_unit
from ..views import redraw
from ..words import line
from . import results

FITTING_SHARE = 0.3  # of the progress bar


def active_playtest(scene: Any) -> Any:
    items = stored_playtests(scene)
    return items[min(scene.rigidkit.active_playtest, len(items) - 1)] if len(items) else None


class _Editing(bpy.types.Operator):
    bl_options = {"INTERNAL", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        if preview.is_running():
            cls.poll_message_set("Stop the preview first")
        elif not is_editable(context.scene):
            cls.poll_message_set("The scene is linked. Change it in its library")
        else:
            return True
        return False


class RIGIDKIT_OT_add_playtest(_Editing):
    bl_idname = "rigidkit.add_playtest"
    bl_label = "Add Playtest"
    bl_description = (
        "State what must be true of the active object. Another selected object becomes its goal"
    )

    kind: EnumProperty(name="Test", items=KINDS)

    def execute(self, context: Any) -> set[Any]:
        group, objects = context.scene.rigidkit, chosen(context)
        unit = metres_per_unit(context.scene)
        for body in (objects if self.kind == "STAYS" else objects[:1]) or [None]:
            item = group.playtests.add()
            item.kind, item.body = self.kind, body
            item.drift, item.reach = USUAL_DRIFT / unit, USUAL_REACH / unit
            if self.kind != "STAYS" and len(objects) == 2:
                item.goal = objects[1]
        group.active_playtest = len(group.playtests) - 1
        return {"FINISHED"}


class RIGIDKIT_OT_remove_playtest(_Editing):
    bl_idname = "rigidkit.remove_playtest"
    bl_label = "Remove Playtest"
    bl_description = "Remove the playtest that is chosen in the list"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and active_playtest(context.scene) is not None

    def execute(self, context: Any) -> set[Any]:
        group = context.scene.rigidkit
        index = min(group.active_playtest, len(group.playtests) - 1)
        try:
            group.playtests.remove(index)
        except TypeError:  # an override can lose only what it added
            self.report({"WARNING"}, "It comes from a library. Untick it, or remove it there.")
            return {"CANCELLED"}
        group.active_playtest = max(min(index, len(group.playtests) - 1), 0)
        redraw()
        return {"FINISHED"}


class RIGIDKIT_OT_run_playtests(LongOperator):
    bl_idname = "rigidkit.run_playtests"
    bl_label = "Run Playtests"
    bl_description = "Run the ticked playtests, without the other checks"
    activity = "Playtesting"

    @classmethod
    def poll(cls, context: Any) -> bool:
        if not any(item.enabled for item in stored_playtests(context.scene)):
            cls.poll_message_set("Add a playtest first, or tick one")
            return False
        return super().poll(context)

    def start(self, context: Any) -> Work:
        preview.stop()  # the scene is tested as it was authored
        source = self._source = read(context.scene)

        def work(progress: ObjectProgress) -> Any:
            settings = pipeline.settings_for(source)
            scene, _ = assemble(
                source, settings, lambda done, of: progress(FITTING_SHARE * done, of)
            )
            subject = Subject(scene, settings, source)
            return play(subject, lambda share: progress(1 - (1 - FITTING_SHARE) * (1 - share), 1))

        return work

    def finish(self, result: Any) -> None:
        played, findings = result
        results.remember(self._source.scene_uid, self._source.playtests, played)
        # With no window there is no panel to show them in.
        for finding in findings if bpy.app.background else ():
            self.report({"WARNING"}, line(finding))
        passed = sum(each.passed for each in played)
        text = f"{passed} of {counted(len(played), 'playtest')} passed."
        self.report({"WARNING" if findings else "INFO"}, text)


class RIGIDKIT_OT_show_playtest_end(bpy.types.Operator):
    bl_idname = "rigidkit.show_playtest_end"
    bl_label = "Show Where It Stopped"
    bl_description = "Turn the view to the end of this playtest's trail"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        item, space = active_playtest(context.scene), context.space_data
        played = item and results.result_of(context.scene, item)
        return bool(played and played.trail and space and space.type == "VIEW_3D")

    def execute(self, context: Any) -> set[Any]:
        item, unit = active_playtest(context.scene), metres_per_unit(context.scene)
        if played := results.result_of(context.scene, item):
            radius = max(item.body.dimensions) or 1 / unit
            frame(context.space_data, item.body, *sphere_at(played.trail[-1], radius, unit))
        return {"FINISHED"}


class RIGIDKIT_OT_clear_playtest_results(bpy.types.Operator):
    bl_idname = "rigidkit.clear_playtest_results"
    bl_label = "Clear Results"
    bl_description = "Forget the last run, and hide its trails"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    def execute(self, context: Any) -> set[Any]:
        results.forget()
        redraw()
        return {"FINISHED"}


CLASSES = (
    RIGIDKIT_OT_add_playtest,
    RIGIDKIT_OT_remove_playtest,
    RIGIDKIT_OT_run_playtests,
    RIGIDKIT_OT_show_playtest_end,
    RIGIDKIT_OT_clear_playtest_results,
)
