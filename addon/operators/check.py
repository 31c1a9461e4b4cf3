"""Check, its report, and what can be done about a finding."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections import Counter
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ...exporter.assembly import ObjectProgress
from ...exporter.formats.atomic import check_writable, write_all
from ...exporter.report.page import chapter, page
from .. import live, preview
from ..background import LongOperator, Work
from ..checking import results, silences
from ..checking.listing import listing
from ..checking.mending import mending_of
from ..editing.bodies import Refused
from ..exporting import absolute
from ..read import read
from ..read.text import name_of
from ..views import redraw
from ..words import verdict_text
from .export import file_path, hand_on, tell_findings

_SUFFIX = ".html"


class RIGIDKIT_OT_check(LongOperator):
    bl_idname = "rigidkit.check"
    bl_label = "Check"
    bl_description = "Run the level and its playtests, and list what would go wrong in the game"
    activity = "Checking"

    filepath: file_path("Also write a report to this HTML file")

    def start(self, context: Any) -> Work:
        preview.stop()  # the scene is checked as it was authored
        report = self._report = _report_path(self.filepath) if self.filepath else None
        source = read(context.scene)

        def work(progress: ObjectProgress) -> tuple[results.Result, str]:
            scene, result = results.examine(source, progress)
            if report is None:
                return result, ""
            name = Path(source.path).name or "Untitled"
            return result, page([chapter(name, result.findings, (scene, result.verdict))])

        return work

    def finish(self, result: Any) -> None:
        checked, html = result
        results.remember(checked)
        counts = Counter[str](finding.severity for finding in checked.findings)
        words = verdict_text(counts, checked.verdict.strict)
        if self._report:
            write_all({self._report: html.encode("utf-8", "backslashreplace")})
            words += f". The report is {self._report.name}"
        tell_findings(self, checked.findings, words)


class RIGIDKIT_OT_save_report(bpy.types.Operator):
    bl_idname = "rigidkit.save_report"
    bl_label = "Save Report"
    bl_description = "Check the level as it is now, and write the result as one offline web page"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    filepath: file_path("The HTML file to write")
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: StringProperty(default=f"*{_SUFFIX}", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(bpy.ops.rigidkit.check.poll())  # type: ignore[attr-defined]

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self.filepath = str(Path(bpy.data.filepath or "untitled").with_suffix(_SUFFIX))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Any) -> bool:
        """So that the file browser warns of the very file that would be overwritten."""
        given = self.filepath
        self.filepath = bpy.path.ensure_ext(given, _SUFFIX) if bpy.path.basename(given) else given
        return bool(self.filepath != given)

    def execute(self, context: Any) -> set[Any]:
        operators: Any = bpy.ops
        return hand_on(self, operators.rigidkit.check, filepath=self.filepath)


class _OnFinding(bpy.types.Operator):
    bl_options = {"INTERNAL", "UNDO"}  # noqa: RUF012

    name: StringProperty(name="Name", description="An object or an instance, as it is exported")
    code: StringProperty(name="Code", description="The kind of finding")

    def change(self, context: Any, model: live.Model) -> str:
        """Returns what was done. May raise Refused."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Any) -> bool:
        if preview.is_running():
            cls.poll_message_set("Stop the preview first")
        elif context.mode != "OBJECT":  # another mode's undo step would not hold the change
            cls.poll_message_set("Go to Object Mode first")
        else:
            return True
        return False

    def execute(self, context: Any) -> set[Any]:
        try:
            done = self.change(context, live.refresh(context.scene))
        except Refused as reason:
            self.report({"WARNING"}, f"Left {self.name} alone, as it {reason}.")
            return {"CANCELLED"}
        self.report({"INFO"}, done)
        redraw()
        return {"FINISHED"}

    def holder(self, context: Any, model: live.Model) -> Any:
        """The object, or the instancer of an instance."""
        obj = model.holder_of(self.name) or context.scene.objects.get(self.name)
        if obj is None:
            raise Refused("is not in the scene")
        return obj


class RIGIDKIT_OT_fix(_OnFinding):
    bl_idname = "rigidkit.fix"
    bl_label = "Fix"
    bl_description = "Make this change to the object. Undo takes it back"

    def change(self, context: Any, model: live.Model) -> str:
        listed = listing(context.scene)
        for finding in listed.rows:
            if (finding.object, finding.code) == (self.name, self.code) and finding.fix:
                if listed.is_outdated(finding):
                    raise Refused("or its neighbour has changed since the check. Check again")
                mending = mending_of(context.scene, model, finding)
                mending.apply()
                return f"Changed {self.name}. Check again to be sure"
        raise Refused("has no such finding with a fix")


class RIGIDKIT_OT_silence(_OnFinding):
    bl_idname = "rigidkit.silence"
    bl_label = "Silence"
    bl_description = "This is meant: tell no more of this kind of finding on this object"

    def change(self, context: Any, model: live.Model) -> str:
        obj = self.holder(context, model)
        silences.silence(obj, self.code)
        live.reread(context.scene, [obj])
        return f"Silenced {self.code} for {name_of(obj)}"


class RIGIDKIT_OT_unsilence(_OnFinding):
    bl_idname = "rigidkit.unsilence"
    bl_label = "Unsilence"
    bl_description = "Tell of this kind of finding on this object again"

    def change(self, context: Any, model: live.Model) -> str:
        obj = self.holder(context, model)
        silences.unsilence(obj, self.code)
        live.reread(context.scene, [obj])
        return f"{name_of(obj)} is checked for {self.code} again"


def _report_path(given: str) -> Path:
    """A folder gets a file that is named after the .blend. Raises RigidKitError."""
    path = absolute(given)
    if given.endswith(("/", "\\")) or path.is_dir():
        path /= Path(bpy.data.filepath).stem or "untitled"
    check_writable(path.parent)
    return Path(bpy.path.ensure_ext(str(path), _SUFFIX))


CLASSES = (
    RIGIDKIT_OT_check,
    RIGIDKIT_OT_save_report,
    RIGIDKIT_OT_fix,
    RIGIDKIT_OT_silence,
    RIGIDKIT_OT_unsilence,
)
