"""A triangle budget and a Decimate on cloth: what they keep, and the error that they report."""

from dataclasses import replace

import numpy as np
import pytest

from rigidkit.engine.facets import triangle_distance
from rigidkit.exporter.cloth.anchors import Anchors
from rigidkit.exporter.cloth.sheet import sheet_of
from rigidkit.exporter.cloth.simplifying import Motion
from rigidkit.exporter.shapes.request import unwatched
from rigidkit.exporter.source import SourceMesh
from waving import cloth, flag, frames_of, played, rebaked


def distances(points, corners):
    """By trying every triangle."""
    return triangle_distance(points[:, None], *corners.transpose(1, 0, 2)[:, None]).min(axis=1)


def error_of(item):
    sheet, full = sheet_of(item, unwatched, []), item.cloth_bake.positions.astype(float)
    pairs = zip(full, sheet.follow(full), strict=True)
    return max(distances(each, simple[sheet.mesh.triangles]).max() for each, simple in pairs)


def uv_areas(visual):
    a, b, c = visual.uvs[visual.triangles].transpose(1, 2, 0)
    return ((b - a)[0] * (c - a)[1] - (b - a)[1] * (c - a)[0]) / 2


@pytest.mark.parametrize("seed", range(4))
def test_a_budget_keeps_the_outline_the_parts_and_the_pins(seed):
    budget = 60 + 45 * seed
    item = flag(15, 8, seed=seed, max_triangles=budget)
    result, findings = played(item)
    visual = result.clip.visual
    assert budget - 1 <= len(visual.triangles) <= budget
    areas, red = uv_areas(visual), visual.parts[0].count
    assert areas.min() > 0  # none is folded over
    assert (areas[:red].sum(), areas[red:].sum()) == pytest.approx((0.5, 0.5), abs=0.02)
    assert visual.uvs[visual.triangles[:red], 1].max() == 0.5
    assert visual.uvs[visual.triangles[red:], 1].min() == 0.5

    origins = (visual.uvs * 14).round().astype(int) @ (1, 15)  # each vertex in the bake
    assert {0, 14 * 15} <= set(origins.tolist())  # the pole's ends
    moving = frames_of(result.clip)[:, result.clip.points]
    assert moving == pytest.approx(item.cloth_bake.positions[:, origins], abs=1e-3)
    assert "cloth-simplified" in findings and "cloth-over-budget" not in findings


def test_triangles_go_where_a_flat_cloth_will_fold():
    y, x = np.mgrid[0:1:17j, 0:1:17j].reshape(2, -1)
    frames = [np.column_stack([x, y, lift * abs(x - 11 / 16)]) for lift in (0, 0.5, 1)]
    assert error_of(cloth(frames, max_triangles=16)) < 1e-6


def test_a_border_painted_on_vertices_stays_where_it_is():
    y, x = np.mgrid[0:1:17j, 0:1:17j].reshape(2, -1)
    item = cloth([np.column_stack([x, y, 0 * x])] * 2, max_triangles=24)
    mesh = item.cloth_bake.mesh
    colors = np.float32(np.where(x[:, None] > 0.7, (1, 0, 0, 1), (0, 0, 1, 1)))[mesh.triangles]
    visual = played(rebaked(item, mesh=replace(mesh, colors=colors)))[0].clip.visual
    mixed = np.ptp(visual.colors[visual.triangles, 0], axis=1) > 0
    assert set(visual.uvs[visual.triangles[mixed], 0].ravel().tolist()) == {11 / 16, 12 / 16}


def test_a_budget_that_cannot_be_met_is_reported():
    result, findings = played(flag(7, 3, max_triangles=1))
    assert len(result.clip.visual.parts) == 2
    assert f"{len(result.clip.visual.triangles)} triangles" in findings["cloth-over-budget"].message


def test_the_error_is_the_worst_of_every_vertex_on_every_frame():
    item = flag(11, 12)
    kept = (np.arange(0, 11, 2)[:, None] * 11 + np.arange(0, 11, 2)).ravel()
    triangles, full = flag(6, 1).cloth_bake.mesh.triangles, item.cloth_bake.positions.astype(float)
    errors = [distances(each, each[kept][triangles]).max() for each in full]
    error, frame = Motion("Flag", item.cloth_bake, 0).error(Anchors.at(kept), triangles)
    assert (error, frame) == (pytest.approx(max(errors)), 1 + np.argmax(errors))


def test_anchors_find_the_nearest_place():
    random = np.random.default_rng(3)
    positions, points = random.normal(size=(12, 3)), random.normal(size=(300, 3))
    triangles = np.vstack([np.arange(12).reshape(4, 3), (0, 0, 5)])
    places = Anchors.nearest(points, positions, triangles).follow(positions[None])[0]
    nearest = distances(points, positions[triangles])
    assert np.linalg.norm(places - points, axis=1) == pytest.approx(nearest, abs=1e-5)


def test_a_decimated_mesh_rides_on_the_bake_and_its_pins_hold():
    item = flag(11, 10)
    bake, coarse = item.cloth_bake, flag(6, 1).cloth_bake.mesh.triangles
    expected = bake.positions.reshape(10, 11, 11, 3)[:, ::2, ::2].reshape(10, 36, 3)
    nudged = expected[0] + np.float32((0.002, 0, 0))
    result, findings = played(rebaked(item, decimated=SourceMesh(nudged, coarse)))
    frames = frames_of(result.clip)
    assert frames == pytest.approx(expected, abs=0.004)
    assert not np.ptp(frames[:, ::6], axis=0).any()
    assert "from 200 to 50 triangles" in findings["cloth-simplified"].message


def test_a_decimate_that_leaves_nothing_is_ignored():
    nothing = SourceMesh(np.empty((0, 3), np.float32), np.empty((0, 3), np.int32))
    result, findings = played(rebaked(flag(3, 3), decimated=nothing))
    assert len(result.clip.visual.triangles) == 8 and "cloth-decimated-away" in findings


@pytest.mark.parametrize("seed", range(6))
def test_a_torn_and_tangled_mesh_keeps_each_corner_with_its_own_uv(seed):
    random, item = np.random.default_rng(seed), flag(9, 3, seed=seed, max_triangles=30)
    triangles = item.cloth_bake.mesh.triangles[random.random(128) > 0.1]
    triangles[:3] = triangles[:3, ::-1]
    triangles = np.vstack([triangles, triangles[-2:], random.integers(0, 81, (3, 3)), (5, 5, 6)])
    rest, slots = item.cloth_bake.mesh.positions, np.int32(triangles[:, 0] > 40)
    uvs = np.float32(np.stack([triangles, slots[:, None] + 0 * triangles], axis=2))
    item = rebaked(item, mesh=SourceMesh(rest, triangles, uvs=uvs, slots=slots))
    visual = played(item)[0].clip.visual
    assert len(visual.triangles) < len(triangles)
    assert (visual.positions == rest[visual.uvs[:, 0].astype(int)]).all()
    parts = np.repeat((0, 1), [part.count for part in visual.parts])
    assert (visual.uvs[visual.triangles, 1] == parts[:, None]).all()
