"""What the panels show, for each state of the scene and the selection."""

import pytest
import staging as s
from recording import draw

pytestmark = pytest.mark.usefixtures("bpy")


def test_the_top_leads_from_an_untagged_level_to_an_export(bpy, tmp_path):
    s.cube("Floor")
    crate = s.cube("Crate", location=(0, 0, 3))
    shown = draw()
    buttons = ("auto", "preview", "play", "check", "export")
    assert shown.operators[:5] == [f"rigidkit.{name}" for name in buttons]
    assert "Press Auto" in shown.text and "Select objects" in shown.text
    bpy.ops.rigidkit.auto()
    shown = draw(crate)
    assert "2 static" in shown.text and "press Prop" in shown.text
    assert shown.pressed == {"Auto", "Static"} and shown.buttons[0].enable is False
    bpy.ops.rigidkit.set_role(role="PROP")
    shown = draw(crate)
    assert "1 dynamic, 1 static" in shown.text and "Mass 500 kg" in shown.text
    assert shown.pressed == {"Auto", "Prop", "Dynamic", "Density"}
    bpy.ops.rigidkit.export(filepath=str(tmp_path / "yard"))
    assert "Exported 2 bodies to yard.rk" in draw().text


def test_the_open_panels_store_nothing(bpy):
    props = s.collection("Props")
    crate, plain = s.cube("Crate", props), s.body(s.cube("Plain"))
    crate.data.materials.append(material := bpy.data.materials.new("Paint"))
    for selection in ([crate], [plain], [crate, plain]):
        assert "rigidkit.set_material" in draw(*selection, folded=False).menus
    blocks = (crate, plain, material, props, bpy.context.scene)
    assert not any(block.is_property_set("rigidkit") for block in blocks)


def test_only_what_applies_is_shown():
    plain = draw(s.cube("Plain"))
    assert "No physics yet" in plain.text and "ghost" not in plain.fields

    floor = set(draw(s.body(s.cube("Floor"), type="PASSIVE")).fields)
    assert {"friction", "collision_shape", "ghost", "collision_collections"} <= floor
    assert not {"mass", "velocity", "never_sleeps", "radius", "mask"} & floor

    crate = s.body(s.cube("Crate"))
    assert {"mass", "velocity", "linear_damping"} <= set(draw(crate).fields)
    game = crate.rigidkit
    game.use_density, game.use_bounds, game.use_mask = True, False, True
    fields = set(draw(crate).fields)
    assert {"density", "radius", "mask"} <= fields and not {"mass", "collision_shape"} & fields


def test_the_shape_has_its_reason_and_its_error_both_ways(bpy):
    crate = s.cube("Crate")
    s.assign(crate.rigidkit, role="PROP", shape="SPHERE")
    # A unit cube's corners lie (√3 - 1) / 2 outside the sphere that touches its faces.
    assert "Bulges out 0 mm Sinks in 366 mm" in draw(crate).text
    crate.rigidkit.shape = "AUTO"
    bpy.context.scene.unit_settings.system = "IMPERIAL"
    shown = draw(crate)
    assert "Box: medium, convex, dynamic" in shown.text and " kg " not in shown.text


def test_a_mixed_selection_presses_no_button():
    props = s.collection("Props")
    crate, barrel, wall = s.cube("Crate", props), s.cube("Barrel", props), s.cube("Wall")
    s.assign(wall.rigidkit, role="TERRAIN", shape="BOX")
    assert {"Prop", "Dynamic"} <= draw(crate, barrel).pressed
    shown = draw(crate, barrel, wall)
    assert not {"Prop", "Terrain", "Dynamic", "Static"} & shown.pressed
    assert "Crate and 2 more" in shown.text and shown.menus["rigidkit.set_shape"] == "Mixed"


def test_a_huge_selection_is_sampled_and_says_so(monkeypatch):
    from rigidkit.addon.live import Model

    asked, body_of = set(), Model.body_of
    monkeypatch.setattr(Model, "body_of", lambda self, obj: asked.add(obj) or body_of(self, obj))
    assert "show the first 32" in draw(*(s.cube() for _ in range(100))).text
    assert len(asked) == 32


