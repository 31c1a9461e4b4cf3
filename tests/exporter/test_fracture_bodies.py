"""Breakable bodies in a Scene: their pieces and thresholds, the native format, and Playback."""

import json

import numpy as np
import pytest
import trimesh

from hand_built import (
    NO_MESH,
    build,
    empty,
    enclosed_volume,
    flat_mesh,
    instance,
    span,
    thing,
    to_world,
)
from rigidkit.engine.facets import is_closed
from rigidkit.exporter import RigidKitError
from rigidkit.exporter.formats import encode
from rigidkit.exporter.formats.files import decode
from rigidkit.exporter.fracture.settings import FractureSettings, Slices, Voronoi
from rigidkit.exporter.pipeline import draft
from rigidkit.exporter.playback.pieces import apart_from_skin
from rigidkit.exporter.settings import Layer
from rigidkit.exporter.source import GameSettings, RigidBody, Source
from rigidkit.exporter.visual import VisualMaterial

HALVES = Slices((2, 1, 1), 0.0)
FLOOR = thing("Floor", (0, 0, -0.5), scale=(40, 40, 1), inside=["Terrain"])
OAK, SAP = VisualMaterial("Oak", (0.2, 0.2, 0, 1)), VisualMaterial("Sap")


def breakable(pattern=HALVES, role="prop", max_parts=None, **settings):
    return GameSettings(
        role=role, max_parts=max_parts, fracture=FractureSettings(pattern, **settings)
    )


def drawn(whole):
    return np.vstack(
        [to_world(whole, to_world(each, each.visual.positions)) for each in whole.fracture.pieces]
    )


def test_pieces_share_the_mass_by_volume_and_take_the_surface():
    body = RigidBody(mass=30, friction=0.9, layers=4)
    made = build(thing("Crate", game=breakable(Voronoi(5)), rigid_body=body))
    fracture = made.bodies["Crate"].fracture
    assert [each.name for each in fracture.pieces] == [f"Crate/piece {n}" for n in range(1, 6)]
    for piece in fracture.pieces:
        volume = enclosed_volume(piece.visual.positions, piece.visual.triangles)
        assert piece.body.mass == pytest.approx(30 * volume, rel=1e-5)
        assert (piece.body.colliders[0].material.friction, piece.body.group) == (0.9, 4)
    assert fracture.threshold == 30 * 4 and not made.findings


def test_a_static_whole_has_pieces_of_wood_and_the_threshold_of_one():
    fracture = build(thing("Wall", game=breakable(role="terrain"))).bodies["Wall"].fracture
    assert [each.body.mass for each in fracture.pieces] == pytest.approx([250, 250])
    assert fracture.threshold == 250 * 4


def test_a_mirrored_body_and_its_child_are_cut_together():
    game = breakable(inner=SAP, inner_uid=7)
    root = thing("Chest", (5, 0, 0), (0, 0, 90), (-2, 1, 1), game=game, materials=(OAK,))
    whole = build(root, thing("Lid", (5, 0, 0.6), scale=(1, 2, 0.2), parent="Chest")).bodies[
        "Chest"
    ]
    assert span(drawn(whole)) == pytest.approx([4.5, -1, -0.5, 5.5, 1, 0.7], abs=1e-5)
    for piece in whole.fracture.pieces:
        assert enclosed_volume(piece.visual.positions, piece.visual.triangles) == pytest.approx(1.2)
        assert [part.material for part in piece.visual.parts] == [OAK, None, SAP]
        assert piece.sources[0].material_uids == (0, 0, 7)
        assert piece.sources[0].matrix[:3, 3] == pytest.approx(to_world(whole, piece.position))


def test_an_instancers_setting_breaks_its_instances_and_they_share_their_shards():
    objects = [empty(name, game=breakable()) for name in "AB"]
    objects += [instance("A", "Pot"), instance("B", "Pot", at=(3, 0, 0), turn=(0, 0, 40))]
    made = build(*objects)
    first, second = (made.bodies[f"{name}/Pot"].fracture.pieces[0] for name in "AB")
    assert first.visual is second.visual and first.name != second.name and not made.findings


def test_a_piece_gives_way_to_an_object_of_its_name():
    made = build(thing("Pot", game=breakable()), thing("Pot/piece 1", (3, 0, 0), inside=["Props"]))
    assert [each.name for each in made.scene.pieces] == ["Pot/piece 1'", "Pot/piece 2"]


