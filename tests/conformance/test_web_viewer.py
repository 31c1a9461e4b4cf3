"""The viewer page, built and then used in headless Chromium."""

import shutil
import subprocess
from pathlib import Path

import pytest

from native_files import write
from rigidkit.engine import Body, Box, Material, Sphere
from rigidkit.exporter.scene import Scene, SceneBody

from .readers.node import run_node

NAME = "<b>Ball</b> 🎱"


def test_a_dropped_file_runs_and_a_bad_one_leaves_it_running(reader, tmp_path):
    rapier = reader("rapier")
    if not (browser := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    page, bad = tmp_path / "viewer.html", tmp_path / "notes.rkb"
    subprocess.run(["node", rapier.WEB / "viewer" / "build.js", page], check=True, timeout=120)
    ball = Body(Sphere(0.5), name=NAME, position=(0, 0, 2), material=Material(rolling_friction=0.1))
    gate = Body(Box((2, 2, 1)), name="Gate", motion="static", trigger=True)
    (good,) = write(Scene(bodies=(SceneBody(ball), SceneBody(gate))), tmp_path, "fall", ["binary"])
    bad.write_bytes(b"no scene")

    script = Path(rapier.__file__).with_name("rapier_viewer.mjs")
    seen = run_node(script, {"browser": browser, "url": page.as_uri(), "good": good, "bad": bad})

    assert (seen["errors"], seen["requests"]) == ([], [page.as_uri()])
    assert seen["visit"].endswith(f"{NAME} entered Gate")
    assert seen["time"] == "0.05 s"  # three ticks after a reset
    assert all(words in seen["summary"] for words in ("2 bodies", "rolling friction", NAME))
    assert seen["outlines"]
    assert seen["refusal"].startswith("notes.rkb: This is not a RigidKit scene")
    assert seen["file"] == "fall.rkb"
