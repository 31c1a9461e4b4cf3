"""The fault generator and its score. tests/conformance/test_planted_faults.py runs the checks."""

import numpy as np
import pytest

from faults import account, holds, report
from planting import models
from planting.level import volume_of
from planting.scoring import FAULTS, SOUND, Score, planted
from rigidkit.exporter.findings import Finding


def scored(*alarms, name="pushed_into_wall"):
    return Score(
        name, 7, ["Crate"], [Finding(code, "warning", on, "So.", "") for code, on in alarms]
    )


RIGHT = scored(("starts-inside", "Crate"))
MISSED = scored(("flung", "Crate"))


@pytest.mark.parametrize(
    ("score", "marks"),
    [
        (RIGHT, (True, True, True)),
        (MISSED, (False, False, False)),
        (scored(("starts-inside", "Wall"), ("flung", "Crate")), (True, False, False)),
        (scored(("starts-inside", "Crate"), ("flung", "Barrel")), (True, True, False)),
        (scored(("starts-inside", "Crate"), ("playtest-failed", "Hero")), (True, True, True)),
    ],
)
def test_a_score_wants_the_right_code_on_the_right_object(score, marks):
    assert (score.found, score.blamed, score.told_once) == marks


def test_the_target_is_nineteen_in_twenty_and_no_false_alarm():
    quiet, noisy = scored(name=SOUND), scored(("flung", "Crate"), name=SOUND)
    assert holds([RIGHT] * 19 + [MISSED, quiet])
    assert not holds([RIGHT] * 18 + [MISSED, quiet])
    text = report([RIGHT] * 19 + [MISSED, quiet, noisy])
    assert "| Starts inside another | 1 | 20 | 19 | 19 | 19 |" in text
    assert "1 of 2 sound levels raised a warning or an error. The target does **not** hold." in text
    assert account(MISSED).startswith("pushed_into_wall, seed 7: missed; planted in Crate")


def test_a_seed_gives_one_level_and_another_seed_another():
    def poses(seed):
        return [(each.name, each.matrix.tolist()) for each in planted(SOUND, seed)[0].objects]

    assert poses(3) == poses(3) != poses(4)


def test_each_fault_is_planted_in_an_object_of_its_level():
    for name in FAULTS:
        source, culprits = planted(name, 0)
        assert culprits and {*culprits} <= {None, *(each.name for each in source.objects)}, name


@pytest.mark.parametrize(
    ("mesh", "volume"),
    [
        (models.wedge(2, 3, 4), 12),
        (models.tub(1, 0.5), 0.5 - 0.8**2 * 0.4),
        (models.ball(1, 56), 4 / 3 * np.pi),
    ],
)
def test_models_face_outward_and_hold_their_volume(mesh, volume):
    assert volume_of(mesh) == pytest.approx(volume, rel=0.005)
