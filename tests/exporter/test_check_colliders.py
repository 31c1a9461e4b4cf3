"""Colliders that are far from their meshes, and those that are only simpler."""

from rest_levels import blamed, box, floor, level

import surfaces
from hand_built import box_mesh, empty, flat_mesh, instance, thing
from rigidkit.exporter.checks.colliders import stray_colliders
from rigidkit.exporter.checks.overlaps import overlaps
from rigidkit.exporter.fixes import Refit
from rigidkit.exporter.source import GameSettings, RigidBody

STATIC_HULL = RigidBody(active=False)


def blocks(*parts):
    whole = surfaces.joined(*(surfaces.placed(surfaces.box(*s), offset=at) for s, at in parts))
    return flat_mesh(whole.points, whole.triangles)


def helped(name, sides, at=(0, 0, 0), inside="Terrain", **fields):
    """A mesh at the origin, and a box that was made for it by hand."""
    helper = thing(f"UBX_{name}", at, mesh=box_mesh(sides))
    return thing(name, inside=[inside], **fields), helper


GATE = blocks(
    ((1, 0.5, 3), (-1.5, 0, 1.5)), ((1, 0.5, 3), (1.5, 0, 1.5)), ((4, 0.5, 1), (0, 0, 3.5))
)
TREE = blocks(((0.4, 0.4, 3), (0, 0, 1.5)), ((3, 3, 2), (0, 0, 4)))


def found_in(*objects):
    return {each.object: each for each in stray_colliders(level(*objects))}


def test_colliders_that_are_astray_too_large_or_too_small():
    found = found_in(
        *helped("Left behind", (1, 1, 1), (3, 0, 4)),
        *helped("Raised", (20, 20, 0.2), (0, 0, 0.3), mesh=box_mesh((20, 20, 0.2))),
        *helped("Large", (2, 2, 2), inside="Props"),
        *helped("Small", (0.3, 0.3, 0.3)),
        thing("Plank", mesh=box_mesh((2, 0.2, 0.1)), rigid_body=RigidBody(shape="sphere")),
        thing("Gate", mesh=GATE, rigid_body=STATIC_HULL),
        thing(
            "Fence",
            mesh=box_mesh((5, 1, 1), (2, 0, 0)),
            collision_mesh=box_mesh(),
            rigid_body=STATIC_HULL,
        ),
    )
    for name, words in {
        "Left behind": "lies 5 m away",
        "Raised": "lies 30 cm away",
        "Large": "reaches 50 cm beyond",
        "Small": "leaves 60.6 cm",  # from corner to corner: 0.35 √3
        "Plank": "beyond its mesh",
        "Gate": "fills an opening",
        "Fence": "leaves 4 m",
    }.items():
        assert words in found[name].message
    assert {name for name, each in found.items() if each.fix == Refit()} == {"Plank", "Gate"}
    assert "Source to Final" in found["Fence"].remedy


def test_colliders_that_are_only_simpler_raise_nothing():
    table = surfaces.table()
    assert not found_in(
        *helped("Tree", (0.4, 0.4, 3), (0, 0, 1.5), mesh=TREE),
        *helped("Tile", (2, 2, 1), (0, 0, -0.49), mesh=box_mesh((2, 2, 0.02))),
        *helped("Nearly", (1.05, 1.05, 1), (0.03, 0, 0), inside="Props"),
        *helped("Sealed gate", (4, 0.5, 4), (0, 0, 2), mesh=GATE),
        *helped("Zone", (5, 5, 5), inside="Triggers"),
        thing("Bush", mesh=TREE, rigid_body=RigidBody(active=False, shape="cylinder")),
        thing("Table", mesh=flat_mesh(table.points, table.triangles), rigid_body=RigidBody()),
        box("Cart"),
        thing("Flag", (0, 0, 3), parent="Cart"),
    )


def test_the_words_of_a_reason_still_tell_how_a_collider_came_about():
    """The check knows these cases only by what the factory writes in `reason`."""
    plank = {"mesh": box_mesh((2, 0.2, 0.1)), "rigid_body": RigidBody(shape="sphere")}
    found = found_in(
        thing("Chosen", **plank),
        thing("Mixed", **plank),
        thing("Knob", parent="Mixed", mesh=box_mesh((0.1, 0.1, 0.1))),
        thing("UBX_Knob", mesh=box_mesh((0.1, 0.1, 0.1))),
        thing("Unbound", rigid_body=RigidBody(), game=GameSettings(bounds=False, radius=3)),
    )
    assert {name: (each.remedy.split()[0], each.fix) for name, each in found.items()} == {
        "Chosen": ("Choose", Refit()),
        "Mixed": ("Move", None),
        "Unbound": ("Tick", None),
    }
    shot = thing("Shot", mesh=box_mesh((0.1, 0.1, 0.1)), game=GameSettings(role="projectile"))
    subject = level(shot, stretch_fast=True)
    assert subject.scene.bodies[0].error.worst > 0.1
    assert not list(stray_colliders(subject))


def test_instances_are_told_once():
    copies = [
        (empty(name), instance(name, "Gate", mesh=GATE, rigid_body=STATIC_HULL)) for name in "AB"
    ]
    (each,) = found_in(*copies[0], *copies[1]).values()
    assert (each.object, each.others) == ("A/Gate", ("B/Gate",))


def test_what_a_stray_collider_overlaps_is_not_told_again():
    subject = level(
        floor(), *helped("Rock", (1, 1, 1), (3, 0, 0.5)), box("Crate", at=(3.4, 0, 0.5))
    )
    found = [*stray_colliders(subject), *overlaps(subject)]
    assert blamed(found) == [("collider-far-from-mesh", "Rock")]
    assert found[0].others == ("Crate",)
