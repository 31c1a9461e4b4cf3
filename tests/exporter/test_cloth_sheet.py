"""A cloth's one mesh: its vertices, winding and parts."""

from dataclasses import replace

import numpy as np
import pytest

from rigidkit.exporter.cloth.splitting import MOST_COLORS
from rigidkit.exporter.visual import VisualPart
from waving import BLUE, RED, flag, frames_of, played, rebaked

ORANGE, TEAL = (1.0, 0.215861, 0.0, 1.0), (0.0, 0.215861, 1.0, 1.0)  # sRGB's 128 is 0.215861


def remeshed(item, **fields):
    return rebaked(item, mesh=replace(item.cloth_bake.mesh, **fields))


def painted(colors_of_uvs, side=21, **settings):
    item = flag(side, 3, **settings)
    colors = np.float32(colors_of_uvs(item.cloth_bake.mesh.uvs))
    item = remeshed(item, colors=colors, color_maps={"Paint": colors}, slots=None)
    return replace(item, materials=())


def test_parts_share_the_points_and_normals_of_their_border():
    item = flag(11, 5)
    clip = played(replace(item, material_uids=(7, 9)))[0].clip
    assert clip.visual.parts == (VisualPart(RED, 0, 100), VisualPart(BLUE, 100, 100))
    assert clip.finish.material_uids == (7, 9)
    assert len(clip.points) == 121 + 11
    positions, normals = clip.sample(0.1)
    assert len(np.unique(np.hstack([positions, normals]), axis=0)) == 121
    grid = np.column_stack([clip.points % 11, clip.points // 11]) / 10
    assert clip.visual.uvs == pytest.approx(grid)


def test_a_seam_in_the_second_uv_map_splits_vertices_but_no_point():
    item = flag(3, 3)
    mesh = item.cloth_bake.mesh
    islands = np.arange(48, dtype=np.float32).reshape(8, 3, 2)
    clip = played(remeshed(item, uv_maps={"UVMap": mesh.uvs, "Light": islands}))[0].clip
    assert (clip.finish.uv_maps["Light"][clip.visual.triangles] == islands).all()
    assert (clip.points[clip.visual.triangles] == mesh.triangles).all()


def test_a_mirror_mirrors_the_normals_too():
    item = flag(5, 3)
    mirrored = rebaked(item, matrices={"Flag": np.tile(np.diag([-1.0, 1, 1, 1]), (3, 1, 1))})

    def normals(each):
        clip = played(each)[0].clip
        return clip.visual.normals[np.unique(clip.points, return_index=True)[1]]

    assert normals(mirrored) == pytest.approx(normals(item) * (-1, 1, 1), abs=1e-5)


def test_loose_vertices_are_no_points():
    item = flag(5, 4)
    bake = item.cloth_bake
    kept = bake.mesh.triangles[8:]  # the first thread loses its faces
    result, _ = played(remeshed(item, triangles=kept, uvs=None, uv_maps={}, slots=None))
    assert frames_of(result.clip) == pytest.approx(bake.positions[:, 5:], abs=1e-3)


@pytest.mark.parametrize("softness", [1e-6, 0.1, 0.2])
def test_two_paints_are_two_materials_however_soft_their_border(softness):
    def paint(uvs):
        share = ((uvs[..., :1] - 0.52) / softness + 0.5).clip(0, 1)
        return share * TEAL + (1 - share) * ORANGE

    result, findings = played(painted(paint, split="color"))
    visual = result.clip.visual
    teal, orange = visual.parts
    assert (teal.material.name, orange.material.name) == ("Flag 0080FF", "Flag FF8000")
    assert (teal.material.color, orange.material.color) == (TEAL, ORANGE)
    along = visual.uvs[visual.triangles, 0].mean(axis=1)
    assert along[: teal.count].min() > 0.47 and along[teal.count :].max() < 0.57
    assert visual.colors is None and not result.clip.finish.color_maps
    assert findings["cloth-split"].severity == "note"


def test_a_grey_stripe_between_black_and_white_is_a_paint_of_its_own():
    def paint(uvs):
        stripe = (3 * uvs[..., :1].mean(axis=1, keepdims=True)).astype(int).repeat(3, axis=1)
        return np.take([0, 0.215861, 1], stripe) * (1, 1, 1, 0) + (0, 0, 0, 1)

    parts = played(painted(paint, split="color"))[0].clip.visual.parts
    assert [part.material.name[5:] for part in parts] == ["000000", "808080", "FFFFFF"]


def test_hundreds_of_colours_give_few_parts_and_a_warning():
    def paint(uvs):
        return np.random.default_rng(0).random((len(uvs), 1, 4)).repeat(3, axis=1)

    result, findings = played(painted(paint, split="color"))
    assert 1 < len(result.clip.visual.parts) <= MOST_COLORS
    assert findings["cloth-split"].severity == "warning"


def test_with_no_paint_it_is_split_by_material():
    result, findings = played(flag(5, 3, split="color"))
    assert [part.material for part in result.clip.visual.parts] == [RED, BLUE]
    assert "cloth-unpainted" in findings


def test_a_rope_of_edges_has_no_clip():
    result, findings = played(remeshed(flag(3, 3), triangles=np.empty((0, 3), np.int32)))
    assert result is None and "cloth-faceless" in findings
