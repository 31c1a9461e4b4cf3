"""The trial run. Cases stand side by side in a few levels, as a tick costs the same for all."""

import math
import re
from dataclasses import replace

import pytest

from rigidkit.engine import (
    Ball,
    Body,
    Box,
    Explosion,
    Fixed,
    ForceField,
    Keyframes,
    Material,
    Pin,
    Prismatic,
    Rope,
    Sphere,
    Spring,
    TriangleMesh,
    WorldSettings,
)
from rigidkit.engine.surroundings.fields.definition import Falloff
from rigidkit.exporter.findings import Finding
from rigidkit.exporter.scene import Placement, Scene
from rigidkit.exporter.soft.entry import SceneSoftBody
from trials import G, ball, crate, figures, level, quad, slab, told, trial

STILL = [(0, 0, 0, 1)]


@pytest.fixture(scope="module")
def falling():
    """Each case has 100 m of the X axis."""
    crowd = [crate(f"Crowd {n}", 100 + n % 10, n // 10) for n in range(50)]
    ramp = replace(slab("Ramp", 200), rotation=(0, math.sin(0.3), 0, math.cos(0.3)))
    bodies = [
        *(slab("Floor", 0), crate("Safe", 0), crate("Stray", 30)),
        *crowd,
        *(ramp, ball("Roller", 201.2, z=-0.5)),
        *(crate("On art", 300), crate("On art too", 301)),
        *(replace(slab("Sensor", 400), trigger=True), crate("On sensor", 400)),
        *(replace(slab("Loose", 500), motion="dynamic", mass=100), crate("Rider", 500)),
        *(slab("Plain", 600), crate("Ghost", 600, group=2, mask=2)),
        *(replace(slab("Sieve", 700), group=4, mask=4), crate("Sifted", 700)),
        *(crate("Top", 800, z=0.75), crate("Bottom", 800)),
        crate("Hung", 900, z=-5),
        *(slab("Range", 1000), ball("Shell", 1000, z=1, velocity=(15, 0, 0))),
        *(crate("Known", 1100), crate("On known", 1100, z=0.75)),
        crate("Over pit", 1200),
        replace(slab("Kill zone", 1200), position=(1200, 0, -3), trigger=True),
    ]
    scene = level(
        bodies,
        roles={"Shell": "projectile"},
        scenery=(Placement("Art", (300, 0, 0), visual=quad(3)),),
        joints=(Ball("Hung", position=(900, 0, -4)),),
    )
    return trial(scene, known=[Finding("buried", "error", "Known", "", "")])


def test_each_fall_is_told_once_of_its_cause(falling):
    motion, found = falling
    errors = ("Stray", "Crowd 0", "Roller", "Art", "Sensor", "Loose", "Ghost", "Sieve", "Bottom")
    assert told(found) == {
        **dict.fromkeys((*errors, "Over pit"), ("falls-out", "error")),
        "Shell": ("falls-out", "note"),
    }
    others = {finding.object: set(finding.others) for finding in found}
    assert others["Crowd 0"] == {f"Crowd {n}" for n in range(1, 50)}
    assert others["Art"] == {"On art", "On art too"}
    assert [others[name] for name in ("Roller", "Loose", "Bottom")] == [
        {"Ramp"},
        {"Rider"},
        {"Top"},
    ]
    assert motion.times[-1] < 2.5, "what is lost does not keep the run going"


def test_a_prop_with_no_ground_is_no_fault_and_its_motion_is_a_free_fall():
    motion, found = trial(level([crate("Prop", 0), crate("Hook", 0, z=3, motion="static")]))
    assert told(found) == {None: ("falls-out", "note")}
    assert motion.speeds[:20] == pytest.approx([G * time for time in motion.times[:20]])
    assert (motion.fastest[1], motion.awake[1], motion.awake[-1]) == ("Prop", 1, 0)


def test_down_is_the_way_of_gravity():
    wall = Body(Box((1, 4, 4)), name="Wall", motion="static", position=(0.75, 0, 0))
    scene = level([wall, crate("Held", 0), crate("Lost", 0, 9)])
    _, found = trial(replace(scene, settings=WorldSettings(gravity=(G, 0, 0))))
    assert told(found) == {"Lost": ("falls-out", "error")}


def test_a_level_in_which_nothing_can_move_is_not_run():
    motion, found = trial(Scene(bodies=level([slab("Floor", 0)]).bodies))
    assert (motion.times, found) == ((), [])


def test_progress_can_cancel():
    def cancel(share):
        if share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trial(level([crate("Prop", 0)]), progress=cancel)


@pytest.fixture(scope="module")
def tunnelling():
    def pebble(name, x, radius=0.05, **more):
        return ball(name, x, z=0.5, radius=radius, **{"velocity": (0, 0, -13.7), **more})

    rubber = Material(restitution=0.9, restitution_combine="maximum")
    sheet = TriangleMesh(quad(2).positions, quad(2).triangles)
    bodies = [
        *(slab("Thin", 0, 0.05), pebble("Pebble", 0), pebble("Boulder", 1, radius=0.3)),
        pebble("Slow", -1, velocity=(0, 0, -2)),
        *(slab("Thick", 10), pebble("On thick", 10)),
        *(slab("Rug", 20, 0.01), replace(slab("Under rug", 20), position=(20, 0, -0.26))),
        pebble("On rug", 20),
        *(Body(sheet, name="Sheet", motion="static", position=(30, 0, 0)), pebble("On sheet", 30)),
        *(slab("Pane", 40, 0.05), *(pebble(f"Hail {n}", 39 + n) for n in range(3))),
        *(slab("Target", 50, 0.05), pebble("Bullet", 50, continuous=True)),
        pebble("Meteor", 51, continuous=True),
        *(replace(slab("Unseen", 60), ray_mask=0), pebble("On unseen", 60)),
        *(pebble("Rubber", 80, material=rubber), slab("Court", 80, 0.05)),
        *(slab("Kerb", 90), pebble("Clipper", 91.9999)),
        *(slab("Lake", 70, 0.05), ball("Skimmer", 69, z=0.06, radius=0.05, velocity=(14, 0, -1))),
    ]
    return trial(level(bodies, {"Bullet": "projectile"}), seconds=0.2)[1]


def test_only_what_can_pass_through_would_tunnel(tunnelling):
    assert told(tunnelling, "would-tunnel") == {
        **dict.fromkeys(
            ("Pebble", "Rubber", "On sheet", "Pane", "Meteor"), ("would-tunnel", "warning")
        ),
        "Bullet": ("would-tunnel", "note"),
    }


def test_tunnelling_is_told_in_figures(tunnelling):
    messages = {finding.object: finding.message for finding in tunnelling}
    # √(13.7² + 2 g 0.45) is 14.0 m/s, and a sixtieth of that is 23 cm.
    assert "reaches 14 m/s, 23 cm a tick, against Thin, which is 5 cm thick" in messages["Pebble"]
    assert "5 cm thick" in messages["Rubber"]
    assert "no thickness" in messages["On sheet"]


def test_a_short_trial_says_what_it_cannot_judge(tunnelling):
    assert told(tunnelling, "never-settles") == {None: ("never-settles", "note")}


@pytest.fixture(scope="module")
def violent():
    def keyed(name, x, times, places, size=(1, 1, 0.2)):
        keys = Keyframes(times, [(x + dx, 0, z) for dx, z in places], STILL * len(times))
        return Body(
            Box(size), name=name, motion="kinematic", position=(x, 0, places[0][1]), keyframes=keys
        )

    def weld(name, body, x, strength, base=None, z=3):
        return Fixed(body, base, name=name, position=(x, 0, z), break_force=strength)

    def spring(name, body, rest):
        return Prismatic(body, name=name, spring=Spring(1000, rest=rest))

    floor = Body(Box((300, 40, 1)), name="Floor", motion="static", position=(0, 0, -0.5))
    bodies = [
        floor,
        *(crate("Jack", 0, z=3, mass=10), crate("Seat", 5, z=3, mass=10)),
        *(keyed("Glitch", 10, [0, 1 / 60], [(0, 0.1), (0, 0.3)]), crate("Tossed", 10, z=0.45)),
        *(keyed("Lift", 15, [0, 1], [(0, 0.1), (0, 4.1)]), crate("Lifted", 15, z=0.45)),
        *(crate("Leaf", 20, mass=0.1), crate("Kite", 30, mass=1), crate("Keg", 40)),
        *(crate("Brick", 20, 1, mass=9), crate("Block", 20, 2, mass=9)),
        *(crate("Blown", -20), crate("Blown too", -21)),
        ball("Thrown", 50, z=1, velocity=(0, 0, 9)),
        *(crate("Sign", 60, z=3, mass=50), crate("Tag", 60, z=2, mass=10)),
        crate("Sound sign", 65, z=3, mass=50),
        *(crate("Shelf", 70, z=3), crate("Anvil", 70, z=4, mass=100)),
        *(keyed("Tug", 80, [0, 1], [(0, 3), (2, 3)], (0.1,) * 3), crate("Racked", 79, z=3)),
    ]
    joints = (
        *(spring("Wound", "Jack", 1), spring("Slack", "Seat", 0.05)),
        *(weld("Weak", "Sign", 60, 100), weld("String", "Tag", 60, 1e4, "Sign", 2.5)),
        *(weld("Strong", "Sound sign", 65, 600), weld("Bracket", "Shelf", 70, 200)),
        *(Ball("Racked", name="Post"), Ball("Racked", "Tug", name="Chain", position=(79.5, 0, 3))),
    )
    fans = (
        ForceField("wind", strength, name=name, position=(x, 0, 0), falloff=Falloff(end=4))
        for name, x, strength in (("Draft", 20, 20), ("Fan", 30, 20), ("Jet", -20, 200))
    )
    surroundings = (*fans, Explosion(position=(40, 0, -0.0), radius=2, cover=False))
    return trial(level(bodies, joints=joints, surroundings=surroundings), seconds=0.7)[1]


def test_what_is_flung_by_mistake_is_told_and_what_is_meant_to_fly_is_not(violent):
    assert told(violent, "flung") == dict.fromkeys(
        ("Wound", "Glitch", "Leaf", "Jet"), ("flung", "warning")
    )
    # A spring gives ω times its distance from the balance: √(1000 / 10) (1 - 10 g / 1000).
    (wound,) = (finding for finding in violent if finding.object == "Wound")
    assert figures(wound)[0] == pytest.approx(10 * (1 - G / 100), rel=0.1)
    assert wound.others == ("Jack",)


def test_a_joint_that_breaks_unstruck_is_told_with_the_weight_on_it(violent):
    assert told(violent, "joint-breaks") == {"Weak": ("joint-breaks", "warning")}
    (weak,) = (finding for finding in violent if finding.object == "Weak")
    assert figures(weak)[1:] == pytest.approx([60 * G, 100], rel=0.02)


def test_joints_that_are_pulled_apart_are_one_finding(violent):
    (torn,) = (finding for finding in violent if finding.code == "joint-tears")
    assert {torn.object, *torn.others} >= {"Post", "Chain", "Racked"}
    # By 0.7 s the tug has gone 1.4 m, which the two joints share.
    gap, unit = re.search(r"pulled ([\d.]+) (c?m) apart", torn.message).groups()
    assert 0.69 <= float(gap) / (100 if unit == "cm" else 1) <= 1.41


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_body_that_runs_away_is_an_error(monkeypatch):
    scene = level([slab("Floor", 0), crate("Wild", 0, velocity=(0.5, 0, 0))])
    world = scene.world()
    bodies = world._current().bodies  # no public way is known to overflow
    bodies.inertia[..., 1] *= 1e-60
    bodies.inertia_factor[..., 1] *= 1e30
    monkeypatch.setattr(Scene, "world", lambda _: world)
    assert told(trial(scene)[1]) == {"Wild": ("flung", "error")}


def test_a_motion_that_starts_late_is_waited_for():
    keys = Keyframes([0], [(9, 0, 0)], STILL, handovers=[0.8])
    late = Body(Sphere(0.2), name="Late", motion="kinematic", position=(9, 0, 0), keyframes=keys)
    assert told(trial(level([slab("Floor", 0), late]))[1]) == {"Late": ("falls-out", "error")}


def test_a_bounce_above_one_flings():
    rubber = Material(restitution=3, restitution_combine="maximum")
    scene = level([slab("Floor", 0), ball("Flubber", 0, z=0.5, material=rubber)])
    assert told(trial(scene, seconds=0.4)[1], "flung") == {"Flubber": ("flung", "warning")}


def test_ropes_that_snap_under_their_load_or_fall_out_are_told():
    def rope(name, x, load=None, **more):
        pins = (Pin(0), Pin(-1, load)) if load else ()
        points = [(x, 0, z) for z in (2, 1.5, 1)]
        return SceneSoftBody(Rope(points, name=name, pins=pins, **more))

    loads = [crate("Safe", 0, z=0.75, mass=50), crate("Piano", 9, z=0.75, mass=50)]
    ropes = (
        rope("Cable", 0, "Safe", strength=2000),
        rope("Twine", 9, "Piano", strength=100),
        rope("Dropped", 20),
    )
    _, found = trial(level([slab("Floor", 0), *loads], soft_bodies=ropes), seconds=1)
    assert told(found) == {"Twine": ("joint-tears", "warning"), "Dropped": ("falls-out", "error")}


def test_a_floor_of_many_tiles_with_no_colliders_is_one_finding():
    tiles = tuple(Placement(f"Tile {n}", (n, 0, 0), visual=quad(0.5)) for n in range(20))
    _, (finding,) = trial(level([crate(f"Crate {n}", n) for n in range(20)], scenery=tiles))
    assert (finding.object, finding.severity, len(finding.others)) == ("Tile 0", "warning", 39)
