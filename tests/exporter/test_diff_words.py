"""What a comparison says of edits that artists make, and that it is silent on noise."""

import math
from dataclasses import replace

import numpy as np
import pytest
from format_examples import TETRAHEDRON, version_1

from rigidkit.engine import (
    Body,
    Box,
    Collider,
    Cone,
    Cylinder,
    Governor,
    Hinge,
    Hull,
    Keyframes,
    Material,
    Motor,
    Sphere,
    TriangleMesh,
)
from rigidkit.exporter.diff.comparing import compare
from rigidkit.exporter.properties import Property, Reference
from rigidkit.exporter.scene import Placement, Scene, SceneBody, SceneFracture
from rigidkit.exporter.visual import Visual, VisualMaterial, VisualPart

CUBE = Box((1, 1, 1))
QUARTER = (0, 0, math.sqrt(0.5), math.sqrt(0.5))
UPSIDE_DOWN = (1, 0, 0, 0)


def body(shape=CUBE, name="Crate", **settings):
    return SceneBody(Body(shape, name=name, **settings))


def level(*bodies, **rest):
    return Scene(bodies=bodies, **rest)


def said(old, new, **options):
    return [f"{each.name}: {each.text(**options)}" for each in compare(old, new)]


def keys(count):
    return Keyframes(range(count), [(0, 0, 0)] * count, [(0, 0, 0, 1)] * count)


def painted(material):
    points = np.array(TETRAHEDRON, np.float32)
    parts = (VisualPart(VisualMaterial(material), 0, 1),)
    return Visual(points, np.array([[0, 1, 2]], np.int32), parts=parts)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            body(mass=10),
            body(Hull(TETRAHEDRON), mass=12, position=(0.018, 0, 0.024)),
            "box → hull; mass 10 → 12 kg; moved 3 cm",
        ),
        (body(), body(rotation=QUARTER), "turned 90 deg"),
        (body(), body(position=(0, 0.0002, 0)), "moved 0.2 mm"),
        (body(mass=1), body(mass=1.0001), "mass 1 → 1.0001 kg"),
        (body(Sphere(1)), body(Sphere(2)), "sphere radius 1 → 2 m"),
        (body(), body([Collider(CUBE)] * 5), "box → 5 boxes"),
        (body(), body(material=Material(0.9)), "friction 0.5 → 0.9"),
        (body(group=1), body(group=0b101), "layers 1 → (1, 3)"),
        (
            body(Cone(1, 1)),
            body([Collider(Cone(1, 1), rotation=UPSIDE_DOWN)]),
            "cone turned 180 deg",
        ),
        (
            body([Collider(Sphere(1))] * 6),
            body([Collider(Sphere(2))] * 5 + [Collider(Sphere(1))]),
            "5 of 6 colliders changed",
        ),
        (
            body(TriangleMesh(TETRAHEDRON, [[0, 1, 2]]), motion="static"),
            body(TriangleMesh(TETRAHEDRON, [[0, 1, 2], [0, 1, 3]]), motion="static"),
            "collider triangles 1 → 2",
        ),
        (
            body(motion="kinematic", keyframes=keys(2)),
            body(motion="kinematic", keyframes=keys(3)),
            "keyframes 2 → 3",
        ),
        (
            replace(body(), visual=painted("Oak")),
            replace(body(), visual=painted("Iron")),
            "mesh material Oak → Iron",
        ),
        (
            replace(body(), properties={"a": Property("int", 1), "b": Property("bool", True)}),
            replace(body(), properties={"a": Property("float", 1.0), "c": Property("int", 7)}),
            "property a 1 → 1.0 (int → float); property b true → none; property c none → 7",
        ),
        (
            replace(body(), fracture=SceneFracture((body(name="Crate/1", mass=1),), 5)),
            replace(body(), fracture=SceneFracture((body(name="Crate/1", mass=2),), 5)),
            "fracture pieces changed (1 of 1 piece)",
        ),
    ],
)
def test_an_edit_in_words(old, new, words):
    assert said(level(old), level(new)) == [f"Crate: {words}"]


def test_a_joint_is_told_in_degrees():
    old = Hinge("Crate", name="Pin", limit=(0, math.pi / 2))
    new = replace(old, limit=(0, math.pi), motor=Motor(math.pi, 40))
    assert said(level(body(), joints=(old,)), level(body(), joints=(new,))) == [
        "Pin: limit (0, 90) → (0, 180) deg; motor none → (speed 180 deg/s, max force 40 N m)"
    ]


