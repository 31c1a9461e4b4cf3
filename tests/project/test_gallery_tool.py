"""tools/gallery.py: that its pictures are true to the shapes."""

import subprocess
import sys

import numpy as np
import pytest

from conftest import ROOT
from rigidkit.engine import Body, Sphere
from rigidkit.exporter import Scene, save
from rigidkit.exporter.scene import SceneBody


def test_the_command_writes_a_card_for_each_body(tmp_path):
    image = pytest.importorskip("matplotlib.image", reason="it is in the bench group")
    bodies = tuple(SceneBody(Body(Sphere(1), name=name)) for name in ("a", "$b^$", "c", "Floor"))
    save(Scene(bodies=bodies), tmp_path / "a.rkb")
    flags = ["-o", tmp_path / "a.png", "--skip", "Floor", "--columns", "2"]
    line = [sys.executable, ROOT / "tools/gallery.py", tmp_path / "a.rkb", *flags]
    subprocess.run(line, check=True, timeout=120)
    red, _, blue, _ = np.moveaxis(image.imread(tmp_path / "a.png"), 2, 0)
    assert (blue > red + 0.15).sum() == pytest.approx(3 * np.pi * 90**2, rel=0.03)
