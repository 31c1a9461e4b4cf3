"""Bodies that start inside one another or buried, who is blamed, and the moves that free them."""

from dataclasses import replace

import numpy as np
import pytest
from placed_bodies import fixed, loose, mesh, slab, subject_of
from rest_levels import blamed, box, floor, level
from scipy.optimize import linprog
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import surfaces
from hand_built import flat_mesh, outline, thing, to_world
from rigidkit.engine import Capsule, Character, Cone, Hinge, Sphere, Water, WorldSettings
from rigidkit.exporter.checks.overlaps import overlaps
from rigidkit.exporter.fixes import Refit
from rigidkit.exporter.ragdoll.bones import Bone
from rigidkit.exporter.source import RigidBody

KINDS = ["box", "hull", "mesh", "sheet"]


def ground(kind="box", thickness=1.0):
    return slab(kind, "Floor", (0, 0, 0), (40, 40, thickness))


def found_in(*bodies, **fields):
    return {each.object: each for each in overlaps(subject_of(*bodies, **fields))}


def codes(found):
    return {name: each.code for name, each in found.items()}


def test_contacts_give_depth_normal_and_point():
    ball = loose("Ball", (5, 0, 0.4), Sphere(0.5))
    contacts = subject_of(
        ground(), ball, loose("Near", (0, 0, 0.51)), loose("Far", (3, 3, 0.7))
    ).contacts
    assert [(each.body, each.other) for each in contacts] == [("Ball", "Floor"), ("Near", "Floor")]
    assert [each.depth for each in contacts] == pytest.approx([0.1, -0.01])
    assert contacts[0].normal == pytest.approx((0, 0, 1))
    assert contacts[0].point == pytest.approx((5, 0, -0.05))


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_in_or_under_a_floor_is_moved_on_to_it(kind):
    heights = {"Dented": 0.498, "Sunk": 0.3, "Half": 0.001, "Deep": -0.9, "Below": -4, "Above": 2}
    crates = [loose(name, (3 * i, 1, z)) for i, (name, z) in enumerate(heights.items())]
    found = found_in(ground(kind, 2.0), *crates)
    assert codes(found) == {
        "Sunk": "starts-inside",
        "Half": "starts-inside",
        "Deep": "buried",
        "Below": "buried",
    }
    for name, each in found.items():
        assert each.fix.offset == pytest.approx((0, 0, 0.5 - heights[name]), abs=1e-4)
        assert each.others == ("Floor",)
        assert each.severity == ("error" if each.code == "buried" else "warning")
    assert '20 cm inside "Floor"' in found["Sunk"].message


def test_overlaps_that_are_meant_raise_nothing():
    assert not found_in(
        ground(),
        fixed("Rock", (0, 0, 0), (2, 2, 2)),
        loose("Lift", (0, 0, 0), motion="kinematic"),
        loose("Sensor", (0, 0, 0), trigger=True),
        loose("Crate", (4, 0, 0.5)),
        fixed("Zone", (4, 0, 0), (3, 3, 3), trigger=True),
        loose("Ghost", (4, 0, 0.5), group=2, mask=3 ^ 1),
        loose("Link", (8, 0, 3)),
        loose("Link.001", (8.5, 0, 3)),
        loose("Paddle", (12, 0, 0.2), lock_position=(True, True, True)),
        joints=(Hinge("Link", "Link.001"),),
    )


def test_a_graze_along_the_side_of_a_mesh_is_as_shallow_as_it_is():
    ledge = slab("mesh", "Ledge", (0, 0, 0.6), (4, 4, 0.6))
    assert not found_in(ground(), ledge, loose("Crate", (2.498, 0.3, 0.5)))


@pytest.mark.parametrize("size", [0.016, 1, 30])
def test_toys_and_giants_are_judged_by_their_size(size):
    sides = (size,) * 3
    found = found_in(
        fixed("Floor", (0, 0, -size), (20 * size, 20 * size, 2 * size)),
        loose("Set", (0, 0, 0.49 * size), sides),
        loose("Sunk", (3 * size, 0, 0.1 * size), sides),
    )
    assert list(found) == ["Sunk"]


def test_one_body_in_many_is_told_once():
    row = [loose(f"Crate {i}", (1.1 * i, 0, 0.5)) for i in range(4)]
    plank = loose("Plank", (1.6, 0, 0.8), (4, 0.2, 0.2))
    wall = fixed("Wall", (1.6, 0.4, 1), (6, 0.2, 2))
    for intruder in (plank, wall):
        (each,) = found_in(ground(), intruder, *row).values()
        assert (each.object, set(each.others)) == (intruder.name, {body.name for body in row})