def test_a_box_selection_with_a_light_active_shows_a_mesh(bpy):
    light = s.add("Sun", bpy.data.lights.new("Sun", "SUN"))
    assert "Crate and 1 more" in draw(light, s.cube("Crate")).text
    assert "as a marker" in draw(light).text


def test_a_role_comes_from_a_collection_further_out():
    crate = s.cube("Crate", s.collection("Barrels", s.collection("props.001")))
    shown = draw(crate)
    assert "From its collection." in shown.text and "Prop" in shown.pressed
    assert "A part of the body Crate." in draw(s.cube("Lid", parent=crate)).text


def test_a_body_lists_its_joints():
    door, frame = s.body(s.cube("Door")), s.body(s.cube("Frame"))
    s.constraint("Hinge", "HINGE", frame, door)
    (button,) = (one for one in draw(door).buttons if one.text == "Hinge, to Frame")
    assert (button.operator, button.name) == ("rigidkit.show", "Hinge")


def test_a_joint_shows_the_settings_of_its_kind(bpy):
    assert "rigidbody.constraint_add" in draw(s.add("Empty")).operators
    holder = s.constraint("Joint", "HINGE", s.body(s.cube()), None)
    joint, constraint = holder.rigidkit.joint, holder.rigid_body_constraint
    assert "holds nothing" in draw(holder).text
    s.assign(joint, to_world=True, use_motor=True)
    for field in constraint.bl_rna.properties.keys():  # noqa: SIM118
        if field.startswith(("use_limit", "use_spring")):
            setattr(constraint, field, True)
    expected = {
        "AUTO": {"motor_torque", "limit_ang_z_lower"},
        "DISTANCE": {"anchor", "motor_force", "limit_lin_x_upper", "spring_damping_x"},
        "CONE_TWIST": {"swing", "friction", "limit_ang_z_lower"},
        "SUSPENSION": {"spring_stiffness_z"},
        "WHEEL": {"motor_torque", "spring_stiffness_z", "limit_ang_z_lower"},
        "PATH": {"path", "turning", "motor_force"},
    }
    for joint.type, fields in expected.items():
        shown = draw(holder)
        assert set(shown.fields) & set().union(*expected.values()) == fields
        assert "break_force" in shown.fields and "holds nothing" not in shown.text


def test_a_material_that_does_not_collide_has_no_friction_to_show(bpy):
    obj = s.body(s.cube())
    obj.data.materials.append(bpy.data.materials.new("Leaves"))
    obj.data.materials.append(None)
    assert {"collides", "static_friction", "material_slots"} <= set(draw(obj).fields)
    obj.active_material.rigidkit.collides = False
    assert "static_friction" not in draw(obj).fields
    obj.active_material_index = 1
    assert "collides" not in draw(obj).fields


def test_game_properties_show_their_types():
    obj = s.add("Spawn")
    obj['odd "key"'], obj["list"], obj["cycles_visibility"] = 2, [1, 2], {"a": 1}
    shown = draw(obj)
    names = [one.text for one in shown.buttons if one.operator == "rigidkit.rename_property"]
    assert names == ["list", 'odd "key"'] and "2 values" in shown.text
    assert shown.menus["rigidkit.retype_property"] == "Integer"


def test_the_scene_shows_the_projects_values_until_it_sets_its_own(bpy, tmp_path):
    (tmp_path / "rigidkit.toml").write_text("[metrics]\nsmall = 0.25\n")
    s.save(tmp_path / "level.blend")
    assert "Small 250 mm" in draw().text
    bpy.context.scene.rigidkit.small = 1
    shown = draw()
    assert "small" in shown.fields and shown.menus["rigidkit.set_metrics"] == "Custom"


def test_findings_are_listed_and_a_click_selects(bpy):
    crate = s.body(s.cube("Crate"))
    assert "Nothing was skipped" in draw().text
    crate.rigid_body.use_margin = True
    bpy.ops.object.effector_add(type="MAGNET")
    assert "A Magnetic field is neither exported" in draw().text  # the warning, before the note
    lists = bpy.context.window_manager.rigidkit_lists
    assert len(lists.findings) == 2
    lists.finding = 1
    assert [obj.name for obj in bpy.context.selected_objects] == ["Crate"]


def test_an_error_stands_at_the_top(bpy):
    s.assign(bpy.context.scene.rigidkit, small=9, large=1)
    assert "is greater than large" in draw(folded=False).text
