"""The panels, drawn into a layout that records what they ask for and checks that it exists."""

from types import SimpleNamespace

import pytest
import staging as s

pytestmark = pytest.mark.usefixtures("bpy")


class Recorder:
    def __init__(self):
        self.fields, self.buttons, self.words = [], [], []

    def prop(self, owner, name, **_):
        owner.path_resolve(name)
        self.fields.append(name)

    def operator(self, name, **_):
        group, action = name.split(".")
        getattr(getattr(s.blender().ops, group), action).get_rna_type()
        self.buttons.append(name)
        return SimpleNamespace()

    def label(self, text="", **_):
        self.words.extend(text.split())

    def template_list(self, _kind, _id, owner, items, active_owner, active, **_):
        self.prop(owner, items)
        self.prop(active_owner, active)

    def _nest(self, **_):
        return self

    row = column = split = box = separator = _nest


def draw(active=None):
    from rigidkit.addon.panels import CLASSES

    bpy, layout = s.blender(), Recorder()
    layout_owner = SimpleNamespace(layout=layout, form=lambda: layout)
    context = SimpleNamespace(
        object=active,
        scene=bpy.context.scene,
        collection=active and active.users_collection[0],
        preferences=bpy.context.preferences,
        region=SimpleNamespace(width=280),
    )
    for panel in CLASSES:
        if not hasattr(panel, "poll") or panel.poll(context):
            panel.draw(layout_owner, context)
    layout.text = " ".join(layout.words)
    return layout


def test_only_what_applies_is_shown():
    assert "Select an object" in draw().text
    plain = draw(s.cube("Plain"))
    assert "rigidbody.object_add" in plain.buttons and "ghost" not in plain.fields

    floor = set(draw(s.body(s.cube("Floor"), type="PASSIVE")).fields)
    assert {"friction", "collision_shape", "ghost", "collision_collections"} <= floor
    assert not {"mass", "velocity", "never_sleeps", "radius", "mask"} & floor

    crate = s.body(s.cube("Crate"))
    assert {"mass", "velocity", "linear_damping"} <= set(draw(crate).fields)
    game = crate.rigidkit
    game.use_density, game.use_bounds, game.use_mask = True, False, True
    fields = set(draw(crate).fields)
    assert {"density", "radius", "mask"} <= fields and not {"mass", "collision_shape"} & fields


def test_a_joint_shows_the_settings_of_its_kind(bpy):
    assert "rigidbody.constraint_add" in draw(s.add("Empty")).buttons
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
    obj = s.cube()
    obj.data.materials.append(bpy.data.materials.new("Leaves"))
    obj.data.materials.append(None)
    assert {"collides", "static_friction", "material_slots"} <= set(draw(obj).fields)
    obj.active_material.rigidkit.collides = False
    assert "static_friction" not in draw(obj).fields
    obj.active_material_index = 1
    assert "collides" not in draw(obj).fields


def test_a_role_comes_from_a_collection_further_out():
    shown = draw(s.cube(into=s.collection("Barrels", s.collection("props.001"))))
    assert "Prop, by its collection props.001." in shown.text
    assert "velocity" in shown.fields


def test_only_floats_can_become_timers():
    obj = s.add("Spawn")
    obj["wait"], obj['odd "key"'], obj["list"], obj["cycles_visibility"] = 1.0, 2, [1, 2], {"a": 1}
    shown = draw(obj)
    assert shown.buttons.count("rigidkit.toggle_timer") == 1
    assert "list 2 values" in shown.text and "cycles" not in shown.text


def test_the_scene_shows_the_projects_values_until_it_sets_its_own(bpy, tmp_path):
    (tmp_path / "rigidkit.toml").write_text("[metrics]\nsmall = 0.25\n")
    s.save(tmp_path / "level.blend")
    assert "Small 0.25 m" in draw().text
    bpy.context.scene.rigidkit.small = 1
    assert "small" in draw().fields


def test_findings_are_listed_after_an_export(bpy, tmp_path):
    s.body(s.cube())
    bpy.ops.object.effector_add(type="WIND")
    s.save(tmp_path / "level.blend")
    bpy.ops.rigidkit.export()
    text = draw().text
    assert "Exported 1 body" in text and "Wind Force fields are neither exported" in text


def test_fit_shows_the_reason_and_writes_nothing(bpy, tmp_path):
    crate = s.cube("Crate")
    crate.rigidkit.role = "PROP"
    s.save(tmp_path / "level.blend")
    shown = draw(crate)
    assert "shape" in shown.fields and "rigidkit.fit" in shown.buttons and "mm:" not in shown.text
    assert bpy.ops.rigidkit.fit("INVOKE_DEFAULT") == {"FINISHED"}
    assert "box, 0 mm: medium, convex, dynamic" in draw(crate).text
    assert [file.name for file in tmp_path.iterdir()] == ["level.blend"]
