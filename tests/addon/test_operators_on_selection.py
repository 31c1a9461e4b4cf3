"""The buttons that act on the selection, judged by what is then exported."""

import pytest
import staging as s
from recording import select

from rigidkit.engine import Box

pytestmark = pytest.mark.usefixtures("bpy")


@pytest.fixture
def press(bpy):
    """Runs an operator as its button does: after the panel has seen the scene."""
    from rigidkit.addon import live

    def run(name, /, *objects, **settings):
        select(*objects)
        live.refresh(bpy.context.scene)
        return getattr(bpy.ops.rigidkit, name)(**settings)

    return run


def bodies():
    return {entry.name: entry.body for entry in s.exported().scene.bodies}


def surface(name):
    material = bodies()[name].colliders[0].material
    return material.friction, material.restitution


def test_a_role_marks_what_a_box_selection_means(bpy, press):
    folder, marker = s.add("Folder"), s.add("Spawn")
    crate, passive = s.cube("Crate", parent=folder), s.body(s.cube("Passive"), type="PASSIVE")
    extras = s.cube("Lid", parent=crate), s.cube("UBX_Passive")
    light = s.add("Sun", bpy.data.lights.new("Sun", "SUN"))
    press("set_role", light, folder, marker, crate, passive, *extras, role="PROP")
    found = {name: body.motion for name, body in bodies().items()}
    assert found == {"Crate": "dynamic", "Passive": "dynamic"}
    press("set_role", crate, passive, role="TERRAIN")
    assert {body.motion for body in bodies().values()} == {"static"}


@pytest.mark.parametrize("role", ["AUTO", "TERRAIN", "PROP", "PROJECTILE", "TRIGGER"])
def test_motion_keeps_the_shape_and_the_mass(bpy, press, role):
    crate = s.cube("Crate", scale=(2, 1, 1))
    crate.rigidkit.role = role
    for motion in ("DYNAMIC", "STATIC", "KINEMATIC", "DYNAMIC"):
        press("set_motion", crate, motion=motion)
        body = bodies()["Crate"]
        assert body.motion == motion.lower() and isinstance(body.colliders[0].shape, Box)
    assert body.mass == pytest.approx(1000)


def test_a_stated_mass_starts_from_the_present_one(press):
    crate = s.cube("Crate", s.collection("Props"))
    press("weigh", crate, by="MASS")
    crate.scale = (2, 2, 2)
    assert crate.rigid_body.mass == bodies()["Crate"].mass == pytest.approx(500)
    press("weigh", crate, by="DENSITY")
    assert bodies()["Crate"].mass == pytest.approx(4000)


def test_a_shape_beats_auto_for_the_whole_selection(bpy, press):
    bpy.ops.rigidkit.auto()
    press("set_shape", s.body(s.cube("A")), s.cube("B"), shape="SPHERE")
    radii = [body.colliders[0].shape.radius for body in bodies().values()]
    assert radii == pytest.approx([0.5, 0.5])


def test_rubber_bounces_on_a_plain_floor(press):
    s.body(s.cube("Floor", location=(0, 0, -0.5), scale=(9, 9, 1)), type="PASSIVE")
    ball = s.cube("Ball", s.collection("Props"), location=(0, 0, 2.5))
    press("set_shape", ball, shape="SPHERE")
    press("set_material", ball, preset="RUBBER")
    world, speeds = s.exported().scene.world(), []
    for _ in range(50):
        world.step(1 / 60)
        speeds.append(world["Ball"].velocity[2])
    assert max(speeds) / -min(speeds) == pytest.approx(0.8, abs=0.05)


def test_a_preset_gives_a_bare_object_a_material_of_its_own(press):
    props = s.collection("Props")
    first = s.cube("First", props)
    second, _ = s.add("Second", first.data, props), s.add("Third", first.data, props)
    press("set_material", first, second, preset="WOOD")
    press("set_material", second, preset="METAL")
    assert [body.mass for body in bodies().values()] == pytest.approx([600, 7800, 500])
    assert list(map(surface, bodies())) == [(0.65, 0.2), (0.6, 0.15), (0.5, 0)]
    press("set_material", second, preset="NONE")
    assert second.active_material is None and bodies()["Second"].mass == pytest.approx(500)


