"""Triangles with no area go, and the mesh stays as closed as it was."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.shapes import Request, Surface, fit
from rigidkit.exporter.shapes.cleaning import clean
from surfaces import box, placed, table


def with_slivers(surface, count, seed, shares=(0.2, 0.8)):
    """Vertices are put on edges, and only one face is split there; a sliver joins the other."""
    rng = np.random.default_rng(seed)
    points, triangles = list(surface.points), surface.triangles.tolist()
    real = list(range(len(triangles)))
    for _ in range(count):
        row, middle = rng.choice(real), len(points)
        a, b, c = np.roll(triangles[row], rng.integers(3))
        points.append(points[a] + rng.uniform(*shares) * (points[b] - points[a]))
        triangles[row] = [a, middle, c]
        real.append(len(triangles))
        triangles += [[middle, b, c], [a, b, middle]]
    return Surface(np.array(points), np.array(triangles))


def is_watertight(triangles):
    edges = [(t[i - 1], t[i]) for t in triangles.tolist() for i in range(3)]
    return len(set(edges)) == len(edges) and set(edges) == {(b, a) for a, b in edges}


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("count", "shares"), [(20, (0.2, 0.8)), (1, (1e-7, 2e-7))])
def test_a_closed_mesh_stays_closed(seed, count, shares):
    mesh = with_slivers(box(1, 2, 3), count, seed, shares)
    mesh = placed(mesh, Rotation.random(random_state=seed))
    cleaned, _ = clean(mesh, keep_loose=False)
    a, b, c = cleaned.points[cleaned.triangles.T]
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    assert is_watertight(cleaned.triangles)
    assert areas.min() > 1e-5 and areas.sum() == pytest.approx(22, rel=1e-5)
    assert np.sum(a * np.cross(b, c)) / 6 == pytest.approx(6, rel=1e-5)


@pytest.mark.parametrize("dynamic", [False, True])
def test_slivers_cost_no_parts_and_raise_no_findings(dynamic):
    result = fit(with_slivers(table(), 12, seed=1), Request(dynamic=dynamic), Metrics())
    assert result.reason.startswith("5 boxes, 0 mm") and not result.findings


def test_split_triangles_keep_their_materials():
    mesh = with_slivers(box(2, 2, 2), 20, seed=2)
    lost = [[len(mesh.points), 0, 1]]  # shifts the rows of all the others
    mesh = Surface(np.vstack([mesh.points, [np.nan] * 3]), np.vstack([lost, mesh.triangles]))
    on_top = (mesh.points[mesh.triangles][..., 2] == 1).all(axis=1).astype(int)
    shape = fit(mesh, Request("mesh"), Metrics(), regions=on_top).colliders[0].shape
    expected = (shape.points[shape.triangles][..., 2] == 1).all(axis=1)
    assert shape.regions.tolist() == expected.tolist()
