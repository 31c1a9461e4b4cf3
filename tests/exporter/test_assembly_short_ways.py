"""Each short way of the assembly, against the long way or an outside oracle."""

import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from hand_built import CUBE, box_mesh, build, flat_mesh, thing
from rigidkit.engine import Box, Capsule, Collider, Cone, Cylinder, Sphere, TriangleMesh
from rigidkit.engine.mass import mass_properties
from rigidkit.exporter import visual
from rigidkit.exporter.assembly import twins, visuals
from rigidkit.exporter.assembly.balance import evident_center
from rigidkit.exporter.assembly.frames import is_mirror
from rigidkit.exporter.assembly.pieces import Piece
from rigidkit.exporter.properties import Property
from rigidkit.exporter.rotations import turned, unturned
from rigidkit.exporter.source import GameSettings, RigidBody, SourceSurface
from rigidkit.exporter.tidying import tidy
from rigidkit.exporter.visual import Visual, VisualMaterial

TALL = box_mesh((1, 1, 3), center=(0, 0, 1.5))
SHEET = flat_mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)])
BOX = RigidBody(shape="box")
USUAL = {"mesh": TALL, "rigid_body": BOX}
# Each changes the body or its findings, and so must keep an object from being the usual one's twin.
DIFFERENCES = [
    {"mesh": CUBE},
    {"collision_mesh": CUBE},
    {"scale": (1, 2, 1)},
    {"scale": (-1, 1, 1)},
    {"materials": (VisualMaterial("Iron"),)},
    {"surfaces": (SourceSurface(friction=0.9),)},
    {"renderable": False},
    {"keyframed": True},
    {"lock_location": (True, False, False)},
    {"lock_rotation": (True, False, False)},
    {"rigid_body": replace(BOX, mass=3)},
    {"rigid_body": replace(BOX, active=False, margin=0.1)},
    {"game": GameSettings(density=10)},
    {"game": GameSettings(velocity=[1, 0, 0])},
    {"properties": {"health": Property("int", 3)}},
    {"inside": ["Triggers"]},
    {"rigid_body": None, "inside": ["Actors"]},
    {"rigid_body": None, "inside": ["Actors"], "tilt": 90},
    {"rigid_body": None, "inside": ["Actors"], "original": "Pole-convcol"},
    {"rigid_body": replace(BOX, active=False), "mesh": SHEET},
    {"rigid_body": replace(BOX, active=False), "mesh": SHEET, "tilt": 180},
]


def scattered(seed):
    chance, kinds, objects = random.Random(seed), [{}, *DIFFERENCES] * 2, []
    for number, difference in enumerate(chance.sample(kinds, len(kinds))):
        fields = USUAL | difference
        at = [chance.uniform(-50, 50) for _ in range(3)]
        turn = fields.pop("tilt", 0), 0, chance.uniform(0, 360)
        objects.append(thing(f"Thing {number:02}", at, turn, **fields))
    return objects


@pytest.mark.parametrize("seed", range(2))
def test_a_twin_is_the_body_that_it_would_be_alone(seed, monkeypatch):
    objects = scattered(seed)
    shared = build(*objects)
    monkeypatch.setattr(twins, "_likeness", lambda plan: None)
    apart = build(*objects)
    assert shared.scene == apart.scene
    assert shared.findings == apart.findings
    assert [entry.sources for entry in shared.scene.bodies] == [(item,) for item in objects]


def test_objects_that_differ_only_in_place_and_heading_are_twins():
    result = build(*(thing(f"At {x}", (x, 0, 0), (0, 0, 37 * x), **USUAL) for x in range(9)))
    assert len({id(entry.body.colliders) for entry in result.scene.bodies}) == 1
    assert [finding.object for finding in result.findings] == list(result.bodies)


@pytest.mark.parametrize("shape", [Box((1, 2, 3)), Sphere(2), Cylinder(1, 3), Capsule(1, 3)])
def test_a_symmetric_shape_balances_where_it_is_placed(shape):
    collider = Collider(shape, (1, -2, 0.5), tuple(Rotation.random(random_state=0).as_quat()))
    assert evident_center((collider,)) == tuple(mass_properties([collider]).center) == (1, -2, 0.5)


@pytest.mark.parametrize("seed", range(10))
def test_a_sheet_balances_as_in_the_engine(seed):
    chance = np.random.default_rng(seed)
    points = chance.normal(chance.normal(0, 100, 3), chance.uniform(0.1, 9, 3), (30, 3))
    sheet = (Collider(TriangleMesh(points, chance.permutation(30).reshape(-1, 3))),)
    assert evident_center(sheet) == pytest.approx(mass_properties(sheet).center, rel=1e-14)


