"""Models as FBX files, through Blender's exporter, from objects that no scene ever holds."""

from __future__ import annotations

import importlib
import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import bpy

from ...exporter.findings import Finding, RigidKitError
from ...exporter.formats.atomic import refuse_if_full
from ...exporter.targets.target import Model
from ...exporter.targets.unreal.channels import uv_channels
from ...exporter.targets.unreal.finishing import finish
from .fbx_materials import FbxMaterials
from .fbx_meshes import CENTIMETRES, fill_collider, fill_render_mesh
from .scratch import Scratch, scratch_scene

_NAME = ".RigidKit"
# Unreal's own axes and unit, so that its importer has nothing to convert and no node is scaled.
_OPTIONS = {
    "axis_up": "Z",
    "axis_forward": "Y",
    "apply_unit_scale": False,
    "apply_scale_options": "FBX_SCALE_ALL",
    "global_scale": 1 / CENTIMETRES,
    "use_mesh_modifiers": False,
    "mesh_smooth_type": "EDGE",  # Unreal makes its smoothing groups from hard edges
    "use_mesh_edges": False,
    "use_tspace": False,  # Unreal computes the same MikkTSpace tangents
    "bake_anim": False,
    "path_mode": "STRIP",  # Blender's own embedding misses linked and painted images
}


def paint_fbx(models: Sequence[Model], findings: list[Finding]) -> list[bytes]:
    with scratch_scene() as scratch, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        materials, pool = FbxMaterials(scratch, findings), _Pool(scratch)
        return [_paint(model, pool, materials, Path(folder, "model.fbx")) for model in models]


class _Pool:
    """Objects that serve one file after another: removing one costs a walk over the whole file."""

    def __init__(self, scratch: Scratch) -> None:
        self._own, self.scene = scratch.own, scratch.scene
        self._objects: list[Any] = []

    def blank(self, count: int) -> list[Any]:
        while len(self._objects) < count:
            name = f"{_NAME} {len(self._objects)}"
            mesh = self._own(bpy.data.meshes.new(name))
            self._objects.append(self._own(bpy.data.objects.new(name, mesh)))
        for obj in self._objects[:count]:
            obj.data.clear_geometry()
        return self._objects[:count]


def _paint(model: Model, pool: _Pool, materials: FbxMaterials, path: Path) -> bytes:
    visual = model.owner.visual
    assert visual is not None
    objects = pool.blank(1 + len(model.colliders))
    slots = [materials.get(part.material, model.owner) for part in visual.parts]
    fill_render_mesh(objects[0].data, visual, uv_channels(model.owner), slots)
    for obj, surface in zip(objects[1:], model.colliders.values(), strict=True):
        fill_collider(obj.data, surface)

    names = dict(materials.names)
    for obj, name in zip(objects, (model.name, *model.colliders), strict=True):
        names["Model", obj.name] = names["Geometry", obj.data.name] = name
    return finish(_exported(objects, pool.scene, path, model), names, materials.textures)


def _exported(objects: list[Any], scene: Any, path: Path, model: Model) -> bytes:
    """Not by the operator, which leaves Edit Mode and may be switched off in the Preferences."""
    operator = SimpleNamespace(report=lambda *_: None)  # it reports nothing on plain meshes
    try:
        save = importlib.import_module("io_scene_fbx.export_fbx_bin").save_single
        with redirect_stdout(io.StringIO()):
            graph = scene.view_layers[0].depsgraph
            save(operator, scene, graph, str(path), context_objects=objects, **_OPTIONS)
        return path.read_bytes()
    except Exception as error:  # whatever another program's code may raise
        refuse_if_full(error)
        raise RigidKitError(
            "unreal-failed",
            f"Blender's FBX exporter failed on it: {type(error).__name__}: {error}.",
            "Try File > Export > FBX on this object, and mend what that reports.",
            object=model.owner.name,
        ) from error
