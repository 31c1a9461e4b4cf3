"""Rigid bodies, RigidKit's settings, units, and what the reader reports."""

import pytest
import staging as s
from pytest import approx

from rigidkit.engine import WorldSettings
from rigidkit.exporter.settings import Layer
from rigidkit.exporter.source import GameSettings, RigidBody, SourceCollection

pytestmark = pytest.mark.usefixtures("bpy")


def bits(*indices, size=32):
    return [index in indices for index in range(size)]


def assign(owner, **values):
    for name, value in values.items():
        setattr(owner, name, value)


def test_defaults_are_the_sources():
    s.body(s.cube("Untouched"))
    s.cube("Touched").rigidkit.ghost = False
    source = s.read()
    assert [one.game for one in source.objects] == [GameSettings()] * 2
    assert source.objects[1].rigid_body == RigidBody()
    assert (source.settings, source.gravity, source.findings) == (Layer(), (0, 0, -9.81), ())


def test_every_rigid_body_setting():
    obj = s.body(s.cube(lock_location=(True, False, False), lock_rotation=(False, True, True)))
    assign(obj.rigid_body, enabled=False, kinematic=True, collision_shape="CONE", mass=2.3)
    assign(obj.rigid_body, friction=0.7, restitution=0.3, linear_damping=0.2, angular_damping=0.6)
    assign(obj.rigid_body, collision_collections=bits(1, 19, size=20), use_deactivation=True)
    assign(obj.rigid_body, deactivate_linear_velocity=0.1, deactivate_angular_velocity=0.9)
    assign(obj.rigid_body, use_start_deactivated=True, use_margin=True, collision_margin=0.01)
    s.body(s.cube("Floor"), type="PASSIVE", use_start_deactivated=True)
    cube, floor = s.read().objects
    assert cube.rigid_body == RigidBody(
        True, False, True, "cone", 2.3, 0.7, 0.3, 0.2, 0.6, 0x80002, (0.1, 0.9), True, 0.01, True
    )
    assert (cube.lock_location, cube.lock_rotation) == ((True, False, False), (False, True, True))
    assert floor.rigid_body == RigidBody(active=False)


def test_all_eight_shapes(bpy):
    for item in bpy.types.RigidBodyObject.bl_rna.properties["collision_shape"].enum_items:
        s.body(s.cube(item.identifier), collision_shape=item.identifier)
    shapes = [one.rigid_body.shape for one in s.read().objects]
    assert shapes == ["box", "capsule", "compound", "cone", "hull", "cylinder", "mesh", "sphere"]


def test_a_body_outside_the_world(bpy):
    s.body(s.cube())
    bpy.context.scene.rigidbody_world.collection = None
    assert s.read().objects[0].rigid_body == RigidBody(in_world=False)


def test_every_game_setting_survives_saving(tmp_path):
    game = s.cube(into=s.collection("Loot")).rigidkit
    game.id_data.users_collection[0].rigidkit.role = "COLLECTIBLE"
    assign(game, role="NONE", body_type="DYNAMIC", actor=True, ghost=True, never_sleeps=True)
    assign(game, use_bounds=False, radius=0.4, use_density=True, density=700.5)
    assign(game, velocity=(1, 2, 3), angular_velocity=(4, 5, 6))
    assign(game, center_of_mass_mode="CUSTOM", center_of_mass=(0, 0, -0.1))
    assign(game, use_group=True, use_mask=True, use_ray_mask=True)
    assign(game, group=bits(31), mask=bits(0, 2), ray_mask=bits())
    assign(game, shape="COMPOUND", use_tolerance=True, tolerance=0.003)
    assign(game, use_max_parts=True, max_parts=7, use_max_triangles=True, max_triangles=90)
    s.cube("Pivot").rigidkit.center_of_mass_mode = "ORIGIN"
    s.reopen(tmp_path / "game.blend")
    cube, pivot = s.read().objects
    assert cube.game == GameSettings(
        *("none", "dynamic", True, True, True),
        **dict(bounds=False, radius=0.4, density=700.5, center_of_mass=(0, 0, -0.1)),
        **dict(velocity=(1, 2, 3), angular_velocity=(4, 5, 6), group=0x80000000, mask=5),
        **dict(ray_mask=0, shape="compound", tolerance=0.003, max_parts=7, max_triangles=90),
    )
    assert cube.collections == (SourceCollection("Loot", "collectible"),)
    assert pivot.game.center_of_mass == (0, 0, 0)


