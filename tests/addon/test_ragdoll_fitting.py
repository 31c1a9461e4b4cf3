"""From armatures to limbs: which bones, how thick, how heavy, and which way they bend."""

import math

import numpy as np
import pytest
import staging as s
from live_checks import assert_true_to, catch_up
from pytest import approx
from recording import draw
from scipy.spatial.transform import Rotation

from ragdoll_rigs import build, dog, excesses, person
from rigidkit.engine import ConeTwist, Fixed, Hinge
from rigidkit.exporter import load
from rigidkit.exporter.pipeline import prepare

pytestmark = pytest.mark.usefixtures("bpy")

PAIRED = ("arm", "forearm", "hand", "thigh", "shin", "foot")
LIMBS = {"hips", "belly", "chest", "head", *(f"{n}.{side}" for n in PAIRED for side in "LR")}
Y_UP_IN_CENTIMETRES = 100 * Rotation.from_euler("x", -90, degrees=True).as_matrix()


def fitted():
    """The limbs and their joints by bone, and the findings' codes."""
    scene, findings = prepare(s.read())
    limbs = {entry.bone.name: entry for entry in scene.bodies if entry.bone}
    joints = {joint.name: joint for joint in scene.joints}
    return limbs, {n: joints.get(e.name) for n, e in limbs.items()}, [f.code for f in findings]


def bending(limbs, joints, name):
    """The way that a limb moves as its hinge leaves the straight."""
    joint = joints[name]
    way = np.cross(joint.axis, np.subtract(limbs[name].position, joint.position))
    assert np.degrees(joint.limit) == approx((0, 140), abs=2)
    return way / np.linalg.norm(way)


@pytest.mark.parametrize(
    "own",
    [None, Y_UP_IN_CENTIMETRES, np.diag([-1.0, -1, 1]), np.diag([-1.0, 1, 1])],
    ids=["plain", "imported", "modelled facing +Y", "mirrored"],
)
def test_a_person_gets_the_limbs_that_matter_and_bends_the_right_way(own):
    build(person(), own, into=s.collection("Actors"))
    limbs, joints, codes = fitted()
    assert set(limbs) == LIMBS and codes == ["ragdoll-skin-cut"]
    assert set(limbs["chest"].bone.followers) == {"neck", "collar.L", "collar.R"}
    for name, _, head, tail, radius in person():
        if name[:-2] in ("arm", "forearm", "thigh", "shin"):
            assert limbs[name].body.colliders[0].shape.radius == approx(radius, rel=0.04)
            assert limbs[name].position == approx(np.add(head, tail) / 2, abs=0.01)
            assert joints[name].position == approx(head, abs=1e-5)
    for side in "LR":
        assert bending(limbs, joints, f"shin.{side}") == approx((0, 1, 0), abs=0.05)
        assert bending(limbs, joints, f"forearm.{side}") == approx((0, -1, 0), abs=0.05)


def test_a_dog_folds_its_hind_legs_back_and_its_forelegs_ahead():
    rig, _ = build(dog())
    limbs, joints, _ = fitted()
    assert set(limbs) == {bone[0] for bone in dog()}
    assert bending(limbs, joints, "hind shin.L") == approx((0, 1, 0), abs=0.05)
    assert bending(limbs, joints, "fore shin.R") == approx((0, -1, 0), abs=0.05)
    rig.rigidkit.ragdoll.flip = True  # then the head's end is the rear, and folds toward the head
    assert bending(*fitted()[:2], "fore shin.R") == approx((0, -1, 0), abs=0.05)


def test_twist_bones_and_feet_on_ik_targets_do_not_mislead():
    bones = [(n, "pole.L" if n == "foot.L" else above, *rest) for n, above, *rest in person()]
    bones.sort(key=lambda bone: bone[0] == "foot.L")
    bones.append(("twist", "thigh.L", (0.1, 0, 0.71), (0.1, 0, 0.5), 0.081))
    build(bones)
    limbs, joints, _ = fitted()
    assert set(limbs) == LIMBS and joints["foot.L"].base == "Rig/shin.L"
    assert "twist" in limbs["thigh.L"].bone.followers


def test_it_starts_in_its_pose_with_the_limits_of_its_rest_pose(bpy):
    rig, _ = build(person())
    bones = rig.pose.bones
    for name, axis, degrees in (("shin.L", (1, 0, 0), 50), ("head", (0, 1, 0), 20)):
        bones[name].rotation_mode = "AXIS_ANGLE"
        bones[name].rotation_axis_angle = (math.radians(degrees), *axis)
    bpy.context.view_layer.update()
    assert bones["shin.L"].tail.y > 0.3  # so it is bent backward
    limbs, joints, codes = fitted()
    assert limbs["shin.L"].position == approx(bones["shin.L"].center, abs=0.01)
    assert np.degrees(joints["shin.L"].limit) == approx((-50, 90), abs=0.5)
    assert np.degrees(joints["head"].twist) == approx((-70, 30), abs=0.5)
    assert "ragdoll-limits-widened" not in codes
    for bone in (bones["shin.L"], bones["head"]):
        bone.rotation_axis_angle = (-1.4, 1, 0, 0)
    scene, findings = prepare(s.read())
    assert '"head", "shin.L"' in findings[0].message or '"shin.L", "head"' in findings[0].message
    assert excesses(scene.world())[0] < 1e-6