@pytest.mark.parametrize("separate", [False, True])
def test_a_shared_material_changes_for_all_unless_separated(bpy, press, separate):
    paint, cubes = bpy.data.materials.new("Paint"), [s.body(s.cube(name)) for name in "ABC"]
    for cube in cubes:
        cube.data.materials.append(paint)
    press("set_material", *cubes[:2], preset="ICE", separate=separate)
    assert [surface(name)[0] for name in "ABC"] == [0.08, 0.08, 0.5 if separate else 0.08]
    assert cubes[0].active_material == cubes[1].active_material


def test_a_preset_covers_all_slots_or_the_active_one(bpy, press):
    crate = s.body(s.cube())
    for name in "AB":
        crate.data.materials.append(bpy.data.materials.new(name))
    press("set_material", crate, preset="STONE")
    press("set_material", crate, preset="ICE", active_slot=True)
    assert [one.friction for one in s.read().objects[0].surfaces] == [0.08, 0.8]
    assert crate.rigidkit.density == 2500


def test_one_decimate_shapes_the_collider_alone(press):
    ball = s.sphere()
    for _ in range(2):
        press("add_decimate", ball)
    (item,) = s.read().objects
    assert (len(item.mesh.triangles), len(item.collision_mesh.triangles)) == (960, 480)


def test_a_child_becomes_a_collider(press):
    crate = s.cube("Crate", s.collection("Props"))
    press("set_collider", crate, s.cube("Half", parent=crate, scale=(1, 1, 0.5)))
    assert bodies()["Crate"].mass == pytest.approx(250)


def test_a_joint_lies_where_the_two_meet(bpy, press):
    props = s.collection("Props")
    frame, door = s.cube("Frame", props), s.cube("Door", props, location=(1.2, 0, 0))
    press("join", frame, door, type="HINGE")
    assert bpy.context.object.location[:] == pytest.approx((0.6, 0, 0))
    press("join", frame, type="FIXED")
    joints = {(type(one).__name__, one.base, one.body) for one in s.exported().scene.joints}
    assert joints == {("Hinge", "Frame", "Door"), ("Fixed", None, "Frame")}
    assert frame.rigid_body is None


def test_the_life_of_a_game_property(bpy, press):
    both = s.cube("A"), s.cube("B")

    def exported():
        first, second = (item.properties for item in s.read().objects)
        assert first == second
        return {name: (one.type, one.value) for name, one in first.items()}

    press("add_property", *both, name="fuse", type="TIMER")
    for obj in both:
        obj["fuse"] = 2.0
        obj.keyframe_insert('["fuse"]', frame=1)
    press("rename_property", *both, name="fuse", new_name='a "b"')
    assert exported() == {'a "b"': ("timer", 2.0)}
    assert both[0].keyframe_delete('["a \\"b\\""]', frame=1)
    both[1].animation_data_clear()
    for kind, value in (("INT", 2), ("STRING", "2"), ("FLOAT", 2.0), ("BOOL", True)):
        press("retype_property", *both, name='a "b"', type=kind)
        assert exported() == {'a "b"': (kind.lower(), value)}
    press("remove_property", *both, name='a "b"')
    assert exported() == {}


def test_no_property_is_overwritten_or_given_a_name_that_is_lost(press):
    obj = s.cube()
    obj["a"], obj["b"] = 1, 2
    assert press("rename_property", obj, name="a", new_name="b") == {"CANCELLED"}
    assert press("add_property", obj, name="b") == {"CANCELLED"}
    for name in ("", "rigidkit", "cycles", "é" * 40):
        with pytest.raises(RuntimeError, match="name"):
            press("add_property", obj, name=name)
    assert (obj["a"], obj["b"]) == (1, 2)


def test_linked_objects_are_left_out_and_overrides_keep_the_change(bpy, press, tmp_path):
    s.cube("Linked"), s.cube("Overridden")
    library = s.save(tmp_path / "library.blend")
    s.start_over()
    linked = s.link(library, "objects", "Linked")
    override = s.link(library, "objects", "Overridden")
    for obj in (linked, override):
        bpy.context.scene.collection.objects.link(obj)
    override = override.override_create(remap_local_usages=True)
    override.override_library.is_system_override = False
    press("set_role", linked, override, s.cube("Local"), role="PROP")
    assert press("set_motion", override, motion="KINEMATIC") == {"CANCELLED"}
    assert not linked.is_property_set("rigidkit")
    override.rigidkit.joint.friction = 3
    for _ in range(2):
        s.reopen(tmp_path / "level.blend")
        assert set(bodies()) == {"Local", "Overridden"}
        assert bpy.data.objects["Overridden", None].rigidkit.joint.friction == 3