def test_a_raised_floor_is_blamed_and_not_all_that_stands_on_it():
    found = found_in(ground(), *(loose(f"Crate {i}", (2 * i, 0, 0.3)) for i in range(5)))
    assert [(name, len(each.others), each.fix) for name, each in found.items()] == [
        ("Floor", 5, None)
    ]


def test_a_machine_that_is_sunk_is_one_fault_and_not_the_floors():
    wheels = [loose(f"Wheel {x}", (x, 0, 0.3), Sphere(0.5)) for x in (-3, -1, 1, 3)]
    joints = tuple(Hinge(wheel.name, "Cart") for wheel in wheels)
    (name,) = found_in(ground(), loose("Cart", (0, 0, 1), (7, 1, 1)), *wheels, joints=joints)
    assert name.startswith("Wheel")


def test_the_limbs_of_one_ragdoll_may_press_on_each_other():
    limbs = loose("Arm", (0, 0, 1)), loose("Leg", (0.5, 0, 1)), loose("Hips", (0, 0, 3))
    plain = subject_of(*limbs, joints=(Hinge("Arm", "Hips"), Hinge("Leg", "Hips")))
    boned = tuple(replace(entry, bone=Bone("Rig", entry.name)) for entry in plain.scene.bodies)
    assert len(list(overlaps(plain))) == 1
    assert not list(overlaps(replace(plain, scene=replace(plain.scene, bodies=boned))))


def test_a_row_that_is_packed_too_tight_is_one_fault_with_no_fix():
    (each,) = found_in(ground(), *(loose(f"C{i}", (0.8 * i, 0, 0.5)) for i in range(6))).values()
    assert (len(each.others), each.fix) == (5, None)


def test_of_two_the_one_that_rests_on_nothing_is_blamed():
    found = found_in(ground(), loose("A", (0, 0, 1.2)), loose("B", (0.1, 0, 0.5)))
    assert found.keys() == {"A"}
    assert found["A"].fix.offset == pytest.approx((0, 0, 0.3))


def test_a_duplicate_is_called_one():
    found = found_in(ground(), loose("Crate.001", (0, 0, 0.5)), loose("Crate", (0, 0, 0.5)))
    assert codes(found) == {"Crate.001": "starts-inside"}
    assert "duplicate" in found["Crate.001"].remedy
    assert found["Crate.001"].fix is None


def test_a_move_is_offered_only_where_it_is_safe():
    found = found_in(
        ground(),
        *(fixed(f"Wall {x}", (x, 0, 3), (1, 6, 6)) for x in (-0.9, 0.9, 10)),
        loose("Wedged", (0, 0, 0.5)),
        loose("Leaning", (9.2, 0, 0.499)),
        loose("Laden", (5, 5, 0.3)),
        loose("Load", (5, 5, 1.3)),
        loose("Door", (5, -5, 0.3)),
        loose("Resting", (-5, -5, 0.5)),
        joints=(Hinge("Door"),),
    )
    assert [name for name, each in found.items() if not each.fix] == ["Wedged", "Laden", "Door"]
    assert found["Leaning"].fix.offset == pytest.approx((-0.2, 0, 0.001), abs=1e-5)


def test_two_moves_never_end_in_one_place():
    crates = loose("A", (0, 0, -3)), loose("B", (0.3, 0, -6)), loose("C", (5, 0, 0.5))
    assert [each.fix is None for each in found_in(ground(), *crates).values()] == [False, True]


def test_a_parent_of_bodies_is_not_moved():
    child = replace(box("Lid", at=(5, 0, 0.5)), parent="Chest")
    (each,) = overlaps(level(floor(), box("Chest", at=(0, 0, 0.3)), child))
    assert (each.object, each.fix) == ("Chest", None)


def test_jointed_ends_that_collide_are_told_the_setting():
    bodies = loose("Axle", (0, 0, 3), (3, 0.2, 0.2)), loose("Wheel", (0, 0, 3), (0.2, 1, 1))
    (each,) = found_in(*bodies, joints=(Hinge("Wheel", "Axle", collide=True),)).values()
    assert each.code == "starts-inside"
    assert "Disable Collisions" in each.remedy


def test_a_character_in_a_wall_is_moved_out():
    hero = loose("Hero", (0.6, 0, 0.9), Capsule(0.3, 1.2), motion="kinematic")
    wall = fixed("Wall", (0, 0, 2), (1, 8, 4))
    found = found_in(ground(), wall, hero, controllers=(Character("Hero"),))
    assert found["Hero"].fix.offset == pytest.approx((0.2, 0, 0), abs=1e-5)


