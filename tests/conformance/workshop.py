"""Authoring .blend files, and exporting them with the real command."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rigidkit.exporter import load
from rigidkit.exporter.outputs import SUFFIXES


@dataclass(frozen=True)
class Export:
    """What the command made of one file."""

    outputs: tuple[Path, ...]
    findings: tuple[dict, ...]  # as --json prints them
    stem: Path  # the outputs' folder, and their name less its suffix

    def file(self, format):
        """The format's main file, or its folder."""
        return self.stem.with_name(self.stem.name + SUFFIXES[format])

    def scene(self):
        """The Scene, from the binary form."""
        return load(self.file("binary"))

    def codes(self):
        return {finding["code"] for finding in self.findings}


class Workshop:
    def __init__(self, bpy, folder):
        self.bpy, self.folder = bpy, folder

    def author(self, name, build):
        """Call `build()` in an empty file, and save that as NAME.blend."""
        self.bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        build()
        path = self.folder / f"{name}.blend"
        self.bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
        return path

    def export(self, paths, formats=tuple(SUFFIXES), *options):
        """An Export of each file, by its stem. One command serves all, and none may fail."""
        exports = self.attempt(paths, formats, *options)
        failed = {name: export.findings for name, export in exports.items() if not export.outputs}
        assert not failed, failed
        return exports

    def attempt(self, paths, formats=tuple(SUFFIXES), *options, under=None):
        """Like `export`, but a file that fails just has no outputs.

        With `under`, the paths are that one folder, and a name is a path in it less its suffix.
        """
        out = self.folder / "out"
        formats = ",".join(dict.fromkeys(("binary", *formats)))
        arguments = ["export", *paths, "-o", out, "--format", formats, "--json", *options]
        command = [sys.executable, "-P", "-m", "rigidkit", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=400)
        assert done.stdout and "Traceback" not in done.stderr, done.stderr
        exports = {}
        for entry in json.loads(done.stdout)["files"]:
            path = Path(entry["path"])
            name = path.relative_to(under or path.parent).with_suffix("").as_posix()
            outputs = tuple(map(Path, entry["outputs"]))
            exports[name] = Export(outputs, tuple(entry["findings"]), out / name)
        return exports


def extents(scene):
    """Blender's own bounds, in metres, of each mesh together with the meshes under it."""
    scene.view_layers[0].update()

    def points(obj):
        own = obj.data.vertices if obj.type == "MESH" else ()
        below = (point for child in obj.children for point in points(child))
        return [*(obj.matrix_world @ vertex.co for vertex in own), *below]

    meshes = (obj for obj in scene.objects if obj.type == "MESH")
    clouds = {obj.name: np.array(points(obj)) * scene.unit_settings.scale_length for obj in meshes}
    return {name: (cloud.min(axis=0), cloud.max(axis=0)) for name, cloud in clouds.items()}
