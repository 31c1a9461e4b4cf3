"""Ropes, cloth and particles as an artist makes them in Blender."""

import numpy as np
import pytest
import staging as s
from live_checks import catch_up
from painting import Player, material
from recording import draw, select

pytestmark = pytest.mark.usefixtures("bpy")


def softened(obj, kind, **settings):
    select(obj)
    assert s.blender().ops.rigidkit.set_soft_body(type=kind) == {"FINISHED"}
    s.assign(obj.rigidkit.soft, **settings)
    return obj


def plane(**placing):
    s.blender().ops.mesh.primitive_plane_add(**placing)
    return s.blender().context.object


def curve(name, *lines, **attributes):
    data = s.blender().data.curves.new(name, "CURVE")
    data.dimensions = "3D"
    for line in lines:
        points = data.splines.new("POLY").points
        points.add(len(line) - 1)
        points.foreach_set("co", [value for point in line for value in (*point, 1)])
    return s.add(name, data, **attributes)


def soft_bodies():
    result = s.exported()
    return {entry.name: entry for entry in result.scene.soft_bodies}, result


def test_one_click_makes_a_plane_cloth_and_edit_mode_pins_it(bpy):
    sheet = softened(plane(location=(0, 0, 3)), "CLOTH")
    for vertex in sheet.data.vertices:
        vertex.select = vertex.co.y > 0
    for item in (*sheet.data.edges, *sheet.data.polygons):
        item.select = False
    bpy.ops.object.mode_set(mode="EDIT")
    assert "rigidkit.pin_vertices" in draw(sheet).operators
    bpy.ops.rigidkit.pin_vertices()
    found, result = soft_bodies()
    body = found["Plane"].body
    (pin,) = body.pins
    assert len(body.points) == 17 * 17 and not result.codes
    assert len(pin.particles) == 17 and np.allclose(body.points[list(pin.particles), 1:], (1, 3))
    bpy.ops.rigidkit.pin_vertices(pinned=False)
    assert not soft_bodies()[0]["Plane"].body.pins


def test_a_bezier_rope_is_as_long_and_as_thick_as_blender_draws_it(bpy):
    bpy.context.scene.unit_settings.scale_length = 0.5
    bpy.ops.curve.primitive_bezier_curve_add()
    line = softened(s.assign(bpy.context.object, name="Line", scale=(3, 3, 3)), "ROPE")
    line.data.bevel_depth = 0.04
    body = soft_bodies()[0]["Line"].body
    assert body.length == pytest.approx(line.data.splines[0].calc_length() * 3 * 0.5, 1e-4)
    assert body.radius == 0.06
    assert "bevel_depth" in draw(line).fields


def test_each_spline_is_a_rope_and_a_hook_moves_its_end(bpy):
    wires = curve("Wires", [(0, 0, 3), (4, 0, 3)], [(0, 1, 3), (4, 1, 3)])
    post = s.cube("Post", s.collection("Terrain"))
    s.modifier(wires, "HOOK", object=post).vertex_indices_set([1])
    post.location = (1, 0, 0)
    softened(wires, "ROPE", end_to="BODY", end_body=post)
    found, _ = soft_bodies()
    assert {name: entry.body.length for name, entry in found.items()} == {
        "Wires/1": 5,
        "Wires/2": 4,
    }
    assert [pin.body for pin in found["Wires/2"].body.pins] == [None, "Post"]
    assert found["Wires/1"].body.radius == 0.02


def test_loose_vertices_are_particles_and_a_skinned_chain_a_rope(bpy):
    for name, kind in (("Beads", "PARTICLES"), ("Chain", "ROPE")):
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata([(0, 0, 0), (2, 0, 0), (1, 0, 0), (5, 5, 5)], [(0, 2), (2, 1)], [])
        softened(s.add(name, mesh), kind, spring=30)
    s.modifier(bpy.data.objects["Chain"], "SKIN")
    found, result = soft_bodies()
    beads = found["Beads"].body
    assert (len(beads.points), beads.springs.tolist(), beads.stiffness) == (4, [[0, 2], [1, 2]], 30)
    assert found["Chain"].body.length == 2 and result.codes == ["soft-modifier-left-out"]


