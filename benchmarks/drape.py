"""Drape a 32 x 32 cloth over a body in RigidKit and in Blender's cloth, and compare the two."""

from __future__ import annotations

import argparse
import math
import os
import sys
import time
from dataclasses import dataclass
from typing import Any

if __name__ == "__main__":  # NumPy and Blender count their threads as they are imported
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"

import numpy as np

from piercing import edges_of, piercing_edges
from report import table
from rigidkit.engine import Body, Box, Cloth, Sphere, TriangleMesh, World
from rounds import one_core
from run import machine, private_output

SIDE, WIDTH = 32, 2.0  # vertices along a side; m
DROP = 0.25  # m above the body
FRAME_RATE = 24  # Blender's default
TARGET = 5  # times Blender's speed

# How Blender makes each body, and what RigidKit collides with: a shape, or the very same triangles.
BALL = "primitive_uv_sphere_add", {"radius": 0.5}
SCENES = {
    "ball": (*BALL, Sphere(0.5)),
    "crate": ("primitive_cube_add", {"size": 1}, Box((1, 1, 1))),
    "ball-mesh": (*BALL, None),
    "monkey": ("primitive_monkey_add", {"size": 1}, None),
}

# Where each triangle is tried for depth: its corners, and twelve points between them.
SAMPLES = np.array([(i, j, 4 - i - j) for i in range(5) for j in range(5 - i)]) / 4


@dataclass(frozen=True)
class Mesh:
    points: np.ndarray  # (V, 3) m, in the world
    triangles: np.ndarray  # (T, 3)


@dataclass(frozen=True)
class Run:
    cost: float  # CPU seconds for a simulated second
    stretch: float  # of the most stretched side of a square, in the worst frame
    mean_stretch: float  # of all, in the last frame; a side that is squeezed counts as none
    depth: float  # m: of the deepest point inside the body, in the worst frame
    pierced: int  # edges of either mesh through the other, in the worst frame
    stays: bool  # it ends on the body


def mesh_of(obj: Any) -> Mesh:
    obj.data.calc_loop_triangles()
    points = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])
    return Mesh(points, np.array([each.vertices for each in obj.data.loop_triangles]))


def build(bpy: Any, scene: str, frames: int) -> tuple[Any, Mesh, Mesh]:
    """A new file with Blender's Cloth and Collision at their defaults. Also both meshes."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.frame_end = frames + 1
    operator, settings, _ = SCENES[scene]
    getattr(bpy.ops.mesh, operator)(**settings)
    bpy.context.object.modifiers.new("Collision", "COLLISION")
    body = mesh_of(bpy.context.object)
    place = 0, 0, body.points[:, 2].max() + DROP
    cuts = {"x_subdivisions": SIDE - 1, "y_subdivisions": SIDE - 1}
    bpy.ops.mesh.primitive_grid_add(**cuts, size=WIDTH, location=place, rotation=(0, 0, 0.3))
    sheet = bpy.context.object
    bpy.ops.object.transform_apply()
    cloth = mesh_of(sheet)
    sheet.modifiers.new("Cloth", "CLOTH").point_cache.frame_end = frames + 1
    return sheet, cloth, body


def in_blender(bpy: Any, sheet: Any, frames: int) -> tuple[float, np.ndarray]:
    """The CPU seconds of the Bake button, and its frames, (F, V, 3)."""
    start = time.process_time()
    with bpy.context.temp_override(point_cache=sheet.modifiers["Cloth"].point_cache):
        bpy.ops.ptcache.bake(bake=True)
    seconds = time.process_time() - start
    baked = np.empty((frames, SIDE * SIDE, 3), np.float32)
    for number, frame in enumerate(baked, 2):
        bpy.context.scene.frame_set(number)
        mesh = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        mesh.attributes["position"].data.foreach_get("vector", frame.reshape(-1))
    return seconds, baked.astype(np.float64)


def in_rigidkit(scene: str, cloth: Mesh, body: Mesh, frames: int) -> tuple[float, np.ndarray]:
    """Likewise, with the building of its world."""
    start = time.process_time()
    world = World(sleep=False)
    shape = SCENES[scene][2] or TriangleMesh(body.points, body.triangles)
    world.add(Body(shape, motion="static"))
    sheet = world.add(Cloth(cloth.points, cloth.triangles, can_sleep=False))
    played = []
    for _ in range(frames):
        world.step(1 / FRAME_RATE)
        played.append(sheet.positions)
    return time.process_time() - start, np.array(played)


def depth_in(body: Mesh, points: np.ndarray) -> float:
    """By libigl's winding numbers, which need no watertight mesh."""
    import igl

    inside = points[igl.fast_winding_number(body.points, body.triangles, points) > 0.5]
    if not len(inside):
        return 0.0
    return math.sqrt(igl.point_mesh_squared_distance(inside, body.points, body.triangles)[0].max())


