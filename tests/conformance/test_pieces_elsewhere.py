"""A fracture's pieces, in the files that the targets get, make up their whole."""

import numpy as np
import pytest
import staging as s

from rigidkit.exporter.targets.glb import Glb
from rigidkit.exporter.targets.ownership import is_output

from .workshop import extents

COUNT = 5


@pytest.fixture(scope="module")
def crate(workshop):
    """Its export, and Blender's own bounds of it."""

    def build():
        obj = s.body(s.cube("Crate"), mass=30)
        obj.location, obj.rotation_euler, obj.scale = (3, -2, 5), (0.3, 0.2, 1), (1, 2, 0.5)
        obj.rigidkit.fracture.enabled, obj.rigidkit.fracture.count = True, COUNT
        obj.rigidkit.fracture.inner_material = workshop.bpy.data.materials.new("Splinters")

    path = workshop.author("crate", build)
    return workshop.export([path])["crate"], extents(workshop.bpy.context.scene)["Crate"]


@pytest.mark.parametrize(("name", "suffix"), [("godot", ".tscn"), ("gltf_blender", ".glb")])
def test_they_share_the_wholes_origin_and_fill_its_bounds(crate, reader, name, suffix):
    export, (low, high) = crate
    (reading,) = reader(name).read([export.stem.with_name(f"crate.pieces{suffix}")], 0)
    assert reading.complaints == []
    assert [own["piece_of"] for own in reading.properties.values()] == ["Crate"] * COUNT
    for bounds in filter(None, (reading.drawn, reading.colliders)):
        corners = np.vstack(list(bounds.values()))
        assert np.allclose([corners.min(axis=0), corners.max(axis=0)], [low, high], atol=1e-3)
    for state in (reading.bodies or {}).values():
        assert state.position == pytest.approx((3, -2, 5), abs=1e-4)


def test_the_whole_names_them_and_they_have_its_mass_and_the_inner_material(crate):
    export, _ = crate
    assert {"gltf-fracture", "godot-fracture", "unreal-fracture"} <= export.codes()
    whole, pieces = (
        Glb(export.stem.with_name(name).read_bytes()) for name in ("crate.glb", "crate.pieces.glb")
    )
    physics = "KHR_physics_rigid_bodies"
    named = whole.nodes[0]["extensions"][physics]["extras"]["fracture"]["pieces"]
    nodes = [pieces.nodes[index] for index in pieces.roots]
    assert named == [node["name"] for node in nodes]
    assert sum(node["extensions"][physics]["motion"]["mass"] for node in nodes) == pytest.approx(30)
    assert "Splinters" in {material["name"] for material in pieces.document["materials"]}
    props = [path for path in export.outputs if path.parent.name == "crate.pieces"]
    assert len(props) == COUNT and all(map(is_output, props))