def test_a_bone_takes_the_artists_settings(bpy):
    rig, _ = build(person())
    group, before = rig.rigidkit.ragdoll, fitted()
    for name in ("shin.L", "head", "arm.L", "hand.L", "neck"):
        bpy.ops.rigidkit.edit_limb(bone=name)
    assert fitted()[1]["shin.L"].limit == approx(before[1]["shin.L"].limit, abs=1e-6)
    s.assign(group, use_mass=True, mass=50)
    s.assign(group.bones["shin.L"], roll=math.pi, thickness=1.5)
    s.assign(group.bones["arm.L"], swing=0.75, sideways=1.0)
    group.bones["head"].joint = "FIXED"
    group.bones["hand.L"].limb, group.bones["neck"].limb = "MERGED", "OWN"
    limbs, joints, _ = fitted()
    assert set(limbs) == LIMBS - {"hand.L"} | {"neck"} and type(joints["head"]) is Fixed
    assert sum(entry.body.mass for entry in limbs.values()) == approx(50)
    assert bending(limbs, joints, "shin.L") == approx((0, -1, 0), abs=0.05)
    assert limbs["shin.L"].body.colliders[0].shape.radius == approx(1.5 * 0.055, rel=0.04)
    assert joints["arm.L"].swing == approx((0.75, 1.0))
    rig.data.bones["head"].name = "skull"
    assert "ragdoll-bone-unused" in fitted()[2]
    bpy.ops.rigidkit.reset_limb(bone="head")
    assert type(fitted()[1]["skull"]) is ConeTwist


def test_the_skin_is_exported_on_the_limbs_or_whole(bpy, tmp_path):
    rig, skin = build(person())
    rig["health"], bpy.context.scene.unit_settings.scale_length = 3, 2
    bpy.ops.rigidkit.export(filepath=str(tmp_path / "doll"))
    scene = load(tmp_path / "doll.rk.json")
    assert not scene.scenery and [(m.name, m.carrier) for m in scene.markers] == [
        ("Rig", "Rig/hips")
    ]
    assert sum(len(e.visual.triangles) for e in scene.bodies) == 2 * len(skin.data.polygons)
    shin = next(entry for entry in scene.bodies if entry.name == "Rig/shin.R")
    turn = Rotation.from_quat(shin.rotation)
    heights = turn.apply(shin.visual.positions)[:, 2] + shin.position[2]
    assert (heights.min(), heights.max()) == approx((0.12, 1.0), abs=1e-5)
    assert turn.apply(shin.bone.position) + shin.position == approx((-0.2, 0, 1), abs=1e-5)
    assert (turn * Rotation.from_quat(shin.bone.rotation)).apply((0, 1, 0)) == approx(
        (0, 0, -1), abs=1e-5
    )
    rig.rigidkit.ragdoll.skin = "WHOLE"
    scene, _ = prepare(s.read())
    assert [e.name for e in scene.scenery] == ["Skin"] and not any(e.visual for e in scene.bodies)


def test_each_instance_is_a_ragdoll_of_its_own(bpy):
    kit = s.collection("Kit")
    build(dog(), into=kit)
    bpy.context.scene.collection.children.unlink(kit)
    s.instance("Big", kit, location=(5, 0, 0), scale=(2, 2, 2))
    s.instance("Small", kit)
    bodies = {entry.name: entry.body for entry in prepare(s.read())[0].bodies}
    assert len(bodies) == 2 * len(dog())
    assert bodies["Big/Rig/head"].mass == approx(8 * bodies["Small/Rig/head"].mass, rel=1e-3)
    assert bodies["Big/Rig/head"].position == approx((5, -0.95, 1.2), abs=0.03)


def test_a_bare_armature_a_robot_and_one_with_no_size(bpy):
    rig, skin = build(dog())
    bpy.data.objects.remove(skin)
    limbs, joints, codes = fitted()
    assert len(limbs) == len(dog()) and type(joints["hind shin.L"]) is Hinge
    assert codes == ["ragdoll-no-skin"]
    for name in ("hips", "head"):
        s.cube(name, parent=rig, parent_type="BONE", parent_bone=name, scale=(0.3, 0.3, 0.3))
    limbs, _, _ = fitted()
    assert {n: len(e.visual.triangles) for n, e in limbs.items()} == {"hips": 12, "head": 12}
    rig.scale.z = 0
    assert "ragdoll-unusable" in fitted()[2]


def test_the_panel_and_the_live_model_follow(bpy):
    rig, skin = build(dog())
    scene = bpy.context.scene
    bpy.ops.rigidkit.remove_ragdoll()
    assert "rigidkit.make_ragdoll" in draw(skin).operators and not catch_up(scene).bodies
    bpy.ops.rigidkit.make_ragdoll()
    assert_true_to(catch_up(scene), scene, "made")
    rig.location.x, rig.rigidkit.ragdoll.shown = 2, "hind shin.L"
    assert_true_to(catch_up(scene), scene, "moved")
    bpy.ops.rigidkit.edit_limb(bone="hind shin.L")
    rig.rigidkit.ragdoll.bones[0].weight = 3
    assert_true_to(catch_up(scene), scene, "weighed")
    shown = draw(skin)
    assert "11 limbs" in shown.text and "on a hinge" in shown.text
    assert "bend_max" in shown.fields and "swing" not in shown.fields
    assert not skin.is_property_set("rigidkit")
