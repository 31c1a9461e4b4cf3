"""Read, fit, export, load and check a usual level, and one of ten times its size."""

from __future__ import annotations

import argparse
import json
import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from report import table
from run import machine

USUAL, TIMES = 2000, 10  # objects, of about 250 triangles each
GROWTH, MEMORY, OVER_STOCK, OVER_JSON = 12, 4 * 1024, 2, 10  # the targets; memory in MB
STAGES = ("read", "fit", "export", "load JSON", "load binary", "check")
LOADS = 3  # of which the quickest counts: the first pays for imports
USES = 4  # objects that share a prop's mesh
TILE = 12.0  # m
# On each tile of terrain: the shape that the artist chose, and whether it is dynamic.
PROPS = [
    *[("BOX", False)] * 4,
    ("CYLINDER", False),
    ("SPHERE", False),
    ("CONVEX_HULL", False),
    ("BOX", True),
    ("CYLINDER", True),
]
Figures = dict[str, float]


def prop_mesh(shape: str, random: np.random.Generator) -> Any:
    """A subdivided crate, a drum, a ball or a rock that stands on its origin."""
    import bmesh
    import bpy

    solid = bmesh.new()
    if shape == "BOX":
        bmesh.ops.create_cube(solid, size=1)
        bmesh.ops.subdivide_edges(solid, edges=solid.edges, cuts=4, use_grid_fill=True)
    elif shape == "CYLINDER":
        bmesh.ops.create_cone(solid, cap_ends=True, segments=48, radius1=0.5, radius2=0.5, depth=1)
    else:
        bmesh.ops.create_uvsphere(solid, u_segments=12, v_segments=10, radius=0.5)
    width, depth, height = random.uniform(0.5, 1.5, 3)
    size = {"SPHERE": (width,) * 3, "CYLINDER": (width, width, height)}
    points = np.array([vertex.co for vertex in solid.verts])
    if shape == "CONVEX_HULL":
        points *= random.uniform(0.92, 1, (len(points), 1))
    points *= size.get(shape, (width, depth, height))
    for vertex, point in zip(solid.verts, points - (0, 0, points[:, 2].min()), strict=True):
        vertex.co = point
    mesh = bpy.data.meshes.new(shape)
    solid.to_mesh(mesh)
    solid.free()
    return mesh


def tile_mesh(random: np.random.Generator) -> Any:
    """Flat at its rim and under the props, with bumps between."""
    import bpy

    x, y = np.indices((13, 13)).reshape(2, -1)
    bumpy = (x % 4 == 0) & (y % 4 == 0) & (x % 12 > 0) & (y % 12 > 0)
    points = np.column_stack([x * TILE / 12, y * TILE / 12, bumpy * random.uniform(0, 0.3, 169)])
    quads = [(k, k + 13, k + 14, k + 1) for k in range(156) if k % 13 < 12]
    mesh = bpy.data.meshes.new("Tile")
    mesh.from_pydata(points.tolist(), [], quads)
    return mesh


def author(path: Path, count: int, uses: int = USES) -> Figures:
    import bpy

    random = np.random.default_rng(0)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    tiles = count // (len(PROPS) + 1)
    across, made = math.ceil(math.sqrt(tiles)), []
    level = bpy.data.collections.new("Level")
    for tile in range(tiles):
        corner = np.array([*divmod(tile, across), 0]) * TILE
        if tile % uses == 0:
            meshes = [prop_mesh(shape, random) for shape, _ in PROPS]
        things = [(tile_mesh(random), corner, "MESH", False)]
        for place, (mesh, kind) in enumerate(zip(meshes, PROPS, strict=True)):
            things.append((mesh, corner + np.array([*divmod(place, 3), -0.5]) * 4 + 2, *kind))
        for mesh, location, shape, dynamic in things:
            obj = bpy.data.objects.new(f"Thing {len(made):05}", mesh)
            obj.location = location
            level.objects.link(obj)
            made.append((obj, shape, dynamic))
    bpy.context.scene.collection.children.link(level)
    bpy.ops.rigidbody.world_add()
    bpy.context.scene.rigidbody_world.collection = level  # which gives each a rigid body
    for obj, shape, dynamic in made:
        obj.rigid_body.type = "ACTIVE" if dynamic else "PASSIVE"
        obj.rigid_body.collision_shape = shape
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    triangles = sum(len(obj.data.loops) - 2 * len(obj.data.polygons) for obj, *_ in made)
    return {"objects": len(made), "triangles": triangles}


