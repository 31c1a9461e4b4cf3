"""Water from Blender to the Scene, through a file, and in the panels."""

import math

import numpy as np
import pytest
import staging as s
from pytest import approx
from recording import draw, select

from rigidkit.engine import Body, Box, Sphere, Water
from rigidkit.exporter import load, save

pytestmark = pytest.mark.usefixtures("bpy")


def sheet(name, into, height=lambda x, y: 0, cells=1, keep=lambda i, j: True, **attributes):
    """From -4 to 4 along X and Y."""
    ticks, width = np.linspace(-4, 4, cells + 1), cells + 1
    corners = [i * width + j for i in range(cells) for j in range(cells) if keep(i, j)]
    mesh = s.blender().data.meshes.new(name)
    faces = [(k, k + width, k + width + 1, k + 1) for k in corners]
    mesh.from_pydata([(x, y, height(x, y)) for x in ticks for y in ticks], [], faces)
    return s.add(name, mesh, into, **attributes)


def waters(result):
    return {water.body.name: water for water in result.scene.world().surroundings}


def codes(result):
    return {(finding.code, finding.object) for finding in result.findings}


def test_a_collection_named_water_is_enough_for_any_object():
    into = s.collection("Water")
    s.cube("Tank", into, location=(20, 0, 0), scale=(-2, 1, 3))
    s.add("Empty", None, into, location=(40, 0, 0), empty_display_type="CUBE", scale=(2, 2, 2))
    sheet("Plane", into, location=(0, 0, 1), rotation_euler=(math.pi, 0, 0.5))
    sheet("Corner", into, cells=2, keep=lambda i, j: i + j < 2, location=(60, 0, 0))
    sheet("Rapids", into, lambda x, y: min(x, 0) / 2, cells=2, location=(80, 0, 0))
    sheet("Waves", into, lambda x, y: 0.1 * math.sin(3 * x), cells=24, location=(100, 0, 0))
    result = s.exported()
    found = waters(result)
    top = s.size(s.objects()["Tank"])[2] / 2
    assert found["Tank"].depth_at((20, 0, 0)) == approx(top)
    assert found["Empty"].depth_at((41.9, 0, 0.5)) == approx(1.5)
    assert [found["Plane"].depth_at((0, 0, z)) for z in (0, -8.9, -9.1)] == approx([1, 9.9, None])
    assert isinstance(found["Plane"].body.definition.colliders[0].shape, Box)
    corner = [found["Corner"].depth_at((60 + x, y, -1)) for x, y in ((3, -3), (-3, 3), (1, 1))]
    assert corner == approx([1, 1, None])
    assert found["Rapids"].depth_at((83, 0, -2)) == approx(2)
    assert found["Rapids"].depth_at((77, 0, -2)) == approx(0.5 * 2 / math.sqrt(5))
    assert found["Waves"].depth_at((103, 1, -1)) == approx(1, abs=0.005)
    sheets = {("water-depth-assumed", name) for name in ("Plane", "Corner", "Rapids", "Waves")}
    assert codes(result) == {*sheets, ("loose-vertices", "Corner"), ("water-levelled", "Waves")}


def test_every_setting_reaches_the_file_in_metres(bpy, tmp_path):
    bpy.context.scene.unit_settings.scale_length = 0.5
    river = sheet(
        "River", s.collection("Water"), scale=(-1, 1, 1), rotation_euler=(0, 0, math.pi / 2)
    )
    given = {"density": 1200, "drag": 3, "angular_drag": 4}
    s.assign(river.rigidkit.water, current=(2, 0, 0), use_depth=True, depth=6, **given)
    s.cube("Barge", s.collection("Props"), location=(0, 0, 9)).rigidkit.water.watertight = "YES"
    result = s.exported()
    assert not result.findings
    for name in "river.rk.json", "river.rkb":
        save(result.scene, tmp_path / name)
        scene = load(tmp_path / name)
        assert scene.surroundings == (Water("River", current=(-1, 0, 0), **given),)
        assert [entry.body.watertight for entry in scene.bodies] == [True, False]
    world = scene.world()
    assert [world.surroundings[0].depth_at((0, 0, z)) for z in (-2.9, -3.1)] == approx([2.9, None])
    ball = world.add(Body(Sphere(0.1), mass=1, position=(1, 1, 0)))
    world.step(0.3)
    assert ball.velocity[1] < -0.5  # along the object's X, which is mirrored and turned


def test_instances_take_their_instancers_settings():
    pond = s.collection("Pond", linked=False)
    s.cube("Basin", pond).rigidkit.role = "WATER"
    s.instance("Fresh", pond)
    s.instance("Salt", pond, location=(9, 0, 0)).rigidkit.water.density = 1240
    found = {name: water.definition.density for name, water in waters(s.exported()).items()}
    assert found == {"Fresh/Basin": 1000, "Salt/Basin": 1240}


def test_keyed_water_rises_with_no_rigid_body(bpy):
    bpy.context.scene.frame_end = 13
    tide = sheet("Tide", s.collection("Bays", s.collection("Water")))
    s.keyed(tide, "location", {1: (0, 0, 0), 13: (0, 0, 2)})
    result = s.exported()
    assert codes(result) == {("water-depth-assumed", "Tide")}
    world = result.scene.world()
    world.step(0.5)
    assert world.surroundings[0].depth_at((0, 0, -1)) == approx(3)


def test_water_that_cannot_work_as_meant_is_reported():
    into = s.collection("Water")
    s.cube("Film", into, scale=(5, 5, 0.005))
    s.body(s.cube("Loose", into, location=(20, 0, 0)))
    s.body(s.sphere("Skin"), type="PASSIVE", collision_shape="MESH")
    s.blender().data.objects["Skin"].rigidkit.role = "WATER"
    result = s.exported()
    expected = {
        ("water-shallow", "Film"),
        ("water-dynamic", "Loose"),
        ("water-mesh-filled", "Skin"),
    }
    assert expected <= codes(result)
    assert waters(result)["Skin"].depth_at((0, 0, 0)) > 0.4


def test_the_panels_show_what_applies(bpy):
    crate = s.cube("Crate", s.collection("Props"), location=(0, 0, 5))
    assert "floats" not in draw(crate).text
    pond = sheet("Pond", s.collection("Water"))
    assert {"density", "depth", "current", "drag", "angular_drag"} <= set(draw(pond).fields)
    assert "1000 kg/m³ it floats, 50 % under" in draw(crate).text
    assert "current" not in draw(crate).fields
    pond.rigidkit.water.density = 400
    pond.update_tag()
    assert "400 kg/m³ it sinks" in draw(crate).text
    select(crate)
    bpy.ops.rigidkit.set_watertight(watertight="YES")
    assert s.exported().scene.bodies[0].body.watertight