def test_a_bevel_gives_no_particles_and_a_flattened_rope_keeps_a_radius():
    line = [(0, 0, 0), (2, 0, 0)]
    softened(curve("Beads", line), "PARTICLES").data.bevel_depth = 0.1
    softened(curve("Flat", line), "ROPE").scale = (1, 0, 0)
    softened(curve("Nothing"), "ROPE")
    found, result = soft_bodies()
    assert len(found["Beads"].body.points) == 2 and found["Flat"].body.radius == 0.02
    assert result.finding("soft-invalid").object == "Nothing"


def test_blenders_cloth_lends_its_pins_and_is_not_simulated_too(bpy):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=4, y_subdivisions=4)
    flag = bpy.context.object
    flag.vertex_groups.new(name="Hem").add([0, 1], 1, "REPLACE")
    s.modifier(flag, "CLOTH").settings.vertex_group_mass = "Hem"
    s.modifier(flag, "SUBSURF")
    softened(flag, "CLOTH")
    found, result = soft_bodies()
    (entry,) = found.values()
    assert len(entry.body.points) == 25 and entry.body.pins[0].particles == (0, 1)
    assert entry.sources[0].cloth is None and result.codes == ["soft-modifier-left-out"]
    s.modifier(flag, "ARMATURE", object=s.add("Rig", bpy.data.armatures.new("Rig")))
    assert "soft-pins-still" in soft_bodies()[1].codes
    flag.rigidkit.soft.pin_group = "Gone"
    assert "soft-group-missing" in soft_bodies()[1].codes


def test_the_panel_follows_a_body_that_comes_to_touch_a_rope(bpy):
    crate = s.cube("Crate", s.collection("Props"), location=(9, 0, 0))
    assert "slack" not in draw(crate).fields and not crate.rigidkit.is_property_set("soft")
    line = softened(curve("Line", [(0, 0, 3), (0, 0, 0.5)]), "ROPE")
    shown = draw(line)
    assert "Pinned: 1 to the world." in shown.text
    assert "1 dynamic, 1 soft" in shown.text and "rigidkit.set_role" not in shown.operators
    assert {"slack", "start_to", "strength", "loop"} <= set(shown.fields)
    assert not {"thickness", "spring", "start_body"} & set(shown.fields)
    for x, holders in ((0, [None, "Crate"]), (9, [None])):
        catch_up(bpy.context.scene)
        crate.location.x = x
        (entry,) = catch_up(bpy.context.scene).soft_bodies_of(line)
        assert [pin.body for pin in entry.body.pins] == holders
    line.rigidkit.soft.slack = 1
    line.update_tag()
    assert catch_up(bpy.context.scene).soft_bodies[0].body.length == 5


def test_reading_leaves_nothing_behind(bpy):
    softened(plane(), "CLOTH"), softened(curve("Line", [(0, 0, 0), (1, 0, 0)]), "ROPE")
    kinds = bpy.data.objects, bpy.data.meshes, bpy.data.curves, bpy.data.scenes
    before = [[(block.name, block.users) for block in kind] for kind in kinds]
    assert len(soft_bodies()[0]) == 2
    assert [[(block.name, block.users) for block in kind] for kind in kinds] == before


def test_gltf_plays_what_the_preview_simulates_in_its_material(bpy, tmp_path):
    s.assign(bpy.context.scene, frame_end=7).render.fps = 30
    line = softened(
        curve("Line", [(0, 0, 3), (2, 0, 3)], location=(1, 2, 0)), "ROPE", end_to="FREE"
    )
    material(line, "Hemp")
    bpy.ops.rigidkit.export(filepath=str(tmp_path / "a"), formats={"GLTF"})
    player, scene = Player((tmp_path / "a.glb").read_bytes()), s.exported().scene
    world, (entry,) = scene.world(), scene.soft_bodies
    world.step(12.5 / 60)
    simulated = entry.vertices(world.soft_bodies[0].positions)
    played = player.triangles(0.2, next(iter(player.clips))).reshape(-1, 1, 3)
    assert simulated[:, 2].min() < 2.85
    assert np.linalg.norm(played - simulated, axis=2).min(axis=1).max() < 0.002
    assert player.material("Line")["name"] == "Hemp"