def stretches(cloth: Mesh, frames: np.ndarray) -> np.ndarray:
    """(F, E): of the sides of the squares. A diagonal that grows is shear, which cloth allows."""
    first, second = edges_of(cloth.triangles).T
    rest = np.linalg.norm(cloth.points[first] - cloth.points[second], axis=-1)
    lengths = np.linalg.norm(frames[:, first] - frames[:, second], axis=-1)
    return (lengths / rest - 1)[:, rest < 1.2 * rest.min()]


def grade(seconds: float, frames: np.ndarray, cloth: Mesh, body: Mesh) -> Run:
    stretch = stretches(cloth, frames)
    samples = ((SAMPLES @ frame[cloth.triangles]).reshape(-1, 3) for frame in frames)
    others = cloth.triangles, body.points, body.triangles
    return Run(
        cost=seconds * FRAME_RATE / len(frames),
        stretch=stretch.max(),
        mean_stretch=np.maximum(stretch[-1], 0).mean(),
        depth=max(depth_in(body, points) for points in samples),
        pierced=max(piercing_edges(frame, *others) for frame in frames),
        stays=frames[-1, :, 2].max() > body.points[:, 2].max() - DROP,
    )


def measure(bpy: Any, scene: str, frames: int, repeat: int) -> tuple[Run, Run]:
    """Blender's and RigidKit's, by turns, with the least time of each."""
    theirs, ours = [], []
    for _ in range(repeat):
        print(scene, file=sys.stderr)
        sheet, cloth, body = build(bpy, scene, frames)
        theirs.append(in_blender(bpy, sheet, frames))
        ours.append(in_rigidkit(scene, cloth, body, frames))
    blender, rigidkit = (min(runs, key=lambda run: run[0]) for runs in (theirs, ours))
    return grade(*blender, cloth, body), grade(*rigidkit, cloth, body)


def report(runs: dict[str, tuple[Run, Run]]) -> str:
    verdicts, figures = [], []
    for scene, (blender, rigidkit) in runs.items():
        ratio = blender.cost / rigidkit.cost
        verdicts.append([scene, f"{ratio:.1f}x", "yes" if ratio >= TARGET else "**no**"])
        for engine, run in ("Blender", blender), ("RigidKit", rigidkit):
            stretch = f"{100 * run.stretch:.1f} ({100 * run.mean_stretch:.2f})"
            through = f"{1000 * run.depth:.1f}", str(run.pierced), "yes" if run.stays else "no"
            figures.append([scene, engine, f"{run.cost:.3f}", stretch, *through])
    columns = "CPU s per s", "Peak stretch (final mean), %", "Depth, mm", "Edges through"
    return "\n\n".join(
        [
            table(["Scene", "Speed against Blender", f"At least {TARGET}x"], verdicts),
            table(["Scene", "Engine", *columns, "Stays on"], figures),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"{', '.join(SCENES)}, or all")
    parser.add_argument("--seconds", type=float, default=3, help="to simulate; default: 3")
    parser.add_argument("--repeat", type=int, default=3, help="timed rounds; default: 3")
    arguments = parser.parse_args()
    if unknown := set(arguments.scenes).difference(SCENES):
        parser.error(f"there is no scene {min(unknown)!r}. Choose from: {', '.join(SCENES)}.")
    if not 0.1 <= arguments.seconds <= 600 or arguments.repeat < 1:
        parser.error("--seconds must be from 0.1 to 600, and --repeat at least 1")
    frames = round(arguments.seconds * FRAME_RATE)
    with private_output() as output, one_core():
        import bpy

        scenes = arguments.scenes or SCENES
        runs = {scene: measure(bpy, scene, frames, arguments.repeat) for scene in scenes}
        versions = f"Blender {bpy.app.version_string}; NumPy {np.__version__}; {machine()}."
        print(report(runs), versions, sep="\n\n", file=output)


if __name__ == "__main__":
    main()
    os._exit(0)  # the wheel may hang in Python's own shutdown
