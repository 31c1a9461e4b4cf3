"""The libraries, textures and caches that the open .blend names."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator
from typing import Any

import bpy

from ..exporter.dependencies import Dependency, from_folder
from . import origin
from .paths import system_path

# What Blender's bakes put in their folders: point caches, oceans, fluids and geometry nodes. Such
# a folder may be the project's own or the system's temporary one, so not all in it can count.
_BAKED = (
    *("*.bphys", "*.exr", "config/*.uni", "data/*_[0-9]*", "mesh/*_[0-9]*", "particles/*_[0-9]*"),
    *("blobs/*.blob", "meta/*.json", "*/blobs/*.blob", "*/meta/*.json"),
)
_TILE = re.compile("<UDIM>|<UVTILE>")
_FRAME = re.compile(r"\d+(?=\D*$)")  # the last number in a name


def dependencies() -> list[Dependency]:
    """Of all its scenes, and with those that are missing, since one that turns up is a change."""
    found = []
    for stated, path, patterns in dict.fromkeys(_named()):
        if stated.startswith("//"):
            path = from_folder(os.path.dirname(origin.path()), path)
        found.append(Dependency(path, patterns))
    return list(dict.fromkeys(found))


def _named() -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Each path as the file states it, in full, and the patterns of what counts in a folder."""
    paths: Any = bpy.utils.blend_paths
    series = set(_series())
    named = (*zip(paths(absolute=False), paths(absolute=True), strict=True), *_node_bakes())
    for stated, full in named:
        if not stated or stated == "<builtin>":
            continue
        path = os.path.normpath(system_path(full))
        folder, name = os.path.split(path)
        stem, suffix = os.path.splitext(name)
        if _TILE.search(name):
            yield stated, folder, (_TILE.sub("*", glob.escape(name)),)
        elif stated in series:
            yield stated, folder, (_FRAME.sub("*", glob.escape(stem)) + glob.escape(suffix),)
        else:
            yield stated, path, ()
            if not os.path.isfile(path):
                yield stated, path, _BAKED
        if suffix.lower() == ".blend":
            yield stated, os.path.join(folder, f"blendcache_{stem}"), ("*.bphys",)
    folder, name = os.path.split(origin.path())
    yield "//", os.path.join(folder, f"blendcache_{os.path.splitext(name)[0]}"), ("*.bphys",)


def _series() -> Iterator[str]:
    """The paths that stand for a file for each frame."""
    data: Any = bpy.data
    for image in data.images:
        if image.source == "SEQUENCE":
            yield _path(image, "filepath")
    for block in (*data.cache_files, *data.volumes):
        if block.is_sequence:
            yield _path(block, "filepath")


def _node_bakes() -> Iterator[tuple[str, str]]:
    """Not every Blender counts these among its paths."""
    objects: Any = bpy.data.objects
    for obj in objects:
        for modifier in (each for each in obj.modifiers if each.type == "NODES"):
            own = (_path(bake, "directory") for bake in modifier.bakes if bake.use_custom_path)
            for stated in (_path(modifier, "bake_directory"), *own):
                yield stated, bpy.path.abspath(stated, library=obj.library)


def _path(owner: Any, name: str) -> str:
    try:
        return str(getattr(owner, name))
    except UnicodeDecodeError as error:
        return os.fsdecode(error.object)