def ours(path: Path, count: int) -> Figures:
    import bpy  # noqa: F401 (Blender's start is no part of reading)

    from rigidkit.addon.files import read_file
    from rigidkit.addon.visuals import BlenderPainter
    from rigidkit.exporter import load, outputs, pipeline
    from rigidkit.exporter.assembly import assemble
    from rigidkit.exporter.checks.checking import check
    from rigidkit.exporter.checks.subject import Subject
    from rigidkit.exporter.formats.atomic import write_all

    figures: Figures = {}

    def timed(stage: str, work: Callable[..., Any], *arguments: Any) -> Any:
        began = time.perf_counter()
        result = work(*arguments)
        figures[stage] = min(time.perf_counter() - began, figures.get(stage, math.inf))
        return result

    def export() -> None:
        draft = pipeline.draft(source, pipeline.DEFAULT_FORMATS, assembled=(scene, findings))
        write_all(outputs.placed(draft.finish("level", BlenderPainter)[0], path.parent, "level"))

    source = timed("read", read_file, path)
    settings = pipeline.settings_for(source)
    scene, findings = timed("fit", assemble, source, settings)
    timed("export", export)
    for stage, name in (("load JSON", "level.rk.json"), ("load binary", "level.rkb")) * LOADS:
        if len(timed(stage, load, path.with_name(name)).bodies) != count:
            sys.exit(f"{name} does not hold {count} bodies.")
    timed("check", check, Subject(scene, settings, source), findings)
    return figures | {"memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def stock(path: Path, count: int) -> Figures:
    import bpy

    began = time.perf_counter()
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    bpy.ops.export_scene.gltf(filepath=str(path.with_suffix(".glb")))
    return {"stock": time.perf_counter() - began}


STEPS = {"author": author, "unshared": partial(author, uses=1), "ours": ours, "stock": stock}


def measure(count: int, steps: list[str]) -> Figures:
    """Each step in a process of its own. Of a step that is repeated, the least figures count."""
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for step in steps:
            line = [sys.executable, __file__, "--objects", str(count), "--step", step, folder]
            done = subprocess.run(line, capture_output=True, text=True)
            if done.returncode:
                sys.exit(f"The step {step} failed:\n{done.stderr}")
            for key, value in json.loads(Path(folder, "figures.json").read_text("utf-8")).items():
                figures[key] = min(value, figures.get(key, value))
    return figures


def holds(condition: bool) -> str:
    return "yes" if condition else "**no**"


def growth_table(usual: Figures, large: Figures) -> str:
    sizes = [
        f"{one['objects']:,} objects, {one['triangles']:,} triangles" for one in (usual, large)
    ]
    rows = []
    for stage in STAGES:
        growth = large[stage] / usual[stage]
        times = f"{usual[stage]:.3g} s", f"{large[stage]:.3g} s"
        rows.append((stage, *times, f"{growth:.1f}", holds(growth <= GROWTH)))
    peaks = f"{usual['memory']:,.0f} MB", f"{large['memory']:,.0f} MB"
    rows.append(("peak memory", *peaks, "", holds(large["memory"] < MEMORY)))
    return table(("Stage", *sizes, "Growth", "Holds"), rows)


def race_table(title: str, level: Figures) -> str:
    whole = level["read"] + level["fit"] + level["export"]
    races = [
        ("Export, against stock glTF", whole, level["stock"], OVER_STOCK),
        ("Loading binary, against JSON", level["load binary"], level["load JSON"], OVER_JSON),
    ]
    cells = [
        (
            name,
            f"{own:.3g} s",
            f"{peer:.3g} s",
            f"{peer / own:.2f}",
            f"{aim}",
            holds(peer >= aim * own),
        )
        for name, own, peer, aim in races
    ]
    return table((title, "Ours", "The other", "Speed-up", "Target", "Holds"), cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--objects", type=int, default=USUAL, help="in the usual level")
    parser.add_argument("--repeat", type=int, default=1, help="take the least of so many rounds")
    parser.add_argument("--step", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.objects < 1 or arguments.objects % (len(PROPS) + 1):
        parser.error(f"--objects must be a multiple of {len(PROPS) + 1}")
    if arguments.repeat < 1:
        parser.error("--repeat must be 1 or more")
    if arguments.step:
        step, folder = arguments.step
        figures = STEPS[step](Path(folder, "level.blend"), arguments.objects)
        Path(folder, "figures.json").write_text(json.dumps(figures), "utf-8")
        os._exit(0)  # the bpy wheels can hang in an orderly exit
    both = ["ours", "stock"] * arguments.repeat
    usual = measure(arguments.objects, ["author", *both])
    unshared = measure(arguments.objects, ["unshared", *both])
    large = measure(TIMES * arguments.objects, ["author", *["ours"] * arguments.repeat])
    races = race_table("On the usual level", usual), race_table("With no mesh shared", unshared)
    print(growth_table(usual, large), *races, f"{machine()}.", sep="\n\n")


if __name__ == "__main__":
    main()
