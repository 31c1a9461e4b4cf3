"""The JavaScript loader: against our engine on what Blender cannot author, and on bad files."""

import json
import math

import pytest

from native_files import write
from rigidkit import engine as rk
from rigidkit.exporter.scene import Scene, SceneBody

SECONDS = 1.5
X = (1, 0, 0)
TURNED = (0.1, 0.2, 0.3, 0.9)
KEYS = [0, 1], [(1, 0, 0), (2, 0, 0)], [(0, 0, 0, 1), (0, 0, 0.6, 0.8)]
DRIVE, SPRING = rk.Motor(1, 500), rk.Spring(60, 15)
TRACK = [(1, 0, 0), (2, 0, 0), (3, 0.3, 0), (4, 1, 0)]
RING = [(1, 0, 0), (1.6, 0, 0.6), (1, 0, 1.2), (0.4, 0, 0.6)]


def case(joint=None, **body):
    return rk.Body(rk.Box((0.4, 0.6, 0.8)), name="It", position=X, mass=2, **body), joint


CASES = {
    "damping": case(velocity=(3, 0, 0), linear_damping=2, lock_position=(False, False, True)),
    "inertia": case(
        rk.Generic("It", linear=(rk.Freedom(limit=(0, 0)),) * 3, position=(1, 0, 0.3)),
        inertia=((3, 0.8, 0.5), (0.8, 2.5, 0.4), (0.5, 0.4, 2)),
        center_of_mass=(0.1, 0, 0),
    ),
    "loop": case(motion="kinematic", keyframes=rk.Keyframes(*KEYS, loop=True)),
    "handover": case(motion="kinematic", keyframes=rk.Keyframes(*KEYS, handovers=[1])),
    "asleep": case(asleep=True),
    "servo": case(rk.Hinge("It", rotation=TURNED, motor=rk.Motor(4, 500, target=4))),
    "wide limit": case(rk.Hinge("It", limit=(-0.5, 4), motor=rk.Motor(4, 5))),
    "slider": case(rk.Prismatic("It", axis=(1, 2, 2), limit=(-0.5, 1))),
    "suspension": case(rk.Suspension("It", spring=SPRING)),
    "screw": case(
        rk.Cylindrical("It", slide=rk.Freedom(motor=DRIVE), turn=rk.Freedom(motor=DRIVE))
    ),
    "rod": case(rk.Distance("It", base_position=(1, 0, -1))),
    "rope": case(rk.Distance("It", base_position=(1, 0, 1), limit=(0, 2))),
    "bungee": case(rk.Distance("It", base_position=(1, 0, 1), spring=SPRING)),
    "swing": case(rk.ConeTwist("It", position=(0, 0, 0), axis=X, swing=(0.2, 0.5))),
    "wheel": case(
        rk.Wheel(
            "It", steer=rk.Freedom(motor=rk.Motor(2, 500, target=0.5)), spin=rk.Freedom(motor=DRIVE)
        )
    ),
    "path": case(rk.Path("It", points=TRACK, smooth=True, turning="follow", motor=DRIVE)),
    "looping": case(
        rk.Path("It", points=RING, closed=True, smooth=True, turning="follow", motor=DRIVE)
    ),
}


def scene_of(body, joint):
    return Scene(bodies=(SceneBody(body),), joints=(joint,) if joint else ())


@pytest.fixture(scope="module")
def readings(reader, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    files = [write(scene_of(*it), folder, name, ["binary"])[0] for name, it in CASES.items()]
    return dict(zip(CASES, reader("rapier").read(files, SECONDS), strict=True))


@pytest.mark.parametrize("name", [name for name in CASES if name != "damping"])
def test_rapier_ends_where_our_engine_does(readings, name):
    world = scene_of(*CASES[name]).world()
    world.step(SECONDS)
    assert readings[name].complaints == []
    ours, theirs = world["It"], readings[name].bodies["It"]
    assert theirs.position == pytest.approx(tuple(ours.position), abs=0.03)
    alike = abs(sum(a * b for a, b in zip(ours.rotation, theirs.rotation, strict=True)))
    assert 2 * math.acos(min(alike, 1)) < 0.05


def test_damping_decays_exponentially(readings):
    velocity = readings["damping"].bodies["It"].velocity
    assert velocity == pytest.approx((3 * math.exp(-2 * SECONDS), 0, 0), abs=1e-4)


def test_only_what_is_approximated_is_warned_of(readings):
    warned = {name for name in CASES if readings[name].warnings}
    assert warned == {"swing", "wheel", "path", "looping"}


def test_a_bad_file_is_refused_in_plain_words(reader, tmp_path):
    scene = scene_of(*CASES["rope"])
    binary = write(scene, tmp_path, "good", ["binary"])[0].read_bytes()
    text = write(scene, tmp_path, "good", ["json"])[0].read_text("utf-8")

    def with_body(**keys):
        document = json.loads(text)
        document["bodies"][0].update(keys)
        return json.dumps(document).encode()

    files = {
        "not a RigidKit scene": b"BLENDER",
        "end of the file is missing": binary[:-20],
        "checksum is wrong": binary.replace(b"It", b"Is"),
        "format version 2": binary[:8] + b"\2" + binary[9:],
        "JSON is broken": text[:-9].encode(),
        "In bodies[0], position is [1,2]": with_body(position=[1, 2]),
        "In bodies[0], shape 7 does not exist": with_body(colliders=[{"shape": 7}]),
        'In joints[0], no body is "It"': with_body(name="Other"),
        "sound": text.encode("utf-16"),
    }
    paths = [tmp_path / str(index) for index in range(len(files))]
    for path, data in zip(paths, files.values(), strict=True):
        path.write_bytes(data)
    *refused, sound = reader("rapier").read(paths, 0)
    for words, reading in zip(files, refused, strict=False):
        assert reading.complaints[0].startswith("SceneError") and words in reading.complaints[0]
    assert sound.bodies["It"].position == X
