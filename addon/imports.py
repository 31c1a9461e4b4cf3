"""Reading a mesh file as props, through Blender's importers."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..exporter.dependencies import is_there
from ..exporter.findings import Finding, RigidKitError, unreadable
from ..exporter.formats.atomic import refuse_if_full
from ..exporter.limits import MOST_FILE_BYTES, read_within
from ..exporter.meshfiles.gltf import FACTORS
from ..exporter.meshfiles.kinds import CUSTOMARY_UP, UNITS, Convention
from ..exporter.meshfiles.props import as_props, longest_side
from ..exporter.meshfiles.vetted import AGAIN, Vetted, texture_missing
from ..exporter.meshfiles.vetting import BINARY_FBX, vet
from ..exporter.pipeline import settings_for
from ..exporter.settings import Layer
from ..exporter.source import Source
from .paths import system_path
from .read import read
from .read.text import name_of, repaired

# Few single meshes are longer in metres, and few in millimetres or centimetres are shorter.
_SUSPECT_SIZE = 30.0
_COPY = "imported"  # an importer gives this name to a mesh that has none
_FORWARD = {"y": "NEGATIVE_Z", "z": "Y"}  # by the up axis: both keep X as it is


def read_mesh_file(path: Path, convention: Convention, overrides: Layer) -> Source:
    """Import `path` into a new, empty file, in place of the open one."""
    try:
        findings = _import(path, convention)
        scene: Any = bpy.context.scene
        source = read(scene)
        if path.suffix.lower() in CUSTOMARY_UP and convention.unit is None:
            findings += _on_size(source)
        place = Path(os.path.abspath(path))
        # Whatever a glTF scene's extras left in RigidKit's settings is not the artist's word.
        source = replace(source, path=str(place), settings=Layer())
        source = replace(source, findings=(*findings, *source.findings))
        settings = settings_for(source, overrides)
        return as_props(source, repaired(path.stem), repaired(place.parent.name), settings)
    except RigidKitError as error:
        error.path = error.path or str(path)
        raise


def _import(path: Path, convention: Convention) -> list[Finding]:
    """Importers get a copy, in which `vet` has mended what they would misread."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with tempfile.TemporaryDirectory(prefix="rigidkit-", ignore_cleanup_errors=True) as scratch:
        try:
            vetted = vet(path, read_within(path, MOST_FILE_BYTES))
            copy = _copy(path, vetted, Path(scratch))
        except OSError as error:
            refuse_if_full(error)
            raise unreadable(error.filename or path, error) from None
        try:
            _run_importer(copy, vetted, convention)
        except RuntimeError as error:
            raise _refused(str(error).replace(str(copy), path.name)) from None
        findings = [
            *vetted.findings,
            *_on_faces(vetted),
            *_find_textures(path, vetted, copy.parent),
        ]
    _settle(path, convention)
    return findings


def _copy(path: Path, vetted: Vetted, folder: Path) -> Path:
    suffix = path.suffix.lower()
    copy = folder / f"{_COPY}{'.glb' if suffix == '.gltf' else suffix}"
    copy.write_bytes(vetted.content)
    for name, file in vetted.companions.items():
        shutil.copyfile(file, folder / name)
    return copy


def _run_importer(copy: Path, vetted: Vetted, convention: Convention) -> None:
    operators: Any = bpy.ops
    file = str(copy)
    if copy.suffix == ".glb":
        operators.import_scene.gltf(filepath=file, disable_bone_shape=True)
        materials: Any = bpy.data.materials
        for material in (each for each in materials if FACTORS in each):
            *material.diffuse_color, material.metallic, material.roughness = material[FACTORS]
    elif copy.suffix in CUSTOMARY_UP:
        up = convention.up or CUSTOMARY_UP[copy.suffix]
        importer = getattr(operators.wm, f"{copy.suffix[1:]}_import")
        # Many programs write an OBJ's objects as groups, the named colliders among them.
        by_groups = copy.suffix == ".obj" and b"\no " not in b"\n" + vetted.content
        options = {"use_split_groups": True} if by_groups else {}
        importer(filepath=file, up_axis=up.upper(), forward_axis=_FORWARD[up], **options)
    elif vetted.content.startswith(BINARY_FBX):
        operators.import_scene.fbx(filepath=file, use_anim=False, use_image_search=False)
    elif bpy.app.version >= (4, 5):
        operators.wm.fbx_import(filepath=file, use_anim=False)
    else:
        message = f"The file is FBX as text, which Blender {bpy.app.version_string} cannot read."
        remedy = "Export it as binary FBX, or use Blender 4.5 or later."
        raise RigidKitError("file-unsupported", message, remedy)


