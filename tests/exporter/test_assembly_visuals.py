"""Render meshes: welding, materials and joining."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hand_built import CUBE, box_mesh, build, span, thing
from rigidkit.exporter.source import RigidBody, SourceMesh
from rigidkit.exporter.visual import VisualMaterial, VisualPart

WOOD, IRON = VisualMaterial("Wood"), VisualMaterial("Iron")


def visual_of(mesh, **fields):
    return build(thing("A", mesh=mesh, **fields)).scenery["A"].visual


def test_a_cube_has_24_vertices_when_flat_and_8_when_smooth():
    smooth = replace(CUBE, normals=CUBE.positions[CUBE.triangles])
    assert len(visual_of(CUBE).positions) == 24
    assert len(visual_of(smooth).positions) == 8
    assert np.abs(visual_of(smooth).normals) == pytest.approx(3**-0.5)


@given(st.integers(0, 2**32 - 1), st.integers(1, 80))
def test_welding_keeps_every_corner_and_stores_none_twice(seed, count):
    random = np.random.default_rng(seed)

    def pick(values, shape):
        return random.choice(values, shape).astype(np.float32)

    mesh = SourceMesh(
        positions=pick([0.0, -0.0, 1.0], (6, 3)),
        triangles=random.integers(0, 6, (count, 3), np.int32),
        normals=np.eye(3, dtype=np.float32)[random.integers(0, 2, (count, 3))],
        uvs=pick([0.0, -0.0, 0.5], (count, 3, 2)),
        colors=pick([1, 1, 1, 1, 0.25], (count, 3, 4)),
    )
    visual = visual_of(mesh)
    corners = np.dstack([mesh.positions[mesh.triangles], mesh.normals, mesh.uvs, mesh.colors])
    vertices = np.hstack([visual.positions, visual.normals, visual.uvs, visual.colors])
    assert np.array_equal(vertices[visual.triangles], corners)
    assert len(vertices) == len(Counter(map(tuple, corners.reshape(-1, 12).tolist())))


def test_triangles_are_grouped_by_material():
    # The top is iron, the bottom has an empty slot, and wood fills two slots.
    slots = np.repeat(np.array([0, 3, 0, 3, 2, 1], np.int32), 2)
    visual = visual_of(box_mesh(slots=slots), materials=(WOOD, IRON, None, WOOD))
    assert visual.parts == (VisualPart(WOOD, 0, 8), VisualPart(IRON, 8, 2), VisualPart(None, 10, 2))
    heights = visual.positions[visual.triangles][:, :, 2]
    assert (heights[8:10] == 0.5).all() and (heights[10:] == -0.5).all()


def test_a_slot_past_the_last_uses_the_last():
    mesh = box_mesh(slots=np.full(12, 7, np.int32))
    assert visual_of(mesh, materials=(WOOD, IRON)).parts == (VisualPart(IRON, 0, 12),)
    assert visual_of(mesh).parts == ()


def test_objects_that_share_a_mesh_keep_their_own_materials():
    result = build(thing("A", materials=(WOOD,)), thing("B", materials=(IRON,)))
    assert [each.visual.parts[0].material for each in result.scene.scenery] == [WOOD, IRON]


def test_joined_meshes_share_materials_and_fill_in_what_one_lacks():
    red = np.tile(np.float32([1, 0, 0, 1]), (12, 3, 1))
    painted = box_mesh(colors=red, uvs=np.full((12, 3, 2), 0.5, np.float32))
    result = build(
        thing("Cart", (5, 0, 0), (0, 0, 90), rigid_body=RigidBody(), materials=(WOOD,)),
        thing("Axle", (5, 2, 0), parent="Cart", mesh=painted, materials=(IRON,)),
        thing("Seat", (5, 0, 1), parent="Axle", materials=(WOOD,)),
    )
    visual = result.bodies["Cart"].visual
    assert visual.parts == (VisualPart(WOOD, 0, 24), VisualPart(IRON, 24, 12))
    wood, iron = visual.triangles[:24].ravel(), visual.triangles[24:].ravel()
    assert span(visual.positions[iron]) == pytest.approx([1.5, -0.5, -0.5, 2.5, 0.5, 0.5])
    assert (visual.colors[iron] == (1, 0, 0, 1)).all() and (visual.colors[wood] == 1).all()
    assert (visual.uvs[iron] == 0.5).all() and (visual.uvs[wood] == 0).all()


def test_triangles_on_a_broken_vertex_are_left_out_with_a_finding():
    positions = CUBE.positions.copy()
    positions[0, 1] = np.nan
    result = build(thing("A", mesh=replace(CUBE, positions=positions)))
    lost = int((CUBE.triangles == 0).any(axis=1).sum())
    visual = result.scenery["A"].visual
    assert len(visual.triangles) == 12 - lost and np.isfinite(visual.positions).all()
    assert result.finding("visual-not-finite").message.startswith(f"{lost} of its triangles")
