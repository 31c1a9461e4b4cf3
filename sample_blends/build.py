"""Build the sample files, and pictures of them. Needs bpy 4.2, the oldest that must open them."""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from pathlib import Path
from typing import Any

import bpy

import rigidkit

SAMPLES = (
    *("level", "stack", "gallery", "machines", "props", "untagged", "flag", "cape"),
    *("patrol", "course", "drive", "railway"),
    *("harbour", "gale", "rigging", "tumble", "smash", "playground"),
)
RECIPES = {"props": "showroom"}  # where the module is not named as its sample is


def save(path: Path) -> None:
    bpy.context.scene.render.filepath = "//render/"
    for area in (area for screen in bpy.data.screens for area in screen.areas):
        for space in area.spaces:
            if space.type == "FILE_BROWSER" and space.params:  # it holds the author's home folder
                space.params.directory = b"//"
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(path.resolve()), compress=True, relative_remap=False)


def render(path: Path) -> None:
    scene: Any = bpy.context.scene
    if any(one.type == "CLOTH" for item in scene.objects for one in item.modifiers):
        for frame in range(scene.frame_start, scene.frame_end + 1):  # in order, so that it moves
            scene.frame_set(frame)
    scene.render.engine = "CYCLES"  # the one renderer that needs no graphics card
    scene.cycles.samples, scene.cycles.max_bounces = 16, 3
    scene.render.resolution_percentage = 50
    scene.render.image_settings.file_format, scene.render.image_settings.quality = "JPEG", 90
    scene.render.use_stamp_filename = False
    scene.render.filepath = str(path.resolve())
    bpy.ops.render.render(write_still=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    here = Path(__file__).parent
    parser.add_argument("names", nargs="*", metavar="NAME", help="by default, all the samples")
    parser.add_argument("-o", "--output", type=Path, default=here, metavar="DIR")
    parser.add_argument("--pictures", type=Path, metavar="DIR", help="also render NAME.jpg there")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(SAMPLES):
        parser.error(f"no sample is named {min(unknown)}; choose from {', '.join(SAMPLES)}")
    if bpy.app.version[:2] != (4, 2):
        sys.exit(f"This is bpy {bpy.app.version_string}: run with `uv run --with 'bpy==4.2.*'`.")
    arguments.output.mkdir(parents=True, exist_ok=True)
    rigidkit.register()
    for name in arguments.names or SAMPLES:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        importlib.import_module(f"recipes.{RECIPES.get(name, name)}").build()
        save(arguments.output / f"{name}.blend")
        if arguments.pictures:
            render(arguments.pictures / f"{name}.jpg")
    sys.stdout.flush()
    os._exit(0)  # the 4.2 wheel crashes in Python's own shutdown once an add-on has been loaded


if __name__ == "__main__":
    main()
