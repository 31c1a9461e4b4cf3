"""Shards, stamps, records and litter: the parts of a batch that need no Blender."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import get_args

import pytest
from command_runs import run

from rigidkit.cli import values
from rigidkit.cli.batches import Shard, share
from rigidkit.cli.inputs import Input, gather
from rigidkit.cli.rebuilds import ledger
from rigidkit.cli.rebuilds.stamps import Stamp, stamp
from rigidkit.cli.workers import scratch
from rigidkit.exporter import Finding, outputs, pipeline, settings
from rigidkit.exporter.dependencies import Dependency

# As version 0.1 writes it. Later versions must still see whose the outputs are.
RECORD = """{
 "source": "../in/yard.blend", "owned": ["yard.rkb"], "outputs": {"yard.rkb": "ee01"},
 "recipe": "a145", "bodies": 2, "content": "2 bodies", "status": "4c70",
 "stamps": [{"dependency": {"path": "bake", "patterns": ["*.exr"]}, "content": "4f", "status": ""}],
 "findings": [{"code": "flung", "severity": "warning", "object": "Crate", "message": "It flies.",
  "remedy": "Move it.", "position": [1.0, 2.0, 3.0], "others": ["Wall"], "fix": null}]
}"""


def test_the_flags_offer_what_the_exporter_has():
    assert tuple(outputs.SUFFIXES) == values.FORMATS
    assert values.DEFAULT_FORMATS == pipeline.DEFAULT_FORMATS
    assert get_args(settings.Playback) == values.PLAYBACKS


def test_deciding_what_to_skip_loads_neither_numpy_nor_blender():
    code = "import sys, rigidkit.cli.commands, rigidkit.cli.export; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert "rigidkit.cli.rebuilds.skipping" in modules
    assert not {"numpy", "bpy"} & set(modules)


@pytest.mark.parametrize("count", [1, 2, 7])
def test_every_file_is_in_one_shard_and_the_shards_are_about_equal(count):
    names = [f"kit/wall_{index}.blend" for index in range(700)]
    inputs = [Input(Path(name), below=name) for name in names]
    parts = [share(inputs, Shard(number, count)) for number in range(1, count + 1)]
    assert sorted(entry.below for part in parts for entry in part) == sorted(names)
    assert list(map(len, parts)) == pytest.approx([700 / count] * count, rel=0.3)


def test_a_files_shard_follows_from_its_name_below_the_folder(tmp_path):
    """SHA-256 of "props/crate.blend", by sha256sum, ends in 8."""
    (tmp_path / "Props").mkdir()
    (tmp_path / "Props/Crate.blend").touch()
    assert share(gather([tmp_path], None), Shard(0x8 + 1, 16))


@pytest.mark.parametrize("command", ["export", "check"])
def test_shards_divide_a_commands_files(tmp_path, command):
    paths = [tmp_path / f"gone_{index}.blend" for index in range(9)]
    results = [run(command, *paths, "--shard", f"{number}/3", "--json") for number in (1, 2, 3)]
    taken = [[entry["path"] for entry in json.loads(one.stdout)["files"]] for one in results]
    assert sorted(path for part in taken for path in part) == list(map(str, paths))
    assert f"Shard 2/3 has {len(taken[1])} of the batch's 9 files." in results[1].stderr


def test_a_clash_is_found_though_the_other_input_is_in_another_shard(tmp_path):
    for name in ("a/x.blend", "b/x.stl"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    first, second = gather([tmp_path / "a", tmp_path / "b"], tmp_path / "out")
    shards = (Shard(number, 9) for number in range(1, 10))
    shard = next(one for one in shards if one.holds(second) and not one.holds(first))
    result = run("export", tmp_path / "a", tmp_path / "b", "-o", tmp_path / "out", "--shard", shard)
    assert result.returncode == 1 and "would take the place of those of" in result.stderr


@pytest.mark.parametrize(
    "flag", ["--shard=0/2", "--shard=3/2", "--shard=2", "--timeout=0", "--timeout=nan"]
)
def test_a_senseless_shard_or_limit_is_wrong_usage(flag):
    result = run("export", "a.blend", flag)
    assert result.returncode == 2 and f'not "{flag.partition("=")[2]}"' in result.stderr


def test_a_stamp_goes_by_content_whatever_the_times_say(tmp_path):
    file = tmp_path / "wood.png"
    file.write_text("oak")
    time.sleep(0.06)
    before, taken = file.stat(), stamp(Dependency("wood.png"), tmp_path)
    file.write_text("elm")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not taken.holds(tmp_path)
    file.write_text("oak")
    assert taken.holds(tmp_path)
    assert not stamp(Dependency("wood.png"), tmp_path, before.st_ctime_ns).holds(tmp_path)


def read(folder, text):
    (folder / ".rigidkit").mkdir(exist_ok=True)
    (folder / ".rigidkit/7ae4b7c7678e3e292739a846d935aeae.json").write_text(text)
    return ledger.read(folder, "Yard")


def test_a_record_of_the_first_version_is_read_whole(tmp_path):
    record = read(tmp_path, RECORD)
    assert (record.source, record.owned) == ("../in/yard.blend", ("yard.rkb",))
    assert record.stamps == (Stamp(Dependency("bake", ("*.exr",)), "4f", ""),)
    told = "flung", "warning", "Crate", "It flies.", "Move it.", (1, 2, 3), ("Wall",)
    assert record.findings == (Finding(*told),)
    assert json.loads(record.encode()) == json.loads(RECORD)


def test_a_damaged_record_is_as_good_as_none(tmp_path):
    whole = json.loads(RECORD)
    texts = ["", RECORD[:99], "[]", "[" * 9999, RECORD.replace("warning", "dire")]
    texts += [RECORD.replace('"bodies": 2', '"bodies": Infinity')]
    texts += [json.dumps(whole | {key: wrong}) for key in whole for wrong in (None, [7])]
    assert [text for text in texts if read(tmp_path, text) is not None] == []


def test_only_a_dead_runs_drafts_are_swept(tmp_path):
    draft = tmp_path / ".rigidkit/.rigidkit-0.tmp"
    with ledger.locked(tmp_path):
        draft.touch()
        ledger.sweep(tmp_path)
        assert draft.exists()
    ledger.sweep(tmp_path)
    assert not draft.exists()


def test_only_a_dead_runs_scratch_folders_are_swept(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    living, dead = scratch.Scratch(), scratch.Scratch()
    dead._lock.close()
    scratch.sweep()
    assert list(tmp_path.iterdir()) == [Path(living.path)]
    living.remove()
