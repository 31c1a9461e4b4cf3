"""Each kind of fix, on findings that are put in the check's mouth."""

import numpy as np
import pytest
import staging as s
from recording import draw

from rigidkit.engine import Box
from rigidkit.exporter import pipeline
from rigidkit.exporter.checks.verdict import Verdict
from rigidkit.exporter.findings import Finding
from rigidkit.exporter.fixes import JoinLayer, Move, Refit, SetMass

OFFSET = (0.1, -0.2, 0.3)


@pytest.fixture
def mend(bpy, monkeypatch):
    """Finds one fault in each of the objects, and returns the names of those that were fixed."""

    def run(fixes, others=(), between=lambda: None):
        found = tuple(
            Finding("buried", "error", name, "Wrong.", "Mend it.", None, others, fix)
            for name, fix in fixes.items()
        )
        monkeypatch.setattr(pipeline, "check", lambda *_: Verdict(found))
        bpy.ops.rigidkit.check()
        between()
        return [n for n in fixes if bpy.ops.rigidkit.fix(name=n, code="buried") == {"FINISHED"}]

    return run


def bodies():
    from rigidkit.addon.read import read

    scene, _ = pipeline.prepare(read(s.blender().context.scene))
    return {entry.name: entry.body for entry in scene.bodies}


def prop(name, into=None, **attributes):
    obj = s.cube(name, into, **attributes)
    obj.rigidkit.role = "PROP"
    return obj


def test_a_move_is_in_metres_along_the_worlds_axes(bpy, mend):
    bpy.context.scene.unit_settings.scale_length = 0.1
    parent = s.add("Shelf", location=(3, 1, 2), rotation_euler=(0.3, 1, 2), scale=(2, -3, 0.5))
    parent.keyframe_insert("rotation_euler", frame=1)
    parent.rotation_euler.x = 2
    parent.keyframe_insert("rotation_euler", frame=9)
    prop("Child", parent=parent).matrix_parent_inverse[0][1] = 0.7
    prop("Plain", delta_location=(1, 2, 3))
    kit = s.collection("Kit", linked=False)
    prop("Barrel", kit, location=(1, 0, 0))
    s.instance("Copy", kit, rotation_euler=(0, 0, 1), scale=(2, 2, 2))
    s.instance("Twin", kit)
    bpy.context.scene.frame_set(9)
    before, names = bodies(), ["Child", "Plain", "Copy/Barrel"]
    assert mend(dict.fromkeys(names, Move(OFFSET))) == names
    for name, body in bodies().items():
        moved = np.subtract(body.position, before[name].position)
        assert moved == pytest.approx(OFFSET if name in names else (0, 0, 0), abs=1e-5)


def test_no_move_is_made_that_would_not_hold_or_would_move_others(mend):
    prop("Keyed").keyframe_insert("location")
    kit = s.collection("Kit", linked=False)
    prop("Barrel", kit), prop("Crate", kit)
    s.instance("Pair", kit)
    s.scatter(s.points("Field", [(0, 0, 9)]), prop("Rock"))
    prop("Cargo", parent=prop("Cart"))
    before, names = bodies(), ["Keyed", "Pair/Crate", "Field/0/Rock", "Cart"]
    assert set(names) <= before.keys()
    assert mend(dict.fromkeys(names, Move(OFFSET)), others=("Cargo",)) == []
    assert bodies() == before and "No quick fix, as it is placed by keys" in draw().text


def test_a_move_lapses_when_the_neighbour_has_moved(mend):
    prop("Crate"), prop("Barrel")
    wall = s.body(s.cube("Wall"), type="PASSIVE")
    fixes = {"Crate": Move(OFFSET), "Barrel": SetMass(2)}
    assert mend(fixes, ("Wall",), lambda: setattr(wall.location, "x", 5)) == ["Barrel"]


def test_a_mass_is_set_in_the_way_that_the_body_is_weighed(mend):
    stated, dense = s.body(s.cube("Stated")), s.body(s.cube("Dense", scale=(2, 2, 2)))
    s.assign(dense.rigidkit, use_density=True, density=9000)
    plain = prop("Plain", scale=(1, 1, 4))
    s.body(s.cube("Feather"))
    names = ["Stated", "Dense", "Plain"]
    assert mend(dict.fromkeys(names, SetMass(40)) | {"Feather": SetMass(1e-5)}) == names
    assert [bodies()[name].mass for name in names] == pytest.approx([40] * 3)
    assert stated.rigid_body.mass == 40 and plain.rigid_body is None
    assert (dense.rigidkit.density, plain.rigidkit.density) == pytest.approx((40 / 8, 40 / 4))


def test_a_body_joins_the_first_layer_and_keeps_its_others(mend):
    s.body(s.cube("None"), collision_collections=[False] * 20)
    own = prop("Own").rigidkit
    s.assign(own, use_group=True, group=[i == 2 for i in range(32)])
    s.assign(own, use_mask=True, mask=[False] * 32)
    mend(dict.fromkeys(("None", "Own"), JoinLayer()))
    layers = {name: (body.group, body.mask) for name, body in bodies().items()}
    assert layers == {"None": (1, 1), "Own": (0b101, 1)}


def test_a_refit_gives_a_cube_a_box_whatever_chose_its_sphere(mend):
    s.body(s.cube("Rigid"), collision_shape="SPHERE")
    prop("Chosen").rigidkit.shape = "SPHERE"
    prop("Boundless").rigidkit.use_bounds = False
    mend(dict.fromkeys(("Rigid", "Chosen", "Boundless"), Refit()))
    assert [[type(one.shape) for one in body.colliders] for body in bodies().values()] == [
        [Box]
    ] * 3


def test_a_linked_object_is_left_alone_but_its_instancer_takes_a_silence(bpy, mend, tmp_path):
    kit = s.collection("Kit", linked=False)
    prop("Barrel", kit)
    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {kit})
    bpy.data.batch_remove([*kit.objects, kit])
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, wanted):
        wanted.collections = ["Kit"]
    copy = s.instance("Copy", wanted.collections[0])
    assert mend({"Copy/Barrel": SetMass(3)}) == [] and "as it is linked" in draw().text
    bpy.ops.rigidkit.silence(name="Copy/Barrel", code="buried")
    assert copy.rigidkit.silenced.keys() == ["buried"] and "Wrong." not in draw().text


def test_a_limb_is_silenced_on_its_armature(bpy, mend):
    rig = s.add("Rig", bpy.data.armatures.new("Rig"))
    assert mend({"Rig/Shin": SetMass(3)}) == []
    bpy.ops.rigidkit.silence(name="Rig/Shin", code="buried")
    assert rig.rigidkit.silenced.keys() == ["buried"] and "Wrong." not in draw().text


@pytest.mark.usefixtures("bpy")
def test_a_place_is_framed_unless_its_object_shows_it():
    from rigidkit.addon.editing.revealing import sphere_showing

    def framed(position, radius):  # in a scene whose unit is 10 cm
        center, around = sphere_showing(position, np.zeros(3), radius, 0.1)
        return [*center, around]

    assert framed((0.4, 0, 0), 5) == [0, 0, 0, 5]
    assert framed((3, 0, 0), 5) == pytest.approx([30, 0, 0, 5])
    assert framed((3, 0, 0), 500) == pytest.approx([30, 0, 0, 20])