def test_the_numbers_that_files_store(bpy):
    def numbers(owner, name):
        return {item.identifier: item.value for item in owner.bl_rna.properties[name].enum_items}

    game, roles = (
        s.cube().rigidkit,
        "AUTO NONE TERRAIN PROP ACTOR COLLECTIBLE PROJECTILE TRIGGER WATER",
    )
    assert numbers(game, "role") == {role: index for index, role in enumerate(roles.split())}
    assert numbers(s.collection("Any").rigidkit, "role") == numbers(game, "role")
    shapes = "AUTO SPHERE CAPSULE BOX CYLINDER CONE HULL COMPOUND MESH"
    assert numbers(game, "shape") == {shape: index for index, shape in enumerate(shapes.split())}
    assert numbers(game, "body_type") == {"AUTO": 0, "DYNAMIC": 1, "RIGID": 2}
    assert numbers(game, "center_of_mass_mode") == {"SHAPE": 0, "ORIGIN": 1, "CUSTOM": 2}
    formats = {"JSON": 1, "BINARY": 2, "GLTF": 4, "GODOT": 8, "UNREAL": 16}
    assert numbers(bpy.context.scene.rigidkit, "export_formats") == formats
    kinds = ["AUTO", "DISTANCE", "CONE_TWIST", "SUSPENSION", "WHEEL", "PATH"]
    assert numbers(game.joint, "type") == {kind: index for index, kind in enumerate(kinds)}
    assert numbers(game.joint, "turning") == {"FOLLOW": 0, "FIXED": 1, "FREE": 2}
    modes = {"MULTIPLY": 0, "AVERAGE": 1, "MINIMUM": 2, "MAXIMUM": 3}
    assert numbers(bpy.data.materials.new("Ice").rigidkit, "friction_combine") == modes


def test_every_setting_has_a_tooltip(bpy):
    groups = (s.cube().rigidkit, s.collection("Any").rigidkit, bpy.context.scene.rigidkit)
    groups += (groups[0].joint, bpy.data.materials.new("Ice").rigidkit)
    fields = [field for group in groups for field in group.bl_rna.properties if field.is_runtime]
    assert len(fields) > 30
    assert [field.identifier for field in fields if len(field.description) < 15] == []


def test_world_settings_come_from_the_scene_over_the_project(bpy, tmp_path):
    toml = "[world]\nsleep = false\nsleep_time = 2\nlength_scale = 10\npenetration_correction = 1"
    (tmp_path / "rigidkit.toml").write_text(toml)
    scene = bpy.context.scene
    scene.unit_settings.scale_length = 0.01
    assign(scene.rigidkit, sleep_time=0, sleep_speed=5, penetration_tolerance=0.2)
    assign(scene.rigidkit, simulation_distance=8000)
    s.save(tmp_path / "level.blend")
    expected = WorldSettings((0, 0, -9.81), 60, False, 0.05, 0, 0.002, 1, 80, 10)
    assert s.exported().scene.settings == expected


def test_a_scene_value_counts_once_set_even_at_its_default(bpy, tmp_path):
    assign(bpy.context.scene.rigidkit, small=0.5, max_parts=7, auto=False, tick_rate=120, large=9)
    bpy.context.scene.rigidkit.property_unset("large")
    s.reopen(tmp_path / "scene.blend")
    assert s.read().settings == Layer(
        {"small": 0.5, "max_parts": 7}, auto=False, world={"tick_rate": 120}
    )


