"""Rapier's WebAssembly SIMD build under Node, at its defaults: 60 steps a second; sleep is off.

It has no cone-twist joint; a ball joint with limits on three angles stands in.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from grading import FRAME_RATE, Recording, frame_count
from rigidkit.engine import (
    Body,
    Box,
    Capsule,
    Collider,
    Cylinder,
    Hinge,
    Hull,
    Joint,
    Shape,
    Sphere,
    TriangleMesh,
)
from setups import Setup

from . import CannotRun, angle_limits, joint_frame

SCRIPT = Path(__file__).with_suffix(".mjs")
PACKAGE = SCRIPT.parents[1] / "node_modules/@dimforge/rapier3d-simd-compat/package.json"
STEP_RATE = 60
# Node would begin with quickly made code, and charge its better compiler to the run.
NODE = ("node", "--no-liftoff", "--no-wasm-lazy-compilation")
Y_TO_Z = Rotation.from_euler("x", 90, degrees=True)  # its round shapes run along Y
X_TO_Z = Rotation.from_euler("y", -90, degrees=True)  # its hinges turn about X
AXES = {"z": "AngX", "y": "AngY", "x": "AngZ"}  # after X_TO_Z; our X limits are symmetric

if not (shutil.which("node") and PACKAGE.exists()):
    raise ImportError("it needs Node, and `npm install --prefix benchmarks`")


def version() -> str:
    node = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True)
    rapier = json.loads(PACKAGE.read_text(encoding="utf-8"))["version"]
    return f"Rapier {rapier} (WebAssembly with SIMD, Node {node.stdout.strip()})"


def simulate(setup: Setup) -> Recording:
    with tempfile.TemporaryDirectory() as folder:
        scene, poses = Path(folder, "scene.json"), Path(folder, "poses")
        scene.write_text(json.dumps(_scene(setup)), encoding="utf-8")
        done = subprocess.run([*NODE, SCRIPT, scene, poses], capture_output=True, text=True)
        if done.returncode:
            raise CannotRun(f"Node failed: {' '.join(done.stderr[-300:].split())}")
        frames = np.fromfile(poses, np.float32).reshape(frame_count(setup), -1, 7)
    return Recording.of_dynamic(setup, frames, *json.loads(done.stdout))


def _scene(setup: Setup) -> dict[str, Any]:
    used = dict.fromkeys(collider.shape for body in setup.bodies for collider in body.colliders)
    numbers = {shape: number for number, shape in enumerate(used)}
    return {
        "steps": np.diff(np.arange(frame_count(setup) + 1) * STEP_RATE // FRAME_RATE).tolist(),
        "warm_up": 2,  # frames
        "shapes": [{"type": type(shape).__name__, **_sizes(shape)} for shape in numbers],
        "bodies": [_body(body, numbers) for body in setup.bodies],
        "joints": [
            _joint(joint, ends, setup)
            for joint, ends in zip(setup.joints, setup.joint_ends(), strict=True)
        ],
    }


def _sizes(shape: Shape) -> dict[str, Any]:
    if isinstance(shape, Box | Sphere | Capsule | Cylinder):
        return asdict(shape)
    if isinstance(shape, Hull):
        return {"points": shape.points.ravel().tolist()}
    if isinstance(shape, TriangleMesh):
        return {name: getattr(shape, name).ravel().tolist() for name in ("points", "triangles")}
    raise CannotRun(f"its benchmark takes no {type(shape).__name__}")


def _body(body: Body, numbers: dict[Shape, int]) -> dict[str, Any]:
    fields = "position", "rotation", "mass", "linear_damping", "angular_damping"
    return {name: getattr(body, name) for name in fields} | {
        "dynamic": body.motion == "dynamic",
        "colliders": [_collider(each, numbers[each.shape]) for each in body.colliders],
    }


def _collider(collider: Collider, shape: int) -> dict[str, Any]:
    rotation = collider.rotation
    if isinstance(collider.shape, Capsule | Cylinder):
        rotation = (Rotation.from_quat(rotation) * Y_TO_Z).as_quat().tolist()
    return {
        "shape": shape,
        "position": collider.position,
        "rotation": rotation,
        "friction": collider.material.friction,
        "restitution": collider.material.restitution,
    }


def _joint(joint: Joint, ends: tuple[int, int], setup: Setup) -> dict[str, Any]:
    frames = [joint_frame(joint, setup.bodies[end]) for end in ends]
    return {
        "ends": ends,
        "hinge": isinstance(joint, Hinge),
        "collide": joint.collide,
        "points": [point.tolist() for point, _ in frames],
        "rotations": [(turn * X_TO_Z).as_quat().tolist() for _, turn in frames],
        "limits": {AXES[axis]: limit for axis, limit in angle_limits(joint).items()},
    }
