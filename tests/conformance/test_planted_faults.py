"""A few planted faults are found and blamed, and neither a sound level nor a sample is warned of.

benchmarks/faults.py plants every fault, on many seeds.
"""

from pathlib import Path

import pytest

from faults import account
from planting.scoring import SOUND, score
from rigidkit.exporter.pipeline import checked
from rigidkit.exporter.settings import Layer

SAMPLES = sorted((Path(__file__).resolve().parents[2] / "sample_blends").glob("*.blend"))
SECONDS = 2  # of a sample's trial, to spare the suite. `rigidkit check sample_blends` runs ten
PLANTED = ("enlarged_among_others", "tile_askew", "tile_left_active", "weld_too_weak")


@pytest.mark.parametrize("name", [SOUND, *PLANTED])
def test_a_fault_is_told_once_and_a_sound_level_not_at_all(name):
    result = score(name, 0)
    assert result.is_perfect, account(result)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_raises_no_warning_and_passes_its_playtests(_blender, path):
    from rigidkit.addon.files import read_file

    auto = True if path.stem == "untagged" else None  # without that, it has no physics
    _, findings, verdict = checked(read_file(path), Layer(auto=auto, checks={"seconds": SECONDS}))
    assert [each for each in (*findings, *verdict.findings) if each.severity != "note"] == []
    assert [each.passed for each in verdict.playtests] == [True] * 2 * (path.stem == "course")
