"""The cloth benchmark's scene, a flag in gusty wind, and Blender's bake of it.

`cloth.py` runs this as a program, so that Blender's memory is not counted as the export's.
"""

from __future__ import annotations

import json
import math
import os
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np

import rigidkit

NAME = "Flag"
WIDTH, HEIGHT = 2.0, 1.0  # m
# Blender gives each vertex a mass, so a finer cloth is a heavier one unless that is undone.
MASS = 50.0  # kg in all, to go with the fields' strengths
WIND, GUSTS = 4000.0, 3000.0
GUST_SPEED = 3.0  # m/s. In gusts that stand still a flag finds a pose, which is too easy to pack


def build(rows: int, frames: int) -> Any:
    """A new file with 2 x rows x rows vertices, pinned along one side. All else is the default."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene: Any = bpy.context.scene
    scene.frame_end = frames
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=2 * rows - 1, y_subdivisions=rows - 1, size=1)
    flag: Any = bpy.context.object
    flag.name = NAME
    for vertex in flag.data.vertices:
        vertex.co = (WIDTH * (vertex.co.x + 0.5), 0, HEIGHT * (vertex.co.y + 0.5))
    flag.data.shade_smooth()
    hoist = [vertex.index for vertex in flag.data.vertices if vertex.co.x < 1e-6]
    flag.vertex_groups.new(name="Pins").add(hoist, 1, "REPLACE")
    cloth = flag.modifiers.new("Cloth", "CLOTH")
    cloth.settings.vertex_group_mass, cloth.settings.mass = "Pins", MASS / len(flag.data.vertices)
    cloth.settings.bending_stiffness = 0.05
    cloth.point_cache.frame_end = frames
    _field("WIND", (0, math.pi / 2, 0.3), strength=WIND, noise=3)
    _field("TURBULENCE", (0, 0, 0), strength=GUSTS, size=0.7)
    drift = bpy.context.object.driver_add("location", 0).driver
    drift.expression = f"frame * {GUST_SPEED / scene.render.fps}"
    return flag


def _field(kind: str, turn: tuple[float, float, float], **settings: float) -> None:
    bpy.ops.object.effector_add(type=kind, rotation=turn)
    for name, value in {"seed": 1, **settings}.items():  # Blender seeds a new field by the clock
        setattr(bpy.context.object.field, name, value)


def bake(flag: Any) -> float:
    """Press Blender's Bake button. Returns its CPU seconds."""
    start = time.process_time()
    with bpy.context.temp_override(point_cache=flag.modifiers["Cloth"].point_cache):
        bpy.ops.ptcache.bake(bake=True)
    return time.process_time() - start


def baked_frames(flag: Any) -> np.ndarray:
    """(F, V, 3), as Blender plays them."""
    scene: Any = bpy.context.scene
    frames = np.empty((scene.frame_end, len(flag.data.vertices), 3), np.float32)
    for number, frame in enumerate(frames, 1):
        scene.frame_set(number)
        mesh = flag.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        mesh.attributes["position"].data.foreach_get("vector", frame.reshape(-1))
    scene.frame_set(1)
    return frames


def main(folder: Path, rows: int, frames: int, millimetres: list[int]) -> None:
    """Writes bake.json, frames.npy, empty.blend, and N.blend for each tolerance of N mm."""
    rigidkit.register()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "empty.blend"))
    flag = build(rows, frames)
    facts = {"seconds": bake(flag), "version": bpy.app.version_string}
    np.save(folder / "frames.npy", baked_frames(flag))
    for tolerance in millimetres:
        flag.rigidkit.cloth.tolerance = tolerance / 1000
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{tolerance}.blend"), compress=False)
    (folder / "bake.json").write_text(json.dumps(facts), encoding="utf-8")


if __name__ == "__main__":
    numbers = [int(word) for word in sys.argv[2:]]
    main(Path(sys.argv[1]), numbers[0], numbers[1], numbers[2:])
    os._exit(0)  # the wheel may hang in Python's own shutdown
