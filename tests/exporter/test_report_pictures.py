"""That the report's pictures are true to the shapes."""

import numpy as np
import pytest

from report_cases import pixels_of
from rigidkit.engine import Box, Capsule, Collider, Cone, Cylinder, Hull, MultiSphere, Sphere
from rigidkit.exporter.report import drawing
from rigidkit.exporter.report.png import png_of
from rigidkit.exporter.report.solids import collider_part


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        (Box((1, 5, 2)), 2),
        (Sphere(1), np.pi),
        (Capsule(0.5, 1), 1 + np.pi / 4),
        (Cylinder(0.25, 2), 1),
        (Cone(1, 2), 2),
        (MultiSphere([(-0.5, 0, 0), (0.5, 0, 0)], [0.5, 0.5]), 1 + np.pi / 4),
        (Hull([(-1, 0, 0), (1, 0, 0), (0, 0, 1)]), 1),
    ],
)
def test_a_shape_two_metres_across_covers_its_outlines_area(shape, area):
    parts = [collider_part(Collider(shape), 0, np.eye(3))]
    picture = drawing.draw(parts, drawing.framing([parts[0].points], 100, 100, 0, 0))
    assert picture[..., 3].sum() * (2 / 90) ** 2 == pytest.approx(area, rel=0.02)


def test_the_camera_has_x_to_the_right_and_z_up():
    corners = np.array([(-1.0, 0, 1), (1, 0, -1)])
    pixels = drawing.framing([corners], 200, 100, 0, 0).pixels(corners)
    assert pixels[:, :2] == pytest.approx(np.array([(55, 5), (145, 95)]))


@pytest.mark.parametrize("batch", [50, 10**6])
def test_each_pixel_shows_the_nearest_triangle_that_covers_it(batch, monkeypatch):
    monkeypatch.setattr(drawing, "_BATCH", batch)
    corners = np.random.default_rng(3).uniform(-10, 40, (25, 3, 3))
    y, x = np.mgrid[:20, :30] + 0.5
    depths = []
    for triangle in corners:
        frame = np.vstack([triangle[:, :2].T, np.ones(3)])
        weights = np.stack([x, y, np.ones_like(x)], axis=2) @ np.linalg.inv(frame).T
        depths.append(np.where((weights > 0).all(axis=2), weights @ triangle[:, 2], np.inf))
    face, depth = drawing.rasterize(corners, 30, 20)
    assert depth == pytest.approx(np.min(depths, axis=0))
    assert (face == np.where(np.isinf(depth), -1, np.argmin(depths, axis=0))).all()


@pytest.mark.parametrize(("colors", "slack"), [(200, 2.6), (2000, 30)])
def test_pillow_reads_the_png(colors, slack):
    random = np.random.default_rng(colors)
    palette = np.column_stack([random.random((colors, 2)), np.ones((colors, 2))])
    picture = palette[random.integers(colors, size=(40, 70))]
    picture[:5] = 0
    read = pixels_of(png_of(picture))
    assert np.abs(read - 255 * picture).max() < slack
    assert (read[:5, :, 3] == 0).all()
