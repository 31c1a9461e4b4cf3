"""Ropes, cloth and particles from a Source: their pins, visuals, files and clips."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hand_built import CUBE, build, empty, enclosed_volume, instance, thing
from rigidkit.engine import Pin
from rigidkit.exporter import load
from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.formats import encode, save
from rigidkit.exporter.pipeline import draft
from rigidkit.exporter.soft.filming import Footage, film_of
from rigidkit.exporter.soft.lines import chains, resampled
from rigidkit.exporter.soft.settings import Hold, SoftSettings, Web
from rigidkit.exporter.soft.tubes import frames_along, side_of
from rigidkit.exporter.source import GameSettings, RigidBody, Source, SourceMesh

NOWHERE = (0, 0, 0)


def soft(name, kind, points, edges=(), pinned=(), mesh=None, settings=None, **fields):
    weights = np.isin(np.arange(len(points)), pinned).astype(np.float32)
    web = Web(np.array(points, np.float32), np.array(edges, np.int32).reshape(-1, 2), weights)
    return thing(name, mesh=mesh, web=web, soft=SoftSettings(kind, **settings or {}), **fields)


def rope(name, *points, **fields):
    edges = [(index, index + 1) for index in range(len(points) - 1)]
    return soft(name, "rope", points, edges, **fields)


def sheet(name="Sheet", side=5, **fields):
    """A square metre in the XY plane, facing up. Its first `side` vertices lie along X."""
    points = np.array([(x, y, 0) for y in range(side) for x in range(side)]) / (side - 1)
    firsts = np.array([y * side + x for y in range(side - 1) for x in range(side - 1)])
    triangles = (firsts[:, None] + (0, 1, side + 1, 0, side + 1, side)).reshape(-1, 3)
    uvs = points[triangles][..., :2].astype(np.float32)
    mesh = SourceMesh(points.astype(np.float32), triangles.astype(np.int32), uvs=uvs)
    return soft(name, "cloth", points, mesh=mesh, **fields)


def made(*objects):
    result = build(*objects)
    return {entry.name: entry for entry in result.scene.soft_bodies}, result


def holders(entry):
    return {particle: pin.body for pin in entry.body.pins for particle in pin.particles}


def area_vectors(vertices, triangles):
    a, b, c = vertices[triangles.T].astype(float)
    return np.cross(b - a, c - a) / 2


def areas(vertices, triangles):
    return np.linalg.norm(area_vectors(vertices, triangles), axis=1)


def closed_volume(entry, positions):
    vertices, triangles = entry.vertices(positions).astype(float), entry.visual.triangles
    welded = np.unique(vertices, axis=0, return_inverse=True)[1].ravel()[triangles]
    sides = np.stack([welded, np.roll(welded, 1, axis=1)], axis=2).reshape(-1, 2)
    assert sorted(sides.tolist()) == sorted(sides[:, ::-1].tolist())
    return enclosed_volume(vertices, triangles)


def test_ends_hold_what_they_touch_and_a_steep_rope_dangles():
    found, result = made(
        thing("Floor", at=(0, 0, -0.5), scale=(30, 30, 1), inside=["Terrain"]),
        thing("Crate", at=(0, 0, 0.5), inside=["Props"]),
        thing("Cart", at=(9, 0, 0.5), inside=["Props"]),
        rope("Tow", (0.5, 0, 0.01), (4, 0, 0.01)),
        rope("Line", (0, 5, 3), (4, 5, 3.5)),
        rope("Bell", (0, 7, 1), (0.5, 7, 4)),
        rope("Leash", (9, 3, 4), (9, 3, 2), parent="Cart"),
        rope("Far", (0, 9, 4), (3, 9, 4), settings={"ends": (Hold("body", "Crate"), Hold("free"))}),
    )
    ends = {
        name: [holders(entry).get(end, "free") for end in (0, len(entry.body.points) - 1)]
        for name, entry in found.items()
    }
    assert ends == {
        "Tow": ["Crate", "Floor"],
        "Line": [None, None],
        "Bell": ["free", None],
        "Leash": ["Cart", "free"],
        "Far": ["Crate", "free"],
    }
    assert not result.codes and set(result.bodies) == {"Floor", "Crate", "Cart"}


def test_a_hem_that_touches_a_body_anywhere_goes_with_it():
    pole = thing("Pole", at=(-0.5, 0, 0), inside=["Props"])
    found, _ = made(pole, sheet(pinned=[0, 1, 2, 3, 4, 24]))
    assert holders(found["Sheet"]) == {**dict.fromkeys(range(5), "Pole"), 24: None}


def test_an_instance_is_pinned_to_its_own_body():
    tied = rope("", NOWHERE, (3, 0, 0), settings={"ends": (Hold("body", "Post"), Hold("free"))})
    objects = []
    for name, at in (("A", NOWHERE), ("B", (0, 5, 0))):
        line = instance(name, "Line", at=at, mesh=None, web=tied.web, soft=tied.soft)
        objects += empty(name), instance(name, "Post", at=at, inside=["Props"]), line
    found, _ = made(*objects)
    assert [entry.body.pins for entry in found.values()] == [(Pin(0, f"{n}/Post"),) for n in "AB"]
    assert found["B/Line"].body.points[0].tolist() == [0, 5, 0]


def test_a_soft_body_is_no_rigid_body_and_what_is_overruled_is_said():
    cart = thing("Cart", at=(9, 0, 0), inside=["Props"])
    wrong = {"pins": Hold("body", "Nobody")}
    found, result = made(
        cart,
        sheet("Tarp", inside=["Props"], parent="Cart"),
        sheet("Rigid", rigid_body=RigidBody(), pinned=[0], settings=wrong, keyframed=True),
    )
    assert set(result.bodies) == {"Cart"} and set(found) == {"Tarp", "Rigid"} and not result.scenery
    assert len(result.bodies["Cart"].visual.triangles) == 12
    assert sorted(result.codes) == ["soft-holder-missing", "soft-overrules", "soft-pins-still"]


@pytest.mark.parametrize(
    ("item", "why"),
    [
        (soft("It", "rope", np.eye(4)[:, :3], [(0, 1), (0, 2), (0, 3)]), "three or more"),
        (rope("It", NOWHERE, NOWHERE), "no edge"),
        (rope("It", NOWHERE, (math.nan, 0, 0)), "not a number"),
        (soft("It", "cloth", np.eye(3), [(0, 1)]), "no faces"),
        (soft("It", "particles", np.zeros((0, 3))), "no vertices"),
        (sheet("It", settings={"mass": -1}), "mass must"),
    ],
)
def test_what_cannot_be_soft_stays_at_rest(item, why):
    found, result = made(item)
    assert not found and why in result.finding("soft-invalid").message
    assert "It" in (result.scenery if item.mesh else result.markers)


def test_sizes_masses_and_facing_follow_scale_and_mirror():
    found, _ = made(
        sheet(scale=(-2, 3, 1), at=(0, 0, 4)),
        rope("Line", NOWHERE, (1, 0, 0), (1, 1, 0), scale=(3, 4, 1), settings={"slack": 0.1}),
    )
    cloth, line = found["Sheet"].visual, found["Line"].body
    assert [cloth.positions.min(0).tolist(), cloth.positions.max(0).tolist()] == [
        [-2, 0, 4],
        [0, 3, 4],
    ]
    assert np.allclose(area_vectors(cloth.positions, cloth.triangles), (0, 0, 6 / 32))
    assert found["Sheet"].body.mass == pytest.approx(0.3 * 6)
    assert line.length == pytest.approx(7.7)
    assert line.mass == pytest.approx(700 * math.pi * 0.02**2 * 7.7, 1e-5)


def test_a_mesh_that_is_split_at_its_seams_is_one_cloth_with_all_its_uvs():
    whole = sheet()
    corners = whole.mesh.positions[whole.mesh.triangles].reshape(-1, 3)
    apart = np.arange(len(corners), dtype=np.int32).reshape(-1, 3)
    mesh = replace(whole.mesh, positions=corners, triangles=apart)
    entry = made(soft("Sheet", "cloth", corners, mesh=mesh))[0]["Sheet"]
    assert len(entry.body.points) == 25
    moved = entry.vertices(entry.body.points * (2, 2, 0))
    assert np.allclose(moved[:, :2], 2 * entry.visual.uvs)


def test_a_tube_and_beads_are_closed_and_keep_their_volume_as_they_move():
    found, _ = made(
        rope("Line", NOWHERE, (3, 0, 0)), soft("Beads", "particles", np.eye(3), [(0, 1)])
    )
    line, octagon = found["Line"], 2 * math.sqrt(2) * 0.02**2
    turn = line.body.points[:, 0].astype(float) * 2
    helix = np.column_stack([0.3 * np.cos(turn), 0.3 * np.sin(turn), 0.4 * turn])  # 3 m as well
    for positions in (line.body.points, helix, -line.body.points):
        assert closed_volume(line, positions) == pytest.approx(3 * octagon, rel=0.01)
    balls, centres = found["Beads"], 2 * np.eye(3)
    assert 0.7 < closed_volume(balls, centres) / (3 * 4 / 3 * math.pi * 0.02**3) < 1
    distances = np.linalg.norm(balls.vertices(centres)[:, None] - centres, axis=2)
    assert np.allclose(distances.min(axis=1), 0.02)


@given(st.integers(0, 2**31))
def test_frames_along_any_line_are_square_and_do_not_twist(seed):
    steps = np.random.default_rng(seed).normal(size=(12, 3)).cumsum(axis=0)
    points = steps.cumsum(axis=0)
    frames = frames_along(points, side_of(points))
    assert np.allclose(frames @ frames.transpose(0, 2, 1), np.eye(3))
    # With no twist, the axis about which the tangent turns keeps its place in the frame.
    axes = np.cross(frames[:-1, 2], frames[1:, 2])[:, :, None]
    assert np.allclose(frames[:-1] @ axes, frames[1:] @ axes)


@given(st.permutations(range(9)), st.floats(0.1, 3))
def test_a_chain_is_found_in_any_order_and_keeps_its_pins(order, spacing):
    edges = np.array([order[:-1], order[1:]]).T
    assert chains(edges[np.argsort(edges[:, 0])])[0] in (order, order[::-1])
    line = np.column_stack([np.arange(9.0), order, np.zeros(9)])
    points, kept = resampled(line, np.array([3, 4]), spacing)
    assert np.allclose(points[[0, *kept, -1]], line[[0, 3, 4, 8]])


def test_a_tear_leaves_a_hole_in_the_visual_and_in_a_film():
    found, _ = made(sheet(), rope("Line", NOWHERE, (1, 0, 0)))
    # An inner edge has two triangles of 1/32 m², and a link of a rope eight quads.
    for name, link, lost in (("Sheet", [6, 7], 2), ("Line", [3, 4], 16)):
        entry = found[name]
        torn, points = (entry.body.links == link).all(axis=1), entry.body.points
        _, normals, whole = entry.mesh(points, torn)
        assert (~whole).sum() == lost and np.allclose(np.linalg.norm(normals, axis=1), 1)
        film = film_of(entry, Footage(np.array([points] * 2), np.array([torn & False, torn])))
        before, after = (areas(one, film.mesh.triangles).sum() for one in film.positions)
        hole = areas(entry.visual.positions, entry.visual.triangles[~whole]).sum()
        assert before - after == pytest.approx(hole, 1e-4)


def lively():
    return (
        thing("Crate", at=(0, 0, -2.5), rigid_body=RigidBody(shape="box", mass=5)),
        rope("Hoist", NOWHERE, (0, 0, -2), settings={"segments": 6, "strength": 900.0}),
        sheet(at=(3, 0, 0), pinned=range(5), settings={"max_bend": 1.0}),
        soft("Jelly", "particles", CUBE.positions, [(0, 1)], mesh=CUBE, at=(6, 0, 0)),
        soft("Unseen", "particles", [(9, 0, 0)], renderable=False),
    )


@pytest.mark.parametrize("suffix", [".rk.json", ".rkb"])
def test_a_file_gives_back_the_scene(tmp_path, suffix):
    scene = build(*lively()).scene
    save(scene, tmp_path / f"a{suffix}")
    loaded = load(tmp_path / f"a{suffix}")
    assert loaded == scene and [bool(e.visual) for e in loaded.soft_bodies] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pins": [{"particles": [0], "body": "Nobody"}]}, r"pins\[0\].body: no body is named"),
        ({"pins": [{"particles": [99], "body": None}]}, "particle 99"),
        ({"riders": [0]}, "riders: expected a value for each"),
        ({"name": "Crate"}, "already has the name"),
    ],
)
def test_a_faulty_file_is_refused_with_the_place(tmp_path, change, message):
    document = json.loads(encode(build(*lively()).scene, ["json"])[".rk.json"])
    document["soft_bodies"][0] |= change
    (path := tmp_path / "a.rk.json").write_text(json.dumps(document))
    with pytest.raises(RigidKitError, match=message):
        load(path)


def placed_points(placement, time):
    return placement.clip.sample(time)[0] + placement.position


def test_a_target_gets_clips_and_a_joint_that_bears_the_load():
    result = draft(Source(lively(), frames=7, frame_rate=25), ["json", "gltf"])
    assert len(result.scene.soft_bodies) == 4 and not result.clipped.soft_bodies
    assert {"soft-played", "soft-tethered"} <= {finding.code for finding in result.late}
    clips = {entry.name: entry for entry in result.clipped.scenery}
    assert [entry.name for entry in result.clipped.markers] == ["Unseen"]
    # Under a damping of 0.5 a second, a fall is g t² / 2 (1 - t / 6), here between two ticks.
    fall = placed_points(clips["Jelly"], 0)[0] - placed_points(clips["Jelly"], 0.24)[0]
    assert fall == pytest.approx((0, 0, 9.81 * 0.24**2 / 2 * 0.96), abs=0.012)
    world = result.clipped.world()
    world.step(0.3)
    assert world["Crate"].position == pytest.approx((0, 0, -2.5), abs=0.005)


def test_playback_makes_a_clip_and_a_cart_carries_its_flag():
    as_clip, rolling = GameSettings(playback="nodes"), GameSettings(velocity=(0, -9, 0))
    cart = thing("Cart", at=(0.5, -0.5, 0), rigid_body=RigidBody(mass=500), game=rolling)
    flag = sheet("Flag", pinned=range(5), game=as_clip)
    result = draft(Source((cart, flag, sheet(at=(5, 0, 0))), frames=6, gravity=NOWHERE), ["json"])
    (played,) = result.scene.scenery
    assert [entry.name for entry in result.scene.soft_bodies] == ["Sheet"]
    assert played.carrier == "Cart" and played.keyframes is None
    hem = placed_points(played, 0)[:, 1] == 0
    assert np.allclose(placed_points(played, 0.2)[hem], placed_points(played, 0)[hem], atol=1e-3)


def test_a_rope_is_played_with_the_body_that_it_holds():
    crate, hoist, *_ = lively()
    crate = replace(crate, game=GameSettings(playback="nodes"))
    scene = draft(Source((crate, hoist), frames=3), ["json"]).scene
    assert not (scene.bodies or scene.soft_bodies or scene.joints)
    assert [(one.name, bool(one.clip)) for one in scene.scenery] == [("Crate", 0), ("Hoist", 1)]
