"""What never settles, beside what moves for ever on purpose. It takes a whole trial of 10 s."""

import math
from dataclasses import replace

import pytest

from rigidkit.engine import (
    Air,
    Ball,
    Body,
    Box,
    Governor,
    Hinge,
    Keyframes,
    Material,
    Motor,
    Prismatic,
    Spring,
    Water,
)
from rigidkit.exporter.checks.trial.running import MOST_SAMPLES
from trials import G, ball, crate, level, told, trial

BLENDER = {"linear_damping": 0.04, "angular_damping": 0.1}
FLOOR = Body(Box((200, 200, 1)), name="Floor", motion="static", position=(0, 0, -0.5))


def rubber(restitution):
    return Material(restitution=restitution, restitution_combine="maximum")


@pytest.fixture(scope="module")
def lively():
    keys = Keyframes([0, 1, 2], [(0, 40, z) for z in (0.2, 1, 0.2)], [(0, 0, 0, 1)] * 3, loop=True)
    slope = (0, math.sin(0.02), 0, math.cos(0.02))
    faulty = [
        ball("Superball", 0, 0, 2, material=rubber(1), **BLENDER),
        crate("Puck", 0, 5, material=Material(0), velocity=(1, 0, 0)),
        ball("Top", 0, -10, material=Material(0), angular_velocity=(0, 0, 3)),
        crate("Bob", 0, 10, 3),
        ball("Clock", 1, 15, 3),
        ball("Rattle", 0, -5, 0.3, velocity=(0, 0, 6), material=rubber(1)),
        ball("Balloon", 0, 20, 1, gravity_scale=-0.1),
    ]
    sound = [
        Body(Box((2, 2, 1)), name="Lid", motion="static", position=(0, -5, 1.1)),
        ball("Football", 10, 0, 2, material=rubber(0.8), **BLENDER),
        ball("Bowl", 0, 25, velocity=(1, 0, 0), **BLENDER),
        ball("Lamp", 1, 30, 3, **BLENDER),
        crate("Fan", 0, 35, 3),
        Body(
            Box((2, 2, 0.2)), name="Lift", motion="kinematic", position=(0, 40, 0.2), keyframes=keys
        ),
        crate("Cargo", 0, 40, 0.55),
        crate("Guard", 0, 45),
        crate("Insomniac", 0, 50, can_sleep=False),
        ball("Comet", 0, 55, 5, gravity_scale=0, velocity=(1, 0, 0)),
        Body(Box((60, 4, 2)), name="River", motion="static", position=(0, 60, 1), trigger=True),
        crate("Raft", 0, 60, 2, mass=60),
        Body(Box((60, 2, 1)), name="Hill", motion="static", position=(0, 65, 3), rotation=slope),
        ball("Boulder", 0, 65, 3.75),
        crate("Damped", 0, 70, 3),
    ]
    joints = (
        Prismatic("Bob", spring=Spring(20)),
        Ball("Clock", position=(0, 15, 4)),
        Ball("Lamp", position=(0, 30, 4)),
        Hinge("Fan", motor=Motor(3, 100)),
        Prismatic("Damped", spring=Spring(20, 0.5)),
    )
    scene = level(
        [FLOOR, *faulty, *sound],
        joints=joints,
        controllers=(Governor("Guard", (1, 0, 0), axes=(True, True, False)),),
        surroundings=(Water("River", current=(1, 0, 0)),),
    )
    return trial(scene)


def test_only_what_nothing_drives_or_damps_is_told(lively):
    _, found = lively
    manners = {
        "Superball": "bounces",
        "Puck": "rolls or slides at up to 1 m/s",
        "Top": "spins at up to 0.75 m/s",
        "Bob": "bobs on a spring",
        "Clock": "swings",
        "Rattle": "trembles",
        "Balloon": "rises",
    }
    assert told(found) == dict.fromkeys(manners, ("never-settles", "warning"))
    for finding in found:
        assert manners[finding.object] in finding.message


def test_a_long_run_is_sampled_down_with_its_peaks(lively):
    motion, _ = lively
    assert MOST_SAMPLES / 2 < len(motion.times) <= MOST_SAMPLES
    assert list(motion.times) == sorted(set(motion.times))
    assert (motion.times[0], motion.times[-1], motion.fastest[-1]) == (0, 10, "Balloon")
    assert motion.speeds[-1] == pytest.approx(0.1 * G * 10)


def test_wind_excuses_a_swing_but_not_a_bounce():
    bodies = [FLOOR, ball("Superball", 0, 0, 1, mass=50, material=rubber(1)), ball("Sign", 1, 9, 3)]
    scene = level(bodies, joints=(Ball("Sign", position=(0, 9, 4)),))
    _, found = trial(replace(scene, surroundings=(Air(wind=(2, 0, 0)),)), seconds=6)
    assert told(found) == {"Superball": ("never-settles", "warning")}
