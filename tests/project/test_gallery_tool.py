"""tools/gallery.py: that its pictures are true to the shapes."""

import importlib
import subprocess
import sys

import numpy as np
import pytest

from conftest import ROOT
from rigidkit.engine import Body, Box, Capsule, Collider, Cone, Cylinder, MultiSphere, Sphere
from rigidkit.exporter import Scene, save
from rigidkit.exporter.scene import SceneBody


@pytest.fixture
def drawing(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    return importlib.import_module("gallery_drawing")


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        (Box((1, 5, 2)), 2),
        (Sphere(1), np.pi),
        (Capsule(0.5, 1), 1 + np.pi / 4),
        (Cylinder(0.25, 2), 1),
        (Cone(1, 2), 2),
        (MultiSphere([(-0.5, 0, 0), (0.5, 0, 0)], [0.5, 0.5]), 1 + np.pi / 4),
    ],
)
def test_a_shape_two_metres_across_covers_its_outlines_area(drawing, shape, area):
    (picture,) = drawing.draw([[drawing.collider_part(Collider(shape), 0, np.eye(3))]], 200, 0, 0)
    covered = (picture[:, :, 0] < 0.7).sum()
    assert covered * (2 / 180) ** 2 == pytest.approx(area, rel=0.04)


def test_the_nearer_triangle_hides_the_farther(drawing):
    level = [(0, 0, 5), (20, 0, 5), (0, 20, 5)]
    sloping = [(0, 0, 0), (20, 0, 20), (0, 20, 0)]
    face, _ = drawing.rasterise(np.array([level, sloping], float), 10)
    assert face[0].tolist() == [1] * 5 + [0] * 5


def test_the_command_writes_a_card_for_each_body(tmp_path):
    image = pytest.importorskip("matplotlib.image", reason="it is in the bench group")
    bodies = tuple(SceneBody(Body(Sphere(1), name=name)) for name in ("a", "$b^$", "c", "Floor"))
    save(Scene(bodies=bodies), tmp_path / "a.rkb")
    flags = ["-o", tmp_path / "a.png", "--skip", "Floor", "--columns", "2"]
    line = [sys.executable, ROOT / "tools/gallery.py", tmp_path / "a.rkb", *flags]
    subprocess.run(line, check=True, timeout=120)
    red, _, blue, _ = np.moveaxis(image.imread(tmp_path / "a.png"), 2, 0)
    assert (blue > red + 0.15).sum() == pytest.approx(3 * np.pi * 90**2, rel=0.03)