def test_what_follows_from_a_change_is_told_only_on_request():
    old, new = (level(body(mass=mass, inertia=np.eye(3) * mass / 6)) for mass in (6, 12))
    assert said(old, new) == ["Crate: mass 6 → 12 kg"]
    assert said(old, new, with_derived=True) == ["Crate: mass 6 → 12 kg; inertia changed"]


@pytest.mark.parametrize("thing", [body(), Placement("Crate")])
def test_normals_are_told_unless_they_follow_from_moved_vertices(thing):
    def scene(scale, normal):
        mesh, normals = painted("Oak"), np.tile(np.float32(normal), (4, 1))
        mesh = replace(mesh, positions=scale * mesh.positions, normals=normals)
        own = replace(thing, visual=mesh)
        return level(own) if isinstance(own, SceneBody) else Scene(scenery=(own,))

    old = scene(1, (0, 0, 1))
    assert said(old, scene(1, (1, 0, 0))) == ["Crate: mesh normals changed"]
    (moved,) = said(old, scene(2, (1, 0, 0)))
    assert "vertices moved" in moved and "normals" not in moved


def test_a_new_paint_does_not_hide_a_moved_center_of_mass():
    old = replace(body(center_of_mass=(0, 0, 0)), visual=painted("Oak"))
    new = replace(body(center_of_mass=(0, 0, 0.5)), visual=painted("Iron"))
    assert "center of mass moved 50 cm" in said(level(old), level(new))[0]


def test_scenery_can_become_a_body():
    old = Scene(scenery=(Placement("Crate", (1, 0, 0)),))
    assert said(old, level(body(mass=3))) == ["Crate: scenery → dynamic box, 3 kg; moved 1 m"]


def test_order_is_no_change():
    scene = version_1()
    parts = {name: part[::-1] for name, part in vars(scene).items() if isinstance(part, tuple)}
    assert compare(scene, replace(scene, **parts)) == []


@pytest.mark.parametrize("seed", range(5))
def test_rounding_is_no_change_but_a_millimetre_is(seed):
    random = np.random.default_rng(seed)
    points, place = random.normal(size=(12, 3)), random.uniform(-500, 500, 3)
    turn, mass = random.normal(size=4), random.uniform(1, 1e4)
    old = body(Hull(points), position=place, rotation=turn, mass=mass)
    rounded = {"rotation": -turn.astype(np.float32), "mass": np.float32(mass)}
    hull = Hull(random.permutation(points) * (1 + 2e-7))
    assert compare(level(old), level(body(hull, position=np.float32(place), **rounded))) == []
    moved = body(hull, position=place + np.array([0, 0, 0.001]), **rounded)
    assert said(level(old), level(moved)) == ["Crate: moved 1 mm"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (Collider(Box((1, 2, 3))), Collider(Box((2, 1, 3)), rotation=QUARTER)),
        (Collider(Cylinder(1, 2)), Collider(Cylinder(1, 2), rotation=UPSIDE_DOWN)),
        (Collider(Sphere(1)), Collider(Sphere(1), rotation=QUARTER)),
    ],
)
def test_the_same_solid_stated_another_way_is_no_change(old, new):
    assert compare(level(body([old])), level(body([new]))) == []


def test_a_rename_is_told_once_and_not_by_all_that_refer_to_it():
    def named(name):
        whole = replace(body(name=name), fracture=SceneFracture((body(name=f"{name}/1"),), 5))
        aim = {"aim": Property("reference", Reference("object", name))}
        return level(
            whole,
            markers=(Placement("Spawn", properties=aim, carrier=name),),
            joints=(Hinge(name), Hinge(name, name="Pin")),
            controllers=(Governor(name),),
        )

    assert said(named("Crate"), named("Box")) == ["Box: renamed from Crate"]


def test_copies_are_recognised_by_their_places():
    old = level(*(body(name=f"Cube.{x}", position=(x, 0, 0)) for x in range(3)))
    new = level(
        *(body(name=name, position=(x, 0, 0)) for name, x in zip("ABC", (2, 0, 9), strict=True))
    )
    assert said(old, new) == [
        "A: renamed from Cube.2",
        "B: renamed from Cube.0",
        "C: added (dynamic box, 1 kg)",
        "Cube.1: removed (dynamic box, 1 kg)",
    ]


def test_a_thing_like_no_other_is_recognised_anywhere():
    new = body(name="Box", position=(0, 3, 4))
    assert said(level(body()), level(new)) == ["Box: renamed from Crate; moved 5 m"]