def _settle(path: Path, convention: Convention) -> None:
    """Give the scene the file's unit, and the copy's namesake the file's name."""
    scene: Any = bpy.context.scene
    if path.suffix.lower() in CUSTOMARY_UP:
        if convention.unit is not None:
            for item in scene.objects:
                item.scale = [UNITS[convention.unit]] * 3
        if scene.objects.keys() == [_COPY]:
            scene.objects[_COPY].name = repaired(path.stem)


def _refused(report: str) -> RigidKitError:
    """A Python importer reports a whole traceback, whose last line but the location says most."""
    lines = [line for line in report.splitlines() if line.strip() and "Location:" not in line]
    complaint = (lines or ["no reason"])[-1].removeprefix("Error: ").strip(" .")
    message = f"Blender cannot import the file. It reported: {complaint}."
    if re.search("extension|draco|meshopt", complaint, re.IGNORECASE):
        remedy = "Export it again without that extension or compression, or use a newer Blender."
        return RigidKitError("file-unsupported", message, remedy)
    return RigidKitError("file-damaged", message, AGAIN)


def _on_faces(vetted: Vetted) -> Iterator[Finding]:
    read_faces = sum(len(mesh.polygons) for mesh in bpy.data.meshes)
    if vetted.faces is not None and read_faces < vetted.faces:
        message = (
            f"Blender left out {vetted.faces - read_faces:,} of its {vetted.faces:,} faces, which "
            "repeat a face or a corner, or name a vertex that the file lacks."
        )
        remedy = "If the mesh has holes, download or export it again."
        yield Finding("faces-dropped", "warning", None, message, remedy)


def _find_textures(path: Path, vetted: Vetted, scratch: Path) -> Iterator[Finding]:
    """Blender looked beside the copy, so look again beside the originals, and point it there."""
    folders = dict.fromkeys([path.parent, *(file.parent for file in vetted.companions.values())])
    lost = set()
    for image in [image for image in bpy.data.images if not image.packed_file]:
        stated = Path(system_path(name_of(image, "filepath")).replace("\\", "/"))
        if stated.is_relative_to(scratch.parent):
            stated = Path(os.path.relpath(stated, scratch))
        places = (folder / name for folder in folders for name in (stated, stated.name))
        if found := next(filter(is_there, places), None):
            _replace_image(image, found)
        elif stated.name:
            lost.add(stated.name)
    if lost:
        yield texture_missing(sorted(lost))


def _replace_image(image: Any, file: Path) -> None:
    """A new path is not enough: Blender 4.2's placeholder for a missing image never loads."""
    with suppress(RuntimeError):  # a format that shows textures reports it as unreadable
        found: Any = bpy.data.images.load(os.path.abspath(file))
        found.colorspace_settings.is_data = image.colorspace_settings.is_data
        found.alpha_mode, name = image.alpha_mode, name_of(image)
        image.user_remap(found)
        bpy.data.images.remove(image)
        found.name = name


def _on_size(source: Source) -> Iterator[Finding]:
    if (size := longest_side(source.objects)) > _SUSPECT_SIZE:
        message = f"The format states no unit. Read in metres, a mesh is {size:,.0f} m long."
        remedy = "Give --unit mm or --unit cm if that is wrong, and --unit m if it is right."
        yield Finding("unit-suspect", "warning", None, message, remedy)