@pytest.mark.parametrize(
    ("fields", "code", "breaks"),
    [
        ({"game": breakable(role=None)}, "fracture-unused", False),
        ({"mesh": NO_MESH}, "fracture-empty", False),
        ({"renderable": False}, "fracture-empty", False),
        ({"deforming": "skin"}, "fracture-deforming", False),
        ({"game": breakable(Slices((11, 10, 10)))}, "fracture-too-fine", False),
        ({"game": breakable(role="trigger")}, "fracture-untouchable", True),
        ({"scale": (1, 1, 0)}, "fracture-thickened", True),
    ],
)
def test_what_does_not_go_as_asked_is_told(fields, code, breaks):
    made = build(thing("Pot", **{"game": breakable(), **fields}))
    assert made.finding(code).object == "Pot"
    assert bool(made.scene.pieces) == breaks


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_tangle_that_crosses_itself_still_gives_closed_pieces_with_its_mass(seed):
    ball = trimesh.creation.icosphere(1)
    points = ball.vertices + np.random.default_rng(seed).normal(size=ball.vertices.shape) * 0.6
    game, body = breakable(Voronoi(4), max_parts=1), RigidBody(shape="box", mass=7)
    made = build(thing("Knot", mesh=flat_mesh(points, ball.faces), game=game, rigid_body=body))
    assert sum(each.body.mass for each in made.scene.pieces) == pytest.approx(7)
    assert all(is_closed(e.visual.positions, e.visual.triangles) for e in made.scene.pieces)


def test_the_fall_that_the_threshold_stands_for_breaks_a_loaded_body():
    """4 m/s is a fall of 0.815 m. The weight in the two ticks of the blow adds up to 0.33 m/s."""
    falls = {"Low": 0.65, "High": 0.9}
    crates = [thing(n, (9 * h, 0, 0.5 + h), game=breakable()) for n, h in falls.items()]
    scene = build(FLOOR, *crates).scene
    for data in encode(scene, ["json", "binary"]).values():
        assert decode(data) == scene
    world = decode(data).world()
    world.step(0.6)
    assert [event.body.name for event in world.events if event.kind == "fracture"] == ["High"]
    assert world["High/piece 1"].in_play and not world["Low/piece 1"].in_play


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda fracture: fracture["pieces"][0].update(name="Pot"), "already has the name"),
        (lambda fracture: fracture["pieces"][0].update(motion="static"), "must be dynamic"),
        (lambda fracture: fracture["pieces"][0].update(fracture=None), "unknown"),
        (lambda fracture: fracture.update(pieces=[]), "pieces must be"),
    ],
)
def test_a_faulty_fracture_in_a_file_is_refused(change, words):
    (text,) = encode(build(thing("Pot", game=breakable())).scene, ["json"]).values()
    document = json.loads(text)
    change(document["bodies"][0]["fracture"])
    with pytest.raises(RigidKitError, match=words):
        decode(json.dumps(document).encode())


def test_playback_plays_the_pieces_of_what_broke_from_the_start():
    pot = thing(
        "Pot", (0, 0, 2.5), (0, 0, 90), game=breakable(), rigid_body=RigidBody(linear_damping=0)
    )
    jug = thing("Jug", (5, 0, 0.6), game=breakable())
    wall = thing("Wall", (9, 0, 0.5), game=breakable(role="terrain"))
    made = draft(Source((FLOOR, jug, pot, wall), frames=24), (), Layer(playback="skin"))
    rest, played = apart_from_skin(made.scene)
    assert [each.name for each in played] == ["Jug", "Pot/piece 1", "Pot/piece 2"]
    assert [each.name for each in rest.bodies] == ["Floor", "Wall"]
    told = {finding.code: finding.object for finding in made.late}
    assert (told["playback-broken"], told["playback-unbroken"]) == ("Pot", "Jug")
    world = made.scene.world()
    world.step(0.5)
    assert world.pose("Pot/piece 1")[0] == pytest.approx((0, -0.25, 2.5 - 9.81 / 8), abs=0.02)
    world.step(0.5)
    assert world.pose("Pot/piece 2")[0][2] == pytest.approx(0.5, abs=0.05)
