"""Export: from the tab, from the File menu and as a collection's exporter."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ...exporter.assembly.digest import folded
from ...exporter.findings import Finding, RigidKitError
from ...exporter.outputs import SUFFIXES
from .. import exporting, preview
from ..background import LongOperator, Steps, Work
from ..editing.access import stored
from ..settings.scenes import FORMATS, RELATIVE
from ..words import line, summary

_SUFFIX = SUFFIXES["binary"]  # the one that the file browser shows; each format has its own
_DEFAULT_FORMATS = {"JSON", "BINARY"}


def file_path(description: str) -> Any:
    options: Any = {"SKIP_SAVE", *RELATIVE}
    return StringProperty(
        name="File Path", description=description, subtype="FILE_PATH", options=options
    )


def _formats() -> Any:
    return EnumProperty(
        name="Formats",
        description="The files to write",
        items=FORMATS,
        default=_DEFAULT_FORMATS,
        options={"ENUM_FLAG", "SKIP_SAVE"},
    )


def _collection() -> Any:
    description = "Export this collection alone"
    return StringProperty(name="Collection", description=description, options={"SKIP_SAVE"})


class _Exporting(LongOperator):
    filepath: file_path("The file to write. Each format gives it its own suffix")
    collection: _collection()
    formats: _formats()
    use_check: BoolProperty(
        name="Check First",
        description="Check the level, and write nothing if it fails",
        options={"SKIP_SAVE"},
    )

    def start(self, context: Any) -> Work:
        preview.stop()  # the scene is exported as it was authored
        self._scene = context.scene.session_uid
        is_set = self.properties.is_property_set
        self._export = exporting.export_of(
            context.scene,
            self.filepath,
            collection=_named(self.collection),
            formats=self.formats if is_set("formats") else None,
            check=self.use_check if is_set("use_check") else None,
        )
        self.activity = "Checking" if self._export.checks else "Fitting"
        return self._export.prepare

    def steps(self, context: Any) -> Steps | None:
        has_cloth = any(item.cloth for item in self._export.source.objects)
        return self._export.read_cloth(context.scene) if has_cloth else None

    def finish(self, result: Any) -> None:
        outcome = self._export.write(result)
        exporting.remember(self._scene, outcome)
        tell_findings(self, outcome.findings, summary(outcome))

    def fail(self, error: RigidKitError) -> None:
        export = getattr(self, "_export", None)  # none if the scene could not be read
        late = export.late if export else ()
        exporting.remember(self._scene, exporting.Outcome(findings=(error.finding,), late=late))
        if export and export.result:
            _print(self, export.result.findings + late)
        super().fail(error)


class RIGIDKIT_OT_export(_Exporting):
    bl_idname = "rigidkit.export"
    bl_label = "Export"
    bl_description = "Write this scene's bodies, visuals and properties for a game"

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if bpy.app.background or self.filepath or has_folder(context.scene):
            return super().invoke(context, event)
        operators: Any = bpy.ops
        operators.rigidkit.export_as("INVOKE_DEFAULT", collection=self.collection)
        return {"CANCELLED"}  # nothing has been written yet


class RIGIDKIT_OT_export_as(_Exporting):
    bl_idname = "rigidkit.export_as"
    bl_label = "Export RigidKit"
    bl_description = "Choose a file, and write this scene's bodies, visuals and properties to it"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: StringProperty(
        default=";".join(f"*{end}" for end in SUFFIXES.values() if end), options={"HIDDEN"}
    )

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if not self.properties.is_property_set("formats"):
            self.formats = stored(context.scene, "export_formats") or _DEFAULT_FORMATS
        if not self.properties.is_property_set("use_check"):
            self.use_check = stored(context.scene, "export_check", False)
        last = exporting.last_outcome(context.scene)
        beside = Path(bpy.data.filepath or "untitled").with_suffix(_SUFFIX)
        self.filepath = str(last.files[0] if last and last.files else beside)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[Any]:
        if not self.options.is_invoke:  # a collection's exporter, which waits for the result
            self.formats = set(self.formats)  # its own, not the scene's, even at their default
            self.use_check = bool(self.use_check)
            return super().execute(context)
        operators: Any = bpy.ops
        names = ("filepath", "formats", "collection", "use_check")
        settings = {name: getattr(self, name) for name in names}
        return hand_on(self, operators.rigidkit.export, **settings)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.column().prop(self, "formats")
        layout.prop(self, "use_check")


class RIGIDKIT_FH_export(bpy.types.FileHandler):
    bl_idname = "RIGIDKIT_FH_export"
    bl_label = "RigidKit"
    bl_export_operator = RIGIDKIT_OT_export_as.bl_idname
    bl_file_extensions = _SUFFIX


def has_folder(scene: Any) -> bool:
    """Whether Export knows where to write."""
    folder = stored(scene, "export_folder", "")
    return bool(bpy.data.filepath) or (not folder.startswith("//") and Path(folder).is_absolute())


def draw_menu_entry(menu: Any, context: Any) -> None:
    menu.layout.operator(RIGIDKIT_OT_export_as.bl_idname, text="RigidKit (.rkb/.glb/.tscn/.fbx)")


def hand_on(caller: Any, operator: Any, **settings: Any) -> set[Any]:
    """From a file browser to the operator that does the work in the background."""
    try:
        operator("INVOKE_DEFAULT", **settings)
    except RuntimeError as error:  # how Blender hands on the other operator's report
        caller.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
        return {"CANCELLED"}
    return {"FINISHED"}


def tell_findings(operator: Any, findings: Sequence[Finding], outcome: str) -> None:
    _print(operator, findings)
    warned = any(finding.severity != "note" for finding in findings)
    operator.report({"WARNING" if warned else "INFO"}, outcome)


def _print(operator: Any, findings: Sequence[Finding]) -> None:
    """With no window there is no panel to list them in."""
    for finding in folded(findings) if bpy.app.background else ():
        operator.report({"INFO" if finding.severity == "note" else "WARNING"}, line(finding))


def _named(name: str) -> Any:
    if name and name not in bpy.data.collections:
        message = f"There is no collection '{name}'."
        raise RigidKitError("collection-unknown", message, "Give its name as the Outliner has it.")
    return bpy.data.collections[name] if name else None


CLASSES = (RIGIDKIT_OT_export, RIGIDKIT_OT_export_as, RIGIDKIT_FH_export)
