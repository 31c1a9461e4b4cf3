"""The glTF writer, read by the specification's rules. tests/conformance runs its files."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from conformance.readers.gltf_file import BODIES, File, z_up
from conformance.readers.gltf_schemas import rule_faults
from gltf_exports import export, scene_of
from rigidkit.engine import (
    Body,
    Box,
    Capsule,
    Collider,
    Cone,
    Distance,
    Freedom,
    Hinge,
    Hull,
    Keyframes,
    Material,
    Motor,
    MultiSphere,
    Path,
    Sphere,
    Spring,
    Wheel,
)
from rigidkit.exporter.properties import Property, Reference
from rigidkit.exporter.scene import Placement, Scene

BALL = Sphere(0.5)
CORNERS = [(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)]
ASKEW = Rotation.from_rotvec((0.4, -0.7, 1.1))


def opened(scene):
    data, findings = export(scene)
    file = File(data)
    assert list(rule_faults(file)) == []
    return file, {(finding.code, finding.object) for finding in findings}


def named(file, name):
    (index,) = (index for index, node in enumerate(file.nodes) if node["name"] == name)
    return file.physics(index)


@pytest.mark.parametrize(
    ("shape", "kind", "sizes"),
    [
        (Box((1, 2, 3)), "box", {"size": [1, 3, 2]}),
        (Capsule(0.2, 1), "capsule", {"height": 1, "radiusBottom": 0.2, "radiusTop": 0.2}),
        (Capsule(0.2, 0), "sphere", {"radius": 0.2}),
        (Cone(0.2, 1), "cylinder", {"height": 1, "radiusBottom": 0.2, "radiusTop": 0}),
        (MultiSphere([(0, 0, 0)], [2]), "sphere", {"radius": 2}),
        (MultiSphere([(0.5, 0, 0), (0, 0, 0)], [1, 2]), "sphere", {"radius": 2}),
        (
            MultiSphere([(0, 0, -2), (0, 0, 2)], [1, 2]),
            "capsule",
            {"height": 4, "radiusBottom": 1, "radiusTop": 2},
        ),
    ],
)
def test_a_centred_primitive_is_an_implicit_shape_on_its_body(shape, kind, sizes):
    file, findings = opened(scene_of(Body(shape, name="A")))
    assert file.table("shapes") == [{"type": kind, kind: sizes}]
    assert len(file.nodes) == 1 and not findings


def test_many_spheres_become_a_hull():
    file, findings = opened(scene_of(Body(MultiSphere(CORNERS, [0.1] * 4), name="A")))
    assert findings == {("gltf-multi-sphere", "A")}
    assert len(file.json["meshes"]) == 1 and not file.table("shapes")


def test_equal_hulls_share_a_mesh_that_is_given_in_both_forms_and_is_not_drawn():
    file, _ = opened(scene_of(Body(Hull(CORNERS), name="A"), Body(Hull(CORNERS), name="B")))
    geometries = [named(file, name)["collider"]["geometry"] for name in "AB"]
    assert geometries == [{"node": 2, "mesh": 0, "convexHull": True}] * 2
    assert file.roots == [0, 1]
    points, triangles = file.surface(0)
    assert sorted(map(z_up, points.tolist())) == sorted(CORNERS)
    assert np.linalg.det(points[triangles]).sum() / 6 == pytest.approx(1)  # so it faces outward


def test_a_compound_trigger_lists_its_parts():
    parts = [Collider(BALL, (0, 1, 0)), Collider(BALL, (0, 0, 2))]
    file, _ = opened(scene_of(Body(parts, name="Zone", motion="static", trigger=True)))
    assert named(file, "Zone") == {"trigger": {"nodes": [1, 2]}}
    assert [node["translation"] for node in file.nodes[1:]] == [[0, 0, -1], [0, 2, 0]]
    assert file.physics(1) == {"trigger": {"geometry": {"shape": 0}}}


def test_velocities_are_on_the_bodys_own_axes():
    body = Body(BALL, name="A", rotation=ASKEW.as_quat(), velocity=ASKEW.apply((1, 2, 3)))
    motion = named(opened(scene_of(body))[0], "A")["motion"]
    assert motion["linearVelocity"] == pytest.approx([1, 3, -2])


@pytest.mark.parametrize("seed", range(8))
def test_the_principal_moments_give_back_the_tensor(seed):
    random = np.random.default_rng(seed)
    turn = Rotation.random(rng=random).as_matrix()
    tensor = turn @ np.diag(random.choice([2.0, 2.0, 3.0, 3.5], 3)) @ turn.T
    file, _ = opened(scene_of(Body(BALL, name="A", inertia=tensor.tolist())))
    motion = named(file, "A")["motion"]
    axes = np.array(z_up(Rotation.from_quat(motion["inertiaOrientation"]).as_matrix()))
    assert axes @ np.diag(motion["inertiaDiagonal"]) @ axes.T == pytest.approx(tensor, abs=1e-5)


BITS = st.sampled_from([0, 1, 2, 3, 6, 2**31, 2**32 - 2, 2**32 - 1])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(BITS, BITS), min_size=2, max_size=5))
def test_filters_let_the_same_pairs_meet(pairs):
    bodies = [Body(BALL, name=f"{i}", group=g, mask=m) for i, (g, m) in enumerate(pairs)]
    file, _ = opened(scene_of(*bodies))

    def accepts(first, second):
        rows = [
            named(file, body.name)["collider"].get("collisionFilter") for body in (first, second)
        ]
        if rows == [None, None]:
            return True
        own, other = (file.table("collisionFilters")[row] for row in rows)
        (system,) = other["collisionSystems"]
        return system not in own["notCollideWithSystems"]

    for a, b in itertools.permutations(bodies, 2):
        assert accepts(a, b) == bool(a.mask & b.group)


def test_more_systems_than_loaders_tell_apart_are_told():
    bodies = [Body(BALL, name=f"{group}", group=group) for group in range(1, 33)]
    assert opened(scene_of(*bodies))[1] == {("gltf-systems", None)}
    assert opened(scene_of(*bodies[1:]))[1] == set()


@pytest.mark.parametrize(
    ("modes", "overruled"),
    [
        (("multiply", "maximum"), set()),
        (("average", "maximum", "multiply"), {"maximum"}),
        (("average", "minimum", "maximum"), {"minimum", "maximum"}),
    ],
)
def test_combine_modes_are_told_only_where_gltf_ranks_them_otherwise(modes, overruled):
    bodies = (Body(BALL, name=mode, material=Material(friction_combine=mode)) for mode in modes)
    file, findings = opened(scene_of(*bodies))
    assert findings == {("gltf-friction", name) for name in overruled}
    assert tuple(each["frictionCombine"] for each in file.table("physicsMaterials")) == modes


def test_a_hinge_is_measured_from_its_base():
    frame = Body(BALL, name="Frame", motion="static", position=(1, 0, 0))
    hinge = Hinge("Door", "Frame", name="Hinge", limit=(-0.1, 1), motor=Motor(2, 5), break_force=9)
    file, findings = opened(scene_of(Body(BALL, name="Door"), frame, joints=[hinge]))
    assert [node.get("children") for node in file.nodes[:2]] == [[3], [2]]
    assert named(file, "Hinge") == {
        "joint": {"connectedNode": 3, "joint": 0, "enableCollision": False},
        "extras": {"break_force": 9},
    }
    assert named(file, "Frame")["motion"] == {"isKinematic": True}
    assert file.nodes[2]["translation"] == [-1, 0, 0]
    assert Rotation.from_quat(file.nodes[2]["rotation"]).apply((1, 0, 0)) == pytest.approx(
        (0, 1, 0)
    )
    (description,) = file.table("physicsJoints")
    assert description["limits"] == [
        {"linearAxes": [0, 1, 2], "min": 0, "max": 0},
        {"angularAxes": [1, 2], "min": 0, "max": 0},
        {"angularAxes": [0], "min": -0.1, "max": 1},
    ]
    assert [(each["velocityTarget"], each["maxForce"]) for each in description["drives"]] == [
        (2, 5)
    ]
    assert findings == {("gltf-breaking", "Hinge")}


def test_a_steering_hub_adds_no_mass():
    wheel = Wheel("Tire", "Car", name="Wheel", steer=Freedom((-1, 1)))
    bodies = Body(BALL, name="Tire", mass=8), Body(BALL, name="Car", mass=100)
    file, findings = opened(scene_of(*bodies, joints=[wheel]))
    assert sum(named(file, name)["motion"]["mass"] for name in ("Tire", "Wheel_hub")) == 8
    assert findings == {("gltf-wheel", "Wheel")}


def test_what_no_joint_can_hold_is_told():
    joints = [
        Path("A", name="Rail", points=[(0, 0, 0), (1, 0, 0)]),
        Distance("A", name="Winch", base_position=(0, 0, 2), motor=Motor(1, 1), spring=Spring(5)),
    ]
    file, findings = opened(scene_of(Body(BALL, name="A"), joints=joints))
    assert findings == {("gltf-path", "Rail"), ("gltf-motors", "Winch")}
    soft = {"linearAxes": [0, 1, 2], "min": 2, "max": 2, "stiffness": 5, "damping": 0}
    assert file.table("physicsJoints") == [{"limits": [soft]}]


def test_our_nodes_give_way_to_the_users_names():
    names = ["A", "a_COLLIDER", "World", 'x"/\\🙂']
    bodies = (Body([Collider(BALL, (1, 0, 0))], name=name) for name in names)
    file, _ = opened(scene_of(*bodies, joints=[Hinge("A", name="A")]))
    found = [node["name"] for node in file.nodes]
    assert found[:4] == names and len({name.lower() for name in found}) == len(found) == 11
    assert "joint" in named(file, "A_joint")


def test_properties_are_plain_extras_and_ours_stay_apart():
    properties = {
        "loot": Property("group", {"gold": Property("array", (Property("int", 5),))}),
        "door": Property("reference", Reference("object", "Door")),
        "age": Property("timer", 1.5),
    }
    scene = scene_of(Body(BALL, name="A", linear_damping=0.1, asleep=True), tick_rate=30)
    body = replace(scene.bodies[0], properties=properties, role="prop")
    marker = Placement("Spawn", properties={"team": Property("string", "red")})
    file, findings = opened(replace(scene, bodies=(body,), markers=(marker,)))
    assert [node["extras"] for node in file.nodes] == [
        {"age": 1.5, "door": {"kind": "object", "name": "Door"}, "loot": {"gold": [5]}},
        {"team": "red"},
    ]
    kept = {"role": "prop", "timers": ["age"], "linear_damping": 0.1, "asleep": True}
    assert named(file, "A")["extras"] == kept
    assert file.json["extensions"][BODIES]["extras"] == {"tick_rate": 30}
    assert findings == {("gltf-extras", None), ("gltf-sleep", "A")}


def test_only_strong_damping_is_a_warning_of_its_own():
    shares = {"Crate": 0.3, "Feather": 0.9}
    bodies = (Body(BALL, name=key, linear_damping=-np.log(1 - shares[key])) for key in shares)
    note, warning = export(scene_of(*bodies))[1]
    assert (note.code, note.severity) == ("gltf-extras", "note")
    assert (warning.code, warning.object) == ("gltf-drag", "Feather") and "90%" in warning.message


def test_gravity_is_a_factor_unless_it_pulls_sideways():
    moon, findings = opened(scene_of(Body(BALL, name="A"), gravity=(0, 0, -9.81 / 6)))
    assert named(moon, "A")["motion"]["gravityFactor"] == pytest.approx(1 / 6) and not findings
    wind, findings = opened(scene_of(Body(BALL, name="A"), gravity=(0, 1, -2)))
    assert "gravityFactor" not in named(wind, "A")["motion"]
    assert wind.json["extensions"][BODIES]["extras"] == {"gravity": [0, -2, -1]}
    assert findings == {("gltf-gravity", None)}


def test_keyframes_are_a_clip_for_each_clock():
    def keyed(name, end, motion="kinematic", **options):
        keys = Keyframes([0, end], [(0, 0, 0), (1, 2, 3)], [(0, 0, 0, 2), (0, 0, 0, -1)], **options)
        return Body(BALL, name=name, motion=motion, keyframes=keys)

    bodies = keyed("A", 1), keyed("B", 2), keyed("C", 1, loop=True), keyed("D", 2, loop=True)
    file, findings = opened(scene_of(*bodies, keyed("Caught", 1, "dynamic", handovers=[0.5])))
    clips = {
        clip["name"]: (
            {channel["target"]["node"] for channel in clip["channels"]},
            clip["extras"]["rigidkit"]["loop"],
        )
        for clip in file.json["animations"]
    }
    assert clips == {
        "Motion": ({0, 1}, False),
        "Motion_loop": ({2}, True),
        "Motion_2_loop": ({3}, True),
    }
    moves, turns = (file.accessor(s["output"]) for s in file.json["animations"][1]["samplers"])
    assert moves.tolist() == [[0, 0, 0], [1, 3, -2]] and turns.tolist() == [[0, 0, 0, 1]] * 2
    assert findings == {("gltf-handovers", "Caught")}


def test_a_scene_with_no_physics_declares_no_extension():
    file, _ = opened(Scene())
    assert file.json == {
        "asset": {"generator": "RigidKit", "version": "2.0"},
        "scene": 0,
        "scenes": [{}],
    }
