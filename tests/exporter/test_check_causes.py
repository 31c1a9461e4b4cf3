"""A fault in a constraint is told of the constraint, and what follows from it is not told."""

import pytest

from hand_built import empty, thing
from rigidkit.exporter.constraints import Constraint
from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.pipeline import checked
from rigidkit.exporter.settings import Layer
from rigidkit.exporter.source import GameSettings, RigidBody, Source

FIXED, LOOSE = RigidBody(False, shape="box"), RigidBody(shape="box")


def alarms(*objects):
    _, findings, verdict = checked(Source(objects), Layer(checks={"seconds": 1}))
    told = (each for each in (*findings, *verdict.findings) if each.severity != "note")
    return [(each.code, each.object, each.others) for each in told]


def gate(**settings):
    """A leaf that reaches 20 cm into its post, over nothing."""
    hinge = empty("Hinge", at=(0.4, 0, 0), constraint=Constraint("hinge", **settings))
    return hinge, thing("Leaf", (0.8, 0, 0), rigid_body=LOOSE), thing("Post", rigid_body=FIXED)


def test_ends_that_collide_are_the_constraints_fault():
    level = gate(first="Post", second="Leaf", disable_collisions=False)
    assert alarms(*level) == [("starts-inside", "Hinge", ("Leaf", "Post"))]


def test_a_constraint_that_is_left_out_explains_the_overlap_and_the_fall():
    assert alarms(*gate(second="Leaf")) == [("constraint-missing-end", "Hinge", ("Leaf",))]


def test_it_explains_no_other_overlap_with_its_fixed_end():
    crate = thing("Crate", (0, 0, 0.7), rigid_body=LOOSE)
    hinge, _, post = gate(first="Post")
    assert [code for code, *_ in alarms(crate, hinge, post)] == [
        "constraint-missing-end",
        "starts-inside",
    ]


def test_a_prop_too_large_to_simulate_is_told_its_length():
    with pytest.raises(RigidKitError, match=r"Crate: .* it is 900 m long"):
        alarms(thing("Crate", scale=(900, 900, 900), inside=["Props"]))


def test_a_floor_left_active_is_told_to_fall_and_not_to_weigh_more():
    tile = {"scale": (5, 5, 1)}
    props = (
        thing(f"Crate{k}", (k * 2 + 1, 0, 1), rigid_body=RigidBody(shape="box", mass=100 + k))
        for k in range(3)
    )
    floors = thing("A", rigid_body=FIXED, **tile), thing("B", (5, 0, 0), rigid_body=LOOSE, **tile)
    assert [alarm[:2] for alarm in alarms(*floors, *props)] == [("falls-out", "B")]


def test_a_floor_left_active_that_stays_between_its_neighbours_is_told_too():
    tile = {"scale": (5, 5, 1), "rigid_body": FIXED}
    banks = thing("A", (-5, 0, 0), **tile), thing("C", (5, 0, 0), **tile)
    tight = thing("B", scale=(5.004, 5, 1), rigid_body=LOOSE)
    bridge = thing("B", (0, 0, 1), scale=(7, 5, 1), rigid_body=LOOSE)
    unmoved = Layer(checks={"seconds": 0})  # as if friction had held it through the trial
    for middle, expected in ((tight, [("wedged", "B", ("A", "C"))]), (bridge, [])):
        found = checked(Source((*banks, middle)), unmoved)[2].findings
        assert [(each.code, each.object, each.others) for each in found] == expected


def test_props_sunk_across_a_seam_do_not_blame_the_floor():
    floors = [thing(f"Floor{x}", (x, 0, 0), scale=(6, 6, 1), rigid_body=FIXED) for x in (0, 6)]
    props = [thing(f"Prop{x}", (x, 0, 0.8), rigid_body=LOOSE) for x in (-1, 1, 3)]
    assert sorted(alarm[1] for alarm in alarms(*floors, *props)) == ["Prop-1", "Prop1", "Prop3"]


def test_a_box_under_a_table_does_not_thicken_it():
    top = thing("Top", (0, 0, 0.97), scale=(2, 2, 0.06), rigid_body=FIXED)
    box = thing("Box", (0, 0, 0.3), scale=(1, 1, 0.6), rigid_body=FIXED)
    game = GameSettings(velocity=(0, 0, -20))
    nut = thing("Nut", (0, 0, 2), scale=(0.05,) * 3, rigid_body=LOOSE, game=game)
    assert alarms(box, nut, top) == [("would-tunnel", "Nut", ("Top",))]
