"""The Godot writer's text. tests/conformance/test_godot.py runs it in Godot."""

import itertools
import random
import re

import numpy as np
import pytest

from gltf_exports import BarePainter, scene_of
from godot_exports import export
from rigidkit import engine as rk
from rigidkit.engine import Body, Box, Freedom, Material, Motor
from rigidkit.exporter.targets.glb import Glb
from rigidkit.exporter.targets.godot import GODOT
from rigidkit.exporter.targets.godot.feet import feet_of
from rigidkit.exporter.targets.godot.layers import layers_of
from rigidkit.exporter.targets.godot.naming import node_names
from rigidkit.exporter.targets.telling import other_changes

CUBE = Box((1, 1, 1))
TETRAHEDRON = [(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)]


def sections(scene):
    """Each node's and resource's properties, as text, by its name or id; and the findings."""
    files, findings = export(scene)
    found = {}
    for block in files[".tscn"].decode().split("\n\n")[1:]:
        head, *lines = block.splitlines()
        attributes = dict(re.findall(r'(\w+)="([^"]*)"', head))
        fields = dict(line.split(" = ", 1) for line in lines)
        found[attributes.get("name") or attributes["id"]] = attributes | fields
    return found, findings


def codes(findings):
    return [finding.code for finding in findings]


def floor(name="Floor", x=0, **material):
    place = {"position": (x, 0, -0.5), "material": Material(**material)}
    return Body(Box((8, 8, 1)), name=name, motion="static", **place)


def crate(name="Crate", x=0, **material):
    return Body(CUBE, name=name, position=(x, 0, 0.5), material=Material(**material))


def in_godot(found, *names):
    """The friction and the bounce of two bodies, by the rules in Godot's source."""
    own = [found[found[name]["physics_material_override"].split('"')[1]] for name in names]
    frictions = [float(m["friction"]) * (-1 if "rough" in m else 1) for m in own]
    bounces = [float(m.get("bounce", 0)) * (-1 if "absorbent" in m else 1) for m in own]
    return abs(min(frictions)), min(max(sum(bounces), 0), 1)


def test_a_plain_scene_has_no_findings_and_the_same_bytes_each_time():
    files, findings = export(scene_of(floor(), crate()), "my level")
    assert findings == []
    assert files == export(scene_of(floor(), crate()), "my level")[0]
    assert b'path="./my level.godot.glb"' in files[".tscn"]


def test_shapes_are_in_godots_terms():
    shapes = Box((1, 2, 3)), rk.Capsule(0.25, 1), rk.TriangleMesh(TETRAHEDRON[:3], [(0, 1, 2)])
    found, _ = sections(scene_of(Body(list(map(rk.Collider, shapes)), name="A", motion="static")))
    assert found["BoxShape3D_1"]["size"] == "Vector3(1, 3, 2)"
    assert found["CapsuleShape3D_1"]["height"] == "1.5"
    clockwise = "PackedVector3Array(0, 0, -2, 1, 0, 0, 0, 0, 0)"
    assert found["ConcavePolygonShape3D_1"]["data"] == clockwise


def test_only_a_dynamic_body_loses_its_triangle_mesh():
    hull = rk.Hull(TETRAHEDRON)
    mesh = rk.TriangleMesh(hull.points, hull.triangles)
    scene = scene_of(Body(mesh, name="Hill", motion="static"), Body(mesh, name="Rock"))
    found, findings = sections(scene)
    assert "ConcavePolygonShape3D_1" in found
    assert [(finding.code, finding.object) for finding in findings] == [("godot-mesh", "Rock")]


@pytest.mark.parametrize("seed", range(8))
def test_every_prop_meets_its_own_ground_as_in_our_engine(seed):
    """Whether many props share a ground, or like props stand on many."""
    draw = random.Random(seed)
    values = [(draw.uniform(0, 1.5), draw.uniform(0, 1)) for _ in range(5)]
    common = draw.uniform(0, 1.5), draw.uniform(0, 1)
    bodies = []
    for index, own in enumerate(values):
        for make, (friction, bounce) in zip(
            (floor, crate), (own, common)[:: (-1) ** seed], strict=True
        ):
            bodies.append(
                make(f"{make.__name__}{index}", 10 * index, friction=friction, restitution=bounce)
            )
    found, _ = sections(scene_of(*bodies))
    for index, (friction, bounce) in enumerate(values):
        wanted = friction * common[0], bounce * common[1]
        assert in_godot(found, f"floor{index}", f"crate{index}") == pytest.approx(wanted, abs=1e-5)


def test_a_lone_rubber_ball_keeps_its_whole_bounce_for_a_plain_floor():
    found, _ = sections(scene_of(crate(restitution=0.8, restitution_combine="maximum")))
    assert found["PhysicsMaterial_1"]["bounce"] == "0.8"


def test_a_pair_that_no_values_fit_is_named():
    scene = scene_of(floor(friction=1), crate("A", -2, friction=0.4), crate("B", 2, friction=0.5))
    (finding,) = sections(scene)[1]
    assert (finding.code, finding.object) == ("godot-surfaces-differ", "A")
    assert 'against "B" is 0.4 in Godot, not 0.2' in finding.message


