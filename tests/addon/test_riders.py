"""Fields, explosions, markers and soft bodies on bodies that are limbs, break, or are played."""

import breakage as b
import numpy as np
import pytest
import staging as s
from live_checks import catch_up
from pytest import approx
from test_soft_settings import curve

from ragdoll_rigs import build, dog
from rigidkit.exporter.formats.files import decode
from rigidkit.exporter.pipeline import draft
from rigidkit.exporter.settings import Layer

pytestmark = pytest.mark.usefixtures("bpy")


def played(frames, *targets):
    s.blender().context.scene.frame_end = frames
    made = draft(s.read(), ("binary", *targets), Layer(playback="nodes"))
    return decode(next(iter(made.native.values()))), made


def on_bone(rig, bone):
    return {"parent": rig, "parent_type": "BONE", "parent_bone": bone}


def test_cloth_on_a_ragdoll_is_pinned_to_it_and_is_no_part_of_its_skin(bpy):
    rig, _ = build(dog())
    bare = s.exported().scene.bodies
    cape = b.hung(b.sheet("Cape", location=(0, 0, 1), **on_bone(rig, "chest")))
    cape.rigidkit.soft.pin_to = "PARENT"
    skirt = b.hung(b.sheet("Skirt", location=(0, 2, 1)))
    skirt.vertex_groups.new(name="hips").add(range(16), 1, "REPLACE")
    s.modifier(skirt, "ARMATURE", object=rig)
    s.assign(skirt.rigidkit.soft, pin_to="BODY", pin_body=s.add("Hook", **on_bone(rig, "head")))

    scene = s.exported().scene
    assert [(e.body.mass, len(e.visual.triangles)) for e in scene.bodies] == [
        (e.body.mass, len(e.visual.triangles)) for e in bare
    ]
    assert [e.body.pins[0].body for e in scene.soft_bodies] == ["Rig/chest", "Rig/head"]

    catch_up(bpy.context.scene)
    cape.parent_bone = "head"
    assert catch_up(bpy.context.scene).soft_bodies[0].body.pins[0].body == "Rig/head"


def test_an_explosion_on_a_bone_falls_with_its_limb():
    rig, _ = build(dog())
    bomb = b.bomb(9, 1, location=(0.3, 0, 0), **on_bone(rig, "head"))
    world = s.exported().scene.world()
    (mine,), start = world.surroundings, s.shown()[bomb.name][:3, 3]
    assert mine.definition.body == "Rig/head"
    world.step(0.2)
    assert mine.position == approx(start - (0, 0, 9.81 * 0.2**2 / 2), abs=5e-3)


def test_the_marker_of_a_played_ragdoll_goes_where_its_limb_would_take_it():
    rig, _ = build(dog())
    rig["health"], rig.rotation_euler = 3, (0.3, 0.9, 1)
    b.floor().location.z = -0.8
    physical, (animated, _) = s.exported().scene.world(), played(9)
    animated = animated.world()
    for world in (physical, animated):
        world.step(0.25)
    assert physical.pose("Rig")[0][2] < -0.02
    assert np.concatenate(animated.pose("Rig")) == approx(
        np.concatenate(physical.pose("Rig")), abs=2e-3
    )


def test_a_played_ragdoll_warns_that_a_whole_skin_stays_behind():
    rig, _ = build(dog())
    for skin, count in ((rig.rigidkit.ragdoll.skin, 0), ("WHOLE", 1)):
        rig.rigidkit.ragdoll.skin = skin
        assert [each.code for each in played(2)[1].late].count("playback-skin-left") == count


def test_what_rides_on_a_played_body_is_left_out_and_water_is_not_missed():
    b.solid("Pool", "WATER", scale=(9, 9, 1))
    b.bomb(0.05, 3, parent=b.solid("Keg", location=(0, 0, 0.9)))
    b.bomb(0.05, 3, location=(2, 0, 1))
    scene, made = played(4, "gltf")
    assert [getattr(each, "name", "Pool") for each in scene.surroundings] == ["Pool", "Bomb.001"]
    told = [*made.late, *(each for _, changes in made.adapted.values() for each in changes)]
    assert ("playback-surrounding", "Keg") in [(each.code, each.object) for each in told]
    assert not {"playback-met", "gltf-water", "gltf-explosion"} & {each.code for each in told}


def test_ropes_of_one_object_keep_clear_of_other_names():
    wires = curve("Wires", [(0, 0, 3), (4, 0, 3)], [(0, 1, 3), (4, 1, 3)])
    for each in (wires, curve("Wires/1", [(0, 2, 3), (4, 2, 3)])):
        each.rigidkit.soft.type = "ROPE"
    names = [each.name for each in s.exported().scene.world().soft_bodies]
    assert names == ["Wires/1'", "Wires/2", "Wires/1"]
