"""`check` and `export --check`: exit statuses, JSON, reports, and what is written."""

import json
import shutil

import pytest
from command_runs import files_in, run

from conftest import ROOT
from rigidkit.engine import Body, Box
from rigidkit.exporter import Scene, save
from rigidkit.exporter.scene import SceneBody

FLOOR = Body(Box((10, 10, 1)), name="Floor", motion="static", position=(0, 0, -0.5))
CORE = {"code", "severity", "object", "message", "remedy"}


def level(folder, name, x, z):
    crate = Body(Box((1, 1, 1)), name="Crate", mass=100, position=(x, 0, z))
    save(Scene(bodies=(SceneBody(FLOOR), SceneBody(crate))), folder / f"{name}.rkb")
    return folder / f"{name}.rkb"


def codes(entry):
    return [(each["code"], each["object"]) for each in entry["findings"]]


def test_each_file_is_judged_alone_and_an_error_fails_the_run(tmp_path):
    paths = level(tmp_path, "sound", 0, 0.5), level(tmp_path, "lost", 8, 0.5), tmp_path / "no.rkb"
    done = run("check", *paths, "--json", "--html", tmp_path / "report.html")
    sound, lost, absent = json.loads(done.stdout)["files"]
    assert done.returncode == 1
    assert [entry["path"] for entry in (sound, lost, absent)] == list(map(str, paths))
    assert [entry["ok"] for entry in (sound, lost, absent)] == [True, False, False]
    assert [codes(sound), codes(lost)] == [[], [("falls-out", "Crate")]]
    assert codes(absent) == [("file-unreadable", None)]
    assert lost["findings"][0].keys() >= CORE
    assert [body["name"] for body in sound["bodies"]] == ["Floor", "Crate"]
    assert sound["totals"]["bodies"] == {"amount": 2, "budget": None}
    assert "1 of 3 files passed" in done.stderr
    report = (tmp_path / "report.html").read_text("utf-8")
    assert all(path.name in report for path in paths)


@pytest.mark.parametrize(
    ("settings", "flags", "status", "summary"),
    [
        ("", [], 0, "passed: 1 warning"),
        ("", ["--strict"], 1, "failed: 1 warning"),
        ("strict = true", [], 1, "failed: 1 warning"),
        ("strict = true", ["--no-strict"], 0, "passed: 1 warning"),
        ('silence = ["starts-inside"]', ["--strict"], 0, "passed: no findings; 1 silenced"),
    ],
)
def test_a_warning_fails_only_a_strict_check(tmp_path, settings, flags, status, summary):
    (tmp_path / "rigidkit.toml").write_text(f"[check]\n{settings}", "utf-8")
    path = level(tmp_path, "sunk", 0, 0.25)
    done = run("check", path, *flags, "--seconds", 0.2)
    assert (done.returncode, done.stdout) == (status, f"{path}: {summary}\n")


def test_a_report_cannot_take_the_place_of_a_level(tmp_path):
    path = level(tmp_path, "sound", 0, 0.5)
    before = path.read_bytes()
    assert run("check", "--html", path, path).returncode == 2
    assert path.read_bytes() == before


def test_strictness_needs_a_check():
    done = run("export", "level.blend", "--strict")
    assert done.returncode == 2
    assert "only with --check" in done.stderr


@pytest.mark.blender
def test_an_export_writes_only_what_passed(tmp_path):
    for name, budget in (("roomy", 1000), ("tight", 3)):
        (folder := tmp_path / "in" / name).mkdir(parents=True)
        shutil.copy(ROOT / "sample_blends" / "stack.blend", folder)
        settings = f"[check]\nseconds = 0.1\n[budgets]\nbodies = {budget}"
        (folder / "rigidkit.toml").write_text(settings, "utf-8")
    out = tmp_path / "out"
    done = run("export", tmp_path / "in", "-o", out, "--check", "--json", "--jobs", 1)
    roomy, tight = json.loads(done.stdout)["files"]
    assert (done.returncode, roomy["ok"], tight["ok"]) == (1, True, False)
    assert {"budget-exceeded", "check-failed"} <= {code for code, _ in codes(tight)}
    written = [name for name in files_in(out) if "/." not in f"/{name}"]
    assert written == ["roomy/stack.rk.json", "roomy/stack.rkb"]