@pytest.mark.parametrize("seed", range(30))
def test_the_same_pairs_meet_under_godots_rule(seed):
    draw = random.Random(seed)
    filters = [[draw.getrandbits(3) << 29 for _ in "gm"] for _ in range(draw.randint(1, 7))]
    bodies = [Body(CUBE, group=group, mask=mask) for group, mask in filters]
    theirs = layers_of(bodies, [])
    for (a, (_, mask)), (b, (layer, _)) in itertools.product(
        zip(bodies, theirs, strict=True), repeat=2
    ):
        assert bool(mask & layer) == bool(a.group & b.mask and b.group & a.mask)


def test_layers_keep_their_numbers_where_they_can():
    findings = []
    bodies = [Body(CUBE, group=1, mask=7), Body(CUBE, group=4, mask=6), Body(CUBE, group=2, mask=7)]
    assert (layers_of(bodies, findings), findings) == ([(1, 3), (4, 6), (2, 7)], [])
    layers_of([Body(CUBE, group=1, mask=1), Body(CUBE, group=1, mask=0)], findings)
    assert codes(findings) == ["godot-layers-renumbered"]


def test_too_many_filters_are_a_warning():
    findings = []
    layers_of([Body(CUBE, group=index, mask=index * 37 % 256) for index in range(256)], findings)
    assert codes(findings) == ["godot-layers-exceeded"]


def test_names_lose_only_what_the_importer_would_act_on():
    names = ["Crate.001", "Crate_001", "front_wheel.2", "a-col_b", "Joints", "🧱 é", "", "$noimp"]
    expected = ["Crate_001_2", "Crate_001", "frontWheel_2", "a-col_b", "Joints_", "🧱 é", "Node"]
    assert node_names(names) == [*expected, "Noimp"]


@pytest.mark.parametrize(
    ("ends", "clockwise"), [(("Crate", "Floor"), "2.0"), (("Floor", "Crate"), "-2.0")]
)
def test_blenders_motor_moves_into_its_hinge(ends, clockwise):
    turning = Freedom(), Freedom(motor=Motor(2, 60)), Freedom()
    hinge = rk.Hinge("Crate", "Floor", name="Axle", axis=(0, -3, 0))
    joints = rk.Generic(*ends, name="Drive", angular=turning), hinge
    found, findings = sections(scene_of(floor(), crate(), joints=joints))
    assert "Drive" not in found and findings == []
    assert found["Axle"]["motor/target_velocity"] == clockwise
    assert found["Axle"]["motor/max_impulse"] == "1.0"


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"limit": (0, 7)}, "godot-limit-too-wide"),
        ({"motor": Motor(1, 1), "spring": rk.Spring(1)}, "godot-motor-and-spring"),
        ({"base_position": (1, 1, 1)}, "godot-joint-frames"),
    ],
)
def test_what_a_joint_loses_is_told(options, code):
    scene = scene_of(crate(), joints=[rk.Hinge("Crate", name="Axle", **options)])
    assert (code, "Axle") in [(finding.code, finding.object) for finding in sections(scene)[1]]


def test_shape_keys_follow_a_bodys_mesh_to_its_own_node():
    class Morphing(BarePainter):
        def glb(self):
            glb = Glb(super().glb())
            glb.nodes[0]["mesh"] = glb.add_mesh("Crate", TETRAHEDRON, [(0, 1, 2)])
            channel = {"sampler": 0, "target": {"node": 0, "path": "weights"}}
            glb.add("animations", {"name": "Dent", "channels": [channel], "samplers": []})
            return glb.encode()

    scene = scene_of(crate())
    glb = Glb(export(scene, painter=Morphing(scene))[0][".godot.glb"])
    assert glb.nodes[0]["children"] == [1] and "mesh" not in glb.nodes[0]
    assert glb.nodes[1] == {"name": "Crate_mesh", "mesh": 0}
    assert glb.document["animations"][0]["channels"][0]["target"]["node"] == 1


@pytest.mark.parametrize("stem", [".hidden", 'a "b"', "a\\b", "a\udcffb"])
def test_a_file_name_that_godot_cannot_import_is_a_warning(stem):
    assert codes(export(scene_of(crate()), stem)[1]) == ["godot-file-name"]


@pytest.mark.parametrize("seed", range(20))
def test_a_prism_of_any_size_gets_a_foot_inside_each_end(seed):
    draw = np.random.default_rng(seed)
    sides, size = (
        int(draw.integers(5, 17)),
        10 ** draw.uniform(-0.5, 0.5, 3) * 10 ** draw.uniform(-2, 1),
    )
    angles = np.arange(sides) * 2 * np.pi / sides
    prism = rk.Hull([(np.cos(a), np.sin(a), z) * size for a in angles for z in (-1, 1)])
    feet = [foot.shape.points / size for foot in feet_of([rk.Collider(prism)])]
    assert sorted(round(float(foot[:, 2].mean())) for foot in feet) == [-1, 1]
    for foot in feet:
        assert np.hypot(foot[:, 0], foot[:, 1]).max() < 1 + 1e-5 > np.abs(foot[:, 2]).max()
    assert feet_of([rk.Collider(rk.Hull(TETRAHEDRON))]) == []


@pytest.mark.parametrize(
    ("joint", "code"),
    [
        (rk.Hinge("Crate", spring=rk.Spring(1)), "godot-springs"),
        (rk.Hinge("Crate", motor=Motor(1, 1, target=0.5)), "godot-servos"),
        (rk.Prismatic("Crate", motor=Motor(1, 1)), "godot-motors"),
    ],
)
def test_what_works_only_on_jolt_is_a_warning(joint, code):
    findings = other_changes(scene_of(crate(), joints=[joint]), GODOT)
    assert [finding.severity for finding in findings if finding.code == code] == ["warning"]
