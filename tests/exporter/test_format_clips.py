"""Clips and moving scenery, as the format's page defines them."""

import json
import math

import numpy as np
import pytest
from format_examples import FROZEN

from rigidkit.engine import Body, Keyframes, Sphere, WorldSettings
from rigidkit.exporter import RigidKitError, Scene, load
from rigidkit.exporter.formats.files import decode
from rigidkit.exporter.scene import Placement, SceneBody


def test_a_stored_clip_is_its_mesh_plus_the_weighted_targets():
    clip = load(FROZEN / "version_1.rkb").scenery[0].clip
    assert clip.duration == 3 / 24
    for frame, rise in [(0, 0), (0.5, 0.5), (1, 1), (2, -1), (2.75, -0.25), (3, 0), (4, 1)]:
        positions, _ = clip.sample(frame / 24)
        assert positions[1, 2] == pytest.approx(rise * 0.32767, abs=1e-6)


def test_normals_are_shared_as_the_smoothing_numbers_say():
    clip = load(FROZEN / "version_1.rkb").scenery[0].clip
    (a, _, c, d), normals = clip.sample(1 / 24)
    face = np.cross(c - a, d - a)
    assert normals[3] == pytest.approx(face / np.linalg.norm(face), abs=1e-6)
    assert (normals[1] == normals[2]).all() and (normals[0] != normals[3]).any()


@pytest.mark.parametrize(
    ("place", "change", "words"),
    [
        ("clips", {"frames": 4}, "clips[0].weights"),
        ("clips", {"points": [0, 1, 3, 0]}, "2 targets of 4 points"),
        ("clips", {"points": [0]}, "clips[0].points"),
        ("clips", {"smoothing": [0, 0, 0, 2**30]}, "clips[0].smoothing"),
        ("clips", {"targets": [40000] * 18}, "clips[0].targets[0]"),
        ("clips", {"weights": []}, "0 targets"),
        ("scenery", {"visual": None}, "its own visual"),
        ("scenery", {"carrier": "Nobody"}, "scenery[0].carrier"),
    ],
)
def test_a_clip_that_does_not_add_up_is_refused_with_its_place(place, change, words):
    document = json.loads((FROZEN / "version_1.rk.json").read_bytes())
    document[place][0] |= change
    with pytest.raises(RigidKitError) as caught:
        decode(json.dumps(document).encode())
    assert caught.value.finding.code == "file-invalid" and words in str(caught.value)


def test_scenery_follows_its_keyframes_and_then_its_carrier():
    half = math.sqrt(0.5)
    turntable = Body(
        Sphere(1),
        name="Turntable",
        motion="kinematic",
        position=(5, 0, 0),
        rotation=(half, 0, 0, half),
        angular_velocity=(0, 0, math.pi / 2),
    )
    rising = Keyframes([0, 2], [(6, 0, 0), (6, 0, 4)], [(0, 0, 0, 1)] * 2)
    scenery = (
        Placement("Free", (6, 0, 0), keyframes=rising),
        Placement("Carried", (6, 0, 0), keyframes=rising, carrier="Turntable"),
    )
    world = Scene(WorldSettings(), (SceneBody(turntable),), scenery).world()
    world.step(1)
    assert world.pose("Free")[0] == pytest.approx((6, 0, 2))
    position, rotation = world.pose("Carried")
    assert position == pytest.approx((5, 1, 2), abs=1e-4)
    assert rotation == pytest.approx((0, 0, half, half), abs=1e-4)