def test_a_closed_mesh_buries_unless_it_is_a_room():
    block = surfaces.box(3, 3, 3)
    found = found_in(
        ground(),
        fixed("Rock", (0, 0, 1), mesh(block)),
        loose("Lost", (0, 0, 0.5)),
        fixed("Inward", (5, 0, 1), mesh(surfaces.flipped(block))),
        loose("Indoors", (5, 0, 1)),
        fixed("Outward", (10, 0, 2), mesh(block)),
        loose("On its floor", (10, 0, 1)),
        fixed("Drum", (15, 0, 2), mesh(block)),
        loose("Ball", (15, 0, 2), Sphere(0.2)),
    )
    assert codes(found) == {"Lost": "buried"}
    assert found["Lost"].fix.offset == pytest.approx((0, 0, 2.5), abs=1e-5)


def test_not_all_that_has_something_overhead_is_under_the_floor():
    assert not found_in(
        ground(),
        slab("sheet", "Cellar", (0, 0, -4), (4, 4, 1)),
        loose("Keg", (0, 0, -3)),
        loose("Lamp", (5, 0, -2)),
        loose("Moth", (5, 0, -3)),
        loose("Balloon", (8, 0, -2), gravity_scale=-1),
        loose("Boat", (12, 0, -3)),
        fixed("River", (12, 0, -5), (4, 4, 2), trigger=True),
        fixed("Spire", (30, 0, 4), Cone(2, 4)),
        loose("Lone", (30, 0, 0)),
        joints=(Hinge("Lamp"),),
        surroundings=(Water("River"),),
    )
    assert not found_in(
        ground(), loose("Probe", (0, 0, -3)), settings=WorldSettings(gravity=(0, 0, 0))
    )


def test_a_hull_that_fills_a_bowl_is_blamed_and_not_the_fruit():
    cup = surfaces.cup(0.3, 0.3)
    bowl = thing("Bowl", mesh=flat_mesh(cup.points, cup.triangles), rigid_body=RigidBody())
    middle = cup.points[:, 2].mean()
    fruit = [box(f"Apple {x}", 0.08, 0.2, (x, 0, middle)) for x in (-0.1, 0.1)]
    (each,) = overlaps(level(bowl, *fruit))
    assert (each.object, len(each.others), each.fix) == ("Bowl", 2, Refit())
    sunk = box("Shelf", (2, 2, 0.2), at=(0, 0, cup.points[:, 2].min()), active=False)
    assert len(list(overlaps(level(bowl, sunk, *fruit)))) == 1
    square = surfaces.grid(9)
    road = thing(
        "Road",
        (1, 0.5, middle),
        mesh=flat_mesh(square.points, square.triangles),
        rigid_body=RigidBody(active=False, shape="mesh"),
    )
    (cut,) = overlaps(level(bowl, road))
    assert "fills room" not in cut.message
    in_its_side = box("Apple", 0.08, 0.2, (0.27, 0, middle))
    assert blamed(overlaps(level(bowl, in_its_side))) == [("buried", "Apple")]


def shared_room(one, other):
    """The radius of the largest ball in both boxes, by linear programming."""
    planes = np.vstack(
        [ConvexHull(to_world(body, outline(body.shape))).equations for body in (one, other)]
    )
    matrix = np.column_stack([planes[:, :3], np.ones(len(planes))])
    return -linprog([0, 0, 0, -1], matrix, -planes[:, 3], bounds=(None, None)).fun


def test_random_boxes_are_found_and_freed_as_linear_programming_has_it():
    random, pairs = np.random.default_rng(7), []
    for number in range(24):
        at, turns = np.array([8.0 * number, 0, 0]), Rotation.random(2, random).as_quat()
        sides, away = random.uniform(0.5, 1.5, (2, 3)), random.uniform(-0.9, 0.9, 3)
        rock = fixed(f"Rock {number}", at, tuple(sides[0]), rotation=turns[0])
        pairs.append(
            (rock, loose(f"Crate {number}", at + away, tuple(sides[1]), rotation=turns[1]))
        )
    found = found_in(*(body for pair in pairs for body in pair))
    assert 12 < len(found) < 24
    for rock, crate in pairs:
        room = shared_room(rock, crate)
        if crate.name not in found:
            assert room < 0.03
            continue
        moved = replace(crate, position=np.add(crate.position, found[crate.name].fix.offset))
        assert room > 0
        assert shared_room(rock, moved) < 1e-4
