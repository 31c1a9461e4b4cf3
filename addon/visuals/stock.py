"""Blender's glTF exporter, run so that it can reach nothing of the artist's.

As an operator it would switch the window's scene, leave Edit Mode, write animated values back to
the file's data and run other add-ons' hooks. It may also be switched off in the Preferences. So its
code is called directly, while `bpy.context` is a stand-in that knows only a temporary scene.
"""

from __future__ import annotations

import importlib
import io
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import bpy

from ...exporter.targets.glb import Glb

_EXPORTER = "io_scene_gltf2"
_OPTIONS = {
    "export_format": "GLB",
    "use_active_scene": True,
    "export_current_frame": True,
    "export_animations": False,
    "export_skins": False,
    "export_morph": False,
    "export_normals": False,
    "export_all_vertex_colors": False,  # so that COLOR_0 is the one that the material reads
    "export_loglevel": -1,
}


def run_exporter(scene: Any) -> Glb:
    """`scene` is a temporary one. Raises whatever the exporter raises."""
    scene.frame_set(scene.frame_start)  # evaluates it without making its graph the active one
    with TemporaryDirectory(prefix="rigidkit-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "swatches.glb")
        operator = _operator(str(path))
        with _silence(), _only(scene) as context:
            operator.execute(context)
        return Glb(path.read_bytes())


def _operator(path: str) -> Any:
    """The operator's code with no registration, and with its properties as plain attributes."""
    base = importlib.import_module(_EXPORTER).ExportGLTF2_Base
    defaults = {
        name: stated.keywords.get("default", "")
        for owner in reversed(base.__mro__)
        for name, stated in getattr(owner, "__annotations__", {}).items()
    }
    methods = {"check": _nothing, "report": _nothing, "__init__": _nothing}
    return type("Exporter", (base,), {**defaults, **_OPTIONS, **methods, "filepath": path})()


def _nothing(*_: object) -> None:
    return None


class _NoAddons(dict[str, Any]):
    """Lists no add-on whose hooks could run, and gives the exporter its own default preferences."""

    def __missing__(self, _: str) -> Any:
        return SimpleNamespace(preferences=SimpleNamespace(KHR_materials_variants_ui=False))


@contextmanager
def _only(scene: Any) -> Iterator[Any]:
    layer = scene.view_layers[0]
    context = SimpleNamespace(
        scene=scene,
        view_layer=layer,
        evaluated_depsgraph_get=lambda: layer.depsgraph,
        active_object=None,
        space_data=None,
        preferences=SimpleNamespace(addons=_NoAddons()),
        window=SimpleNamespace(cursor_set=_nothing),
        window_manager=SimpleNamespace(
            progress_begin=_nothing, progress_update=_nothing, progress_end=_nothing
        ),
    )
    # In the wheel, code that was loaded while Blender started has another module for `bpy`.
    with ExitStack() as undo:
        for module in {bpy, importlib.import_module(_EXPORTER).bpy}:
            undo.callback(setattr, module, "context", module.context)
            vars(module)["context"] = context
        yield context


@contextmanager
def _silence() -> Iterator[None]:
    """Its log speaks of swatches. The findings say the same of the artist's own objects."""
    level = logging.root.manager.disable
    logging.disable()
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(level)
