"""Bodies as animation: who is chosen, how true the keys are, and what the artist is told."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from hand_built import CUBE, empty, instance, thing
from rigidkit import engine as rk
from rigidkit.cli.arguments import UsageError, parse
from rigidkit.cli.workers.jobs import job_for
from rigidkit.exporter import config
from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.formats.files import decode
from rigidkit.exporter.pipeline import draft, prepare
from rigidkit.exporter.playback.pieces import apart_from_skin
from rigidkit.exporter.playback.recording import with_playback
from rigidkit.exporter.playback.thinning import needed_frames, pose_errors
from rigidkit.exporter.properties import Property, Reference
from rigidkit.exporter.scene import Scene
from rigidkit.exporter.settings import Layer, Settings
from rigidkit.exporter.source import GameSettings, RigidBody, Source, SourceCollection

FLOOR = thing("Floor", (0, 0, -0.5), scale=(40, 40, 1), rigid_body=RigidBody(False, shape="box"))
UNDAMPED = RigidBody(shape="box", linear_damping=0, angular_damping=0)


def crate(name="Crate", at=(0, 0, 3), turn=(0, 0, 0), fields=None, **game):
    return thing(name, at, turn, rigid_body=UNDAMPED, game=GameSettings(**game), **fields or {})


def export(*objects, frames=3, formats=(), path="", **layer):
    return draft(Source(objects, frames=frames, path=path), formats, Layer(**layer))


def forms(made):
    return {each.name: each.sources[0].game.playback for each in made.scene.scenery}


def told(made, code):
    return [finding.object for finding in made.late if finding.code == code]


def placed(position, rotation):
    return Rotation.from_quat(rotation).apply(CUBE.positions.astype(float)) + position


def test_by_default_and_in_the_preview_bodies_stay_bodies():
    assert [each.name for each in export(crate()).scene.bodies] == ["Crate"]
    scene, _ = prepare(Source((crate(playback="skin"),), frames=9), Layer(playback="nodes"))
    assert [each.name for each in scene.bodies] == ["Crate"]


def test_a_falling_piece_follows_the_formula_in_both_native_forms():
    made = export(crate(velocity=(2, 0, 0)), frames=25, formats=("json", "binary"), playback="skin")
    for data in made.native.values():
        scene = decode(data)
        assert not scene.bodies and scene.scenery[0].visual
        world = scene.world()
        world.step(0.5)
        lag = 9.81 * 0.5 / 60 / 2  # of Euler's method, at most
        assert world.pose("Crate")[0] == pytest.approx((1, 0, 3 - 9.81 / 8), abs=lag + 0.001)
    assert told(made, "playback-unfinished") == ["Crate"]


@pytest.mark.parametrize("tolerance", [0.001, 0.02])
def test_every_corner_is_within_the_tolerance_on_every_frame(tolerance):
    tumbling = crate(at=(0, 0, 1.5), turn=(20, 30, 0), angular_velocity=(3, 1, 6))
    source = Source((FLOOR, tumbling), frames=75, frame_rate=30)
    made = draft(source, (), Layer(playback="nodes", playback_tolerance=tolerance))
    played, simulated, gaps = made.scene.world(), prepare(source)[0].world(), []
    for _ in range(source.frames):
        gap = placed(*played.pose("Crate")) - placed(*simulated.pose("Crate"))
        gaps.append(np.linalg.norm(gap, axis=1).max())
        played.step(1 / 30)
        simulated.step(1 / 30)
    assert tolerance / 10 < max(gaps) <= tolerance
    assert len(made.scene.scenery[0].keyframes.times) < 50
    assert not told(made, "playback-unfinished")


@pytest.mark.parametrize("seed", range(4))
def test_thinned_random_tumbles_keep_the_tolerance_by_scipys_slerp(seed):
    random, frames = np.random.default_rng(seed), np.arange(80)
    positions, turns = random.normal(0, 0.002, (2, 5, 80, 3)).cumsum(axis=2).cumsum(axis=2)
    turns += frames[:, None] * random.normal(0, 0.2, (5, 1, 3))
    rotations = Rotation.from_rotvec(turns.reshape(-1, 3)).as_quat().reshape(5, 80, 4)
    rotations *= random.choice((-1, 1), (5, 80, 1))
    reaches = random.uniform(0.1, 2, 5)
    kept = needed_frames(5, 80, pose_errors(positions, rotations, reaches), 0.05)
    assert kept.mean() < 0.6
    for keys, path, own, reach in zip(kept, positions, rotations, reaches, strict=True):
        line = np.transpose([np.interp(frames, frames[keys], axis[keys]) for axis in path.T])
        true = Rotation.from_quat(own)
        angles = (Slerp(frames[keys], true[keys])(frames) * true.inv()).magnitude()
        assert (np.linalg.norm(line - path, axis=1) + 2 * reach * np.sin(angles / 2)).max() <= 0.05


def test_the_nearest_setting_wins():
    def inside(*chosen):
        return {"collections": tuple(SourceCollection("Any", playback=form) for form in chosen)}

    made = export(
        crate("Own", (0, 0, 0), fields=inside("nodes"), playback="skin"),
        crate("Near", (2, 0, 0), fields=inside(None, "skin", "nodes")),
        crate("Kept", (4, 0, 0), fields=inside("physics")),
        crate("Plain", (6, 0, 0)),
        crate("Hero", (8, 0, 0), role="actor"),
        crate("Shell", (10, 0, 0), role="projectile", playback="nodes"),
        empty("Wall", game=GameSettings(playback="skin")),
        instance("Wall", "Brick", at=(12, 0, 0), rigid_body=UNDAMPED, **inside("nodes")),
        replace(FLOOR, game=GameSettings(playback="nodes")),
        playback="nodes",
    )
    skins, nodes = ("Own", "Near", "Wall/Brick"), ("Plain", "Shell")
    assert forms(made) == dict.fromkeys(skins, "skin") | dict.fromkeys(nodes, "nodes")
    assert {each.name for each in made.scene.bodies} == {"Kept", "Hero", "Floor"}


def test_only_those_that_would_miss_a_piece_are_warned():
    made = export(
        FLOOR,
        crate("Piece", (0, 0, 2), playback="nodes"),
        crate("Under", (0, 0, 0.5)),
        crate("Apart", (5, 0, 0.5)),
        thing("Zone", (0, 0, 2), game=GameSettings(role="trigger")),
        frames=12,
    )
    assert sorted(told(made, "playback-met")) == ["Under", "Zone"]


def test_a_joint_shapes_the_motion_and_goes():
    source = Source((crate("A", playback="nodes"), crate("B", (2, 0, 3))), frames=12)
    joints = rk.Fixed("A", name="Nail"), rk.Fixed("B", "A", name="Glue"), rk.Fixed("B", name="Own")
    scene, findings = with_playback(source, replace(prepare(source)[0], joints=joints), Settings())
    assert [joint.name for joint in scene.joints] == ["Own"]
    assert scene.scenery[0].keyframes.positions[-1] == pytest.approx((0, 0, 3), abs=0.01)
    said = {(finding.code.removeprefix("playback-"), finding.object) for finding in findings}
    assert {("joint", "Nail"), ("joint", "Glue"), ("let-go", "B")} <= said


def test_what_cannot_be_played_stays_physical():
    made = export(crate(), frames=1, playback="skin")
    assert made.scene.bodies and told(made, "playback-no-timeline")
    assert export(crate(), path="crate.obj", playback="skin").scene.bodies

    source = Source((crate(playback="skin"), thing("Cape")), frames=3)
    scene = prepare(source)[0]
    scene = replace(scene, scenery=(replace(scene.scenery[0], carrier="Crate"),))
    after, (finding,) = with_playback(source, scene, Settings())
    assert after == scene and (finding.code, finding.object) == ("playback-cloth", "Crate")


def test_a_scene_at_rest_is_reported_and_costs_one_key():
    made = export(FLOOR, crate(at=(0, 0, 0.5)), frames=10, playback="nodes")
    assert told(made, "playback-still") and len(made.scene.scenery[0].keyframes.times) == 1


def test_a_skin_leaves_a_node_only_where_the_game_needs_one():
    aim = {"aim": Property("array", (Property("reference", Reference("object", "Named")),))}
    made = export(
        crate("Plain"),
        crate("Named", (2, 0, 0)),
        crate("Rich", (4, 0, 0), fields={"properties": aim}),
        crate("Bent", (6, 0, 0), fields={"deforming": "skin"}),
        playback="skin",
    )
    rest, pieces = apart_from_skin(made.scene)
    assert {piece.name for piece in pieces} == {"Plain", "Named", "Rich"}
    drawn = {each.name: bool(each.visual) for each in rest.scenery}
    assert drawn == {"Named": False, "Rich": False, "Bent": True}
    assert told(made, "playback-not-rigid") == ["Bent"]


def test_the_project_file_and_the_flag(tmp_path):
    path = tmp_path / "rigidkit.toml"
    path.write_text('[export]\nplayback = "Skin"\nplayback_tolerance = 0.01')
    assert config.read(path) == Layer(playback="skin", playback_tolerance=0.01)
    for wrong in ('"bones"', "true", '["skin"]'):
        path.write_text(f"[export]\nplayback = {wrong}")
        with pytest.raises(RigidKitError) as caught:
            config.read(path)
        assert str(caught.value).endswith('Give "physics", "nodes" or "skin", in quotes.')
    options = parse(["export", "a.blend", "--playback", "Nodes"])
    assert job_for(path, options).overrides.playback == "nodes"
    with pytest.raises(UsageError, match="applies only"):
        parse(["export", "a.obj", "--playback", "nodes"])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_piece_that_the_engine_gives_up_is_named(monkeypatch):
    def spoilt(scene, made=Scene.world):
        world = made(scene)
        world.step(1 / 60)
        world._simulation.bodies.inertia[..., 2] *= 1e-60  # no public way is known to overflow
        world._simulation.bodies.inertia_factor[..., 2] *= 1e30
        return world

    monkeypatch.setattr(Scene, "world", spoilt)
    crates = (crate(name, (x, 0, 0.5), velocity=(0.5, 0, 0)) for name, x in (("A", 0), ("B", 3)))
    assert told(export(FLOOR, *crates, frames=24, playback="nodes"), "playback-runaway") == ["B"]