def test_the_unit_scale(bpy):
    scene = bpy.context.scene
    scene.unit_settings.scale_length = 0.01
    assign(scene.rigidkit, small=30, fast=1500, max_parts=5)
    obj = s.body(s.cube(location=(0, 0, 200), scale=(100, 100, 100)), use_deactivation=True)
    assign(obj.rigidkit, radius=40, velocity=(300, 0, 0), angular_velocity=(0, 0, 2))
    source = s.read()
    (cube,) = source.objects
    assert (s.place(cube), s.size(cube)) == ((0, 0, 2), (1, 1, 1))
    assert cube.game == GameSettings(radius=0.4, velocity=(3, 0, 0), angular_velocity=(0, 0, 2))
    assert (cube.rigid_body.mass, cube.rigid_body.deactivation) == (1, (0.004, 0.5))
    assert source.settings.metrics == {"small": 0.3, "fast": 15, "max_parts": 5}
    assert source.gravity == (0, 0, -9.81)
    assert s.codes(source) == [("mass-not-scaled", None)]
    scene.gravity = (0, 0, -162)
    assert s.read().gravity == (0, 0, -1.62)
    scene.unit_settings.system = "NONE"
    assert s.place(s.read().objects[0]) == (0, 0, 200)


@pytest.mark.parametrize(
    ("path", "values", "expected"),
    [
        ("gravity", {1: (1, 0, -2), 9: (0, 0, 5)}, (1, 0, -2)),
        ("use_gravity", {1: False, 9: True}, (0, 0, 0)),
        ("rigidbody_world.effector_weights.gravity", {1: 2, 9: 0}, (0, 0, -19.62)),
    ],
)
def test_keyed_gravity_is_read_at_the_start_frame_with_a_warning(bpy, path, values, expected):
    s.body(s.cube())
    s.keyed(bpy.context.scene, path, values).frame_set(9)
    source = s.read()
    assert (source.gravity, s.codes(source)) == (expected, [("setting-keyframed", None)])


def test_gravity_is_what_blender_falls_by(bpy):
    scene = bpy.context.scene
    obj = s.body(s.cube(), linear_damping=0)
    scene.gravity = (2, 0, -8)
    assign(scene.rigidbody_world.effector_weights, gravity=0.5, all=0.5)
    s.play(1, 25)  # one second
    assert s.read().gravity == approx(tuple(2 * obj.matrix_world.translation), rel=0.01)
    scene.use_gravity = False
    assert s.read().gravity == (0, 0, 0)


def test_what_is_not_exported_is_reported(bpy):
    s.body(s.cube())
    bpy.context.scene.rigidbody_world.time_scale = 0.5
    bpy.context.scene.background_set = bpy.data.scenes.new("Sky")
    bpy.ops.object.effector_add(type="MAGNET")
    s.add("Fog", bpy.data.volumes.new("Fog"))
    assert set(s.codes(s.read())) == {
        ("force-field-not-exported", "Magnet"),
        ("geometry-not-exported", "Fog"),
        ("time-scale-ignored", None),
        ("background-not-exported", None),
    }


def test_physics_in_another_scene(bpy):
    from rigidkit.addon.read import read

    s.body(s.cube())
    menu = bpy.data.scenes.new("Menu")
    (finding,) = read(menu).findings
    assert (finding.code, "'Scene'" in finding.message) == ("physics-in-other-scene", True)
    assert s.read().findings == ()
    s.cube("Button", s.collection("Props", menu.collection))
    assert read(menu).findings == ()


def test_a_driver_sees_the_scenes_own_values(bpy):
    bpy.context.scene["height"] = 4.0
    driver = s.cube().driver_add("location", 2).driver
    driver.expression = "height + frame"
    variable = driver.variables.new()
    variable.name, variable.type = "height", "CONTEXT_PROP"
    variable.targets[0].data_path = '["height"]'
    bpy.context.scene.frame_set(30)
    source = s.read()
    assert (s.place(source.objects[0]), source.findings) == ((0, 0, 5), ())
    variable.targets[0].data_path = '["misspelt"]'
    assert s.codes(s.read()) == [("driver-not-run", "Cube")]
