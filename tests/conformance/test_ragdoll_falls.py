"""Whole figures that fall until they sleep: the sample, Rigify's rig, and other people's."""

import numpy as np
import pytest
from pytest import approx

from conftest import ROOT
from ragdoll_rigs import dress, excesses, skin_on_limbs, skin_shown, tubes
from rigidkit.engine import Body, Box, Hinge, World
from rigidkit.exporter.pipeline import prepare

PERSON = {"Hips", "Head"} | {
    side + name
    for side in ("Left", "Right")
    for name in ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")
}


def prepared(bpy):
    from rigidkit.addon.read import read

    return prepare(read(bpy.context.scene))


def fall(world, limb):
    """Until that limb sleeps. Returns the worst excess of its limits, and the widest gap."""
    worst = np.zeros(2)
    while not world[limb].asleep:
        assert world.time < 8
        world.step(0.05)
        worst = np.maximum(worst, excesses(world))
    angle, gap = excesses(world)
    assert angle < 0.5 and gap < 0.001
    return worst


@pytest.mark.parametrize("tick_rate", [30, 120])
def test_the_sample_tumbles_down_its_stairs_within_its_limits_and_sleeps(bpy, tick_rate):
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_blends" / "tumble.blend"))
    scene, findings = prepared(bpy)
    assert [each.code for each in findings] == ["ragdoll-skin-cut"]
    world = World(tick_rate=tick_rate)
    for each in (*(entry.body for entry in scene.bodies), *scene.joints):
        world.add(each)
    assert world["Doll/Hips"].position[2] > 3.5
    angle, gap = fall(world, "Doll/Hips")
    assert angle < 3 and gap < 0.6 / tick_rate  # a limb that the guard holds back opens its joints
    assert 0.05 < world["Doll/Hips"].position[2] < 1


@pytest.mark.parametrize("name", ["physics_ragdoll", "twin_stick"])
def test_a_mixamo_figure_gets_a_persons_limbs_and_mass(bpy, shared, name):
    """The first has no bone with a parent. The second starts crouched, with a gun in its hand."""
    path = shared / "corpus" / "modern" / "armory" / f"{name}.blend"
    bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=False)
    kept = {bpy.data.objects["Armature"], *bpy.data.objects["Armature"].children}
    bpy.data.batch_remove(set(bpy.data.objects) - kept)
    bpy.context.view_layer.objects.active = bpy.data.objects["Bot"]
    bpy.ops.rigidkit.make_ragdoll()
    scene, _ = prepared(bpy)
    names = {entry.bone.name.removeprefix("mixamorig:") for entry in scene.bodies}
    assert {each for each in names if not each.startswith("Spine")} == PERSON
    hinges = {each.name.split(":")[1] for each in scene.joints if isinstance(each, Hinge)}
    assert hinges == {"LeftLeg", "RightLeg", "LeftForeArm", "RightForeArm"}
    assert 60 < sum(entry.body.mass for entry in scene.bodies) < 100
    world = scene.world()
    floor = world.poses()[0][:, 2].min() - 0.1
    world.add(Body(Box((50, 50, 1)), position=(0, 0, floor - 0.5), motion="static"))
    angle, gap = fall(world, scene.bodies[0].name)
    assert angle < 3 and gap < 0.01
    assert world.poses()[0][:-1, 2].max() < floor + 0.9  # it no longer stands


def test_a_rigify_rig_falls_by_its_deforming_bones(bpy):
    from rigidkit.addon.preview.bones import Skeletons
    from rigidkit.addon.read import read
    from rigidkit.exporter.ragdoll.figures import figures_of

    addons = pytest.importorskip("addon_utils")
    addons.enable("rigify", default_set=True)
    try:
        bpy.ops.object.armature_basic_human_metarig_add()
        bpy.ops.pose.rigify_generate()
    finally:
        addons.disable("rigify", default_set=True)
    rig, timeline = bpy.data.objects["rig"], bpy.context.scene
    radii = {"spine": 0.11, "thigh": 0.07, "shin": 0.05, "upper_arm": 0.05, "forearm": 0.04}
    radii |= {"hand": 0.035, "foot": 0.04, "toe": 0.04, "shoulder": 0.03}
    bones = [
        (b.name, None, b.head_local[:], b.tail_local[:], radii.get(b.name[4:].split(".")[0], 0))
        for b in rig.data.bones
        if b.use_deform
    ]
    skin = dress(rig, *tubes(bones))
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.mesh.primitive_plane_add(size=9, location=(0, 0, -0.05))
    bpy.context.object.rigidkit.role = "TERRAIN"
    rig.rigidkit.ragdoll.enabled, rig.rotation_euler.x, timeline.frame_end = True, 0.4, 25
    scene, _ = prepared(bpy)
    bases = {each.name[8:]: each.base[8:] for each in scene.joints if " in " not in each.name}
    assert (bases["foot.L"], bases["shin.L"], bases["thigh.L"]) == ("shin.L", "thigh.L", "spine")
    assert bases["forearm.R"] == "upper_arm.R" and bases["upper_arm.R"].startswith("spine.")
    limbs = [entry for entry in scene.bodies if entry.bone]
    hosts = {name: e.name for e in limbs for name in (e.bone.name, *e.bone.followers)}

    layer, world = bpy.context.view_layer, scene.world()
    skeletons = Skeletons(figures_of(read(timeline), scene), 1)
    layer.update()
    start = skin_shown(skin)
    world.step(1 + 1e-6)
    wanted = skin_on_limbs(skin, start, world, hosts)

    def posed(segments):
        for bone, count in segments.items():
            bone.bbone_segments = count
        layer.update()
        skeletons.show(layer, *world.poses())
        layer.update()
        points = skin_shown(skin)
        skeletons.restore(layer)
        return points

    # Bendy Bones round off each joint by as much as it happens to be bent, so compare without them.
    bendy = {bone: bone.bbone_segments for bone in rig.data.bones}
    assert posed(dict.fromkeys(bendy, 1)) == approx(wanted, abs=1e-3)
    shown = posed(bendy)
    bpy.ops.rigidkit.bake()
    timeline.frame_set(25)
    assert skin_shown(skin) == approx(shown, abs=1e-3)
    assert prepared(bpy)[0] == scene