def test_no_center_is_evident_for_a_cone_a_closed_mesh_or_several_shapes():
    assert evident_center((Collider(Cone(1, 2)),)) is None
    assert evident_center((Collider(TriangleMesh(TALL.positions, TALL.triangles)),)) is None
    assert evident_center((Collider(Sphere(1)), Collider(Sphere(2), (9, 0, 0)))) is None


def test_tidy_gives_the_shortest_decimal_within_the_noise():
    chance = random.Random(0)
    for _ in range(3000):
        exact = float(f"{chance.uniform(-1, 1):.{chance.randint(1, 9)}f}e{chance.randint(-4, 10)}")
        value = float(np.float32(exact))
        noise = abs(value) * 10 ** chance.uniform(-8, -4)
        decimals = (float(f"{value:.{digits}e}") for digits in range(9))
        assert tidy(value, noise) == next(x for x in decimals if abs(x - value) <= noise)


def test_plain_floats_turn_a_vector_as_scipy_does():
    chance = np.random.default_rng(0)
    for vector, turn in zip(chance.normal(size=(50, 3)), chance.normal(size=(50, 4)), strict=True):
        rotation = Rotation.from_quat(turn)
        assert turned(vector, turn) == pytest.approx(rotation.apply(vector))
        assert unturned(vector, turn) == pytest.approx(rotation.inv().apply(vector))


def test_a_mirror_has_a_negative_determinant():
    matrices = np.random.default_rng(0).normal(size=(50, 3, 3))
    assert list(map(is_mirror, matrices)) == (np.linalg.det(matrices) < 0).tolist()


@pytest.mark.parametrize("hashes_clash", [False, True])
@pytest.mark.parametrize("count", [0, 1, 2, 255, 256, 257])
def test_distinct_rows_are_numbered_as_a_dictionary_would(count, hashes_clash, monkeypatch):
    if hashes_clash:
        monkeypatch.setattr(visuals, "_multipliers", lambda count: np.zeros(count, np.uint64))
    rows = np.random.default_rng(count).choice(np.uint32([0, 1, 2**31, 2**32 - 1]), (count, 3))
    known, keys = {}, list(map(tuple, rows.tolist()))
    numbers = [known.setdefault(key, len(known)) for key in keys]
    firsts, kinds = visuals.distinct_rows(rows)
    assert (firsts.tolist(), kinds.tolist()) == ([keys.index(key) for key in known], numbers)


def test_an_unscaled_mesh_is_drawn_as_if_it_were_placed(monkeypatch):
    chance = np.random.default_rng(0)
    normals, uvs, colors = (np.float32(chance.integers(-1, 2, (12, 3, k))) for k in (3, 2, 4))
    slots = chance.integers(0, 3, 12, np.int32)
    mesh = replace(TALL, normals=normals, uvs=uvs, colors=colors, slots=slots)
    item = thing("A", mesh=mesh, materials=(VisualMaterial("Wood"), None, VisualMaterial("Iron")))
    as_modelled = build(item).scene
    monkeypatch.setattr(Piece, "is_in_place", False)
    assert build(item).scene == as_modelled


def test_visuals_with_one_checksum_are_still_told_apart(monkeypatch):
    monkeypatch.setattr(visual.zlib, "crc32", lambda data: 0)
    cube, again, tall = (Visual(m.positions.copy(), m.triangles) for m in (CUBE, CUBE, TALL))
    assert cube == again
    assert cube != tall


def test_each_of_many_duplicated_helpers_finds_the_mesh_that_it_touches_or_the_nearest():
    chance = random.Random(0)
    places = [(10 * x, 10 * y, 0) for x in range(4) for y in range(4)]
    objects, lifts = [], {}
    for number, other in enumerate(chance.sample(range(16), 16)):
        name, (x, y, _) = f"Crate.{number:03}", places[number]
        lifts[name] = chance.choice([0.5, 1, 3])  # in it, just on it, or above it
        objects += thing(name, (x, y, 0)), thing(f"UBX_Crate.{other:03}", (x, y, lifts[name]))
    result = build(*objects)
    found = {name: [each.position for each in result[name].colliders] for name in result.bodies}
    assert found == {name: [(0, 0, lift)] for name, lift in lifts.items()}
