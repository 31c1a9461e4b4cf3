"""The commands on mesh files."""

import json
import math
import os
import re
import signal

import pytest
from command_runs import files_in, finish, run, start

from rigidkit.cli.inputs import Claims, Input, gather
from rigidkit.exporter import load
from rigidkit.exporter.findings import RigidKitError

CUBE = "".join(f"v {x} {y} {z}\n" for x in (0, 6) for y in (0, 6) for z in (0, 6))
CUBE += "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"


def test_namesakes_keep_their_suffixes_even_in_separate_runs(tmp_path):
    names = ["Crate.FBX", "crate.blend", "crate.obj", "mug.STL", "mug.mtl", "mug.rkb"]
    for name in names:
        (tmp_path / name).touch()
    inputs = gather([tmp_path], None)
    assert [entry.stem for entry in inputs] == ["Crate.FBX", "crate", "crate.obj", "mug"]
    assert [entry.error for entry in inputs] == [None] * 4
    assert gather([tmp_path / "crate.obj"], tmp_path / "out")[0].stem == "crate.obj"


def test_an_output_never_replaces_an_input(tmp_path):
    entry = Input(tmp_path / "a.glb", tmp_path)
    Claims([entry]).claim(entry, [tmp_path / "a.rkb"])
    with pytest.raises(RigidKitError, match="place of the input"):
        Claims([entry]).claim(entry, [tmp_path / "a.rkb", tmp_path / "sub/../a.glb"])


def test_an_output_never_replaces_another_inputs(tmp_path):
    first, second = (Input(tmp_path / name, tmp_path) for name in ("a.blend", "A.godot.blend"))
    claims = Claims([first, second])
    claims.claim(first, [tmp_path / "a.tscn", tmp_path / "a.godot.glb"])
    with pytest.raises(RigidKitError, match=r"those of .*a\.blend"):
        claims.claim(second, [tmp_path / "A.godot.glb"])


def test_the_artists_own_file_beside_the_input_is_not_replaced(tmp_path):
    (tmp_path / "out").mkdir()
    for folder in (tmp_path, tmp_path / "out"):
        (folder / "a.glb").write_bytes(b'glTF{"asset":{"generator":"Other"},"name":"RigidKit"}')
    Claims([]).claim(Input(tmp_path / "a.blend", tmp_path / "out"), [tmp_path / "out/a.glb"])
    with pytest.raises(RigidKitError, match="did not write"):
        Claims([]).claim(Input(tmp_path / "a.blend", tmp_path), [tmp_path / "a.glb"])


@pytest.mark.parametrize(
    "arguments",
    [("inspect", "a.glb", "--unit", "mm"), ("export", "a.obj", "--scene", "Main")],
)
def test_a_flag_that_would_do_nothing_is_wrong_usage(arguments):
    result = run(*arguments)
    assert result.returncode == 2 and arguments[2] in result.stderr and "only" in result.stderr


@pytest.mark.blender
def test_a_pack_gets_colliders_in_one_quiet_command(tmp_path):
    pack, out = tmp_path / "pack", tmp_path / "out"
    (pack / "rocks").mkdir(parents=True)
    (pack / "rocks/cube.OBJ").write_text(CUBE)
    (pack / "broken.glb").write_bytes(b"glTF\2\0\0\0")
    (pack / "rigidkit.toml").write_text("[world]\ntick_rate = 30\n")
    result = finish(start("export", pack, "-o", out, "--unit", "CM", "--jobs", "1", "--json"))
    broken, cube = json.loads(result.stdout)["files"]
    assert result.returncode == 1 and broken["findings"][0]["code"] == "file-truncated"
    assert cube["ok"] and files_in(out) == ["rocks/cube.rk.json", "rocks/cube.rkb"]
    assert files_in(pack) == ["broken.glb", "rigidkit.toml", "rocks/cube.OBJ"]
    assert len(result.stderr.splitlines()) == 5, "two files read, an error and its remedy, the sum"
    scene = load(out / "rocks/cube.rkb")
    assert scene.settings.tick_rate == 30
    assert scene.bodies[0].body.mass == pytest.approx(0.06**3 * 500, rel=1e-3)


@pytest.mark.blender
def test_a_mesh_file_is_simulated(tmp_path):
    (path := tmp_path / "cube.obj").write_text(CUBE)
    result = finish(start("simulate", path, "--seconds", "0.5", "--json"))
    (body,) = json.loads(result.stdout)["bodies"]
    assert body["name"] == "cube"
    assert body["velocity"][2] == pytest.approx(-9.81 * 0.5, rel=0.02)


@pytest.mark.blender
def test_a_projectile_is_stretched_by_a_ticks_travel_on_request(tmp_path):
    (path := tmp_path / "Projectiles/bolt.obj").parent.mkdir()
    path.write_text(CUBE)
    result = finish(start("inspect", path, "--unit", "cm", "--stretch-fast", "--json"))
    (body,) = json.loads(result.stdout)["bodies"]
    assert sorted(body["shapes"][0]["size"]) == pytest.approx(
        [0.06, 0.06, 0.06 + 20 / 60], abs=1e-4
    )


@pytest.mark.blender
def test_a_long_fit_shows_its_progress_and_ctrl_c_leaves_nothing(tmp_path):
    pty = pytest.importorskip("pty", reason="Windows has no such terminals")
    grid = [(x, y) for x in range(60) for y in range(60)]
    lines = [f"v {x / 20} {math.sin(x / 3) * math.cos(y / 4) / 3} {y / 20}" for x, y in grid]
    firsts = (60 * x + y + 1 for x, y in grid if max(x, y) < 59)
    lines += [f"f {at} {at + 1} {at + 61} {at + 60}" for at in firsts]
    (path := tmp_path / "waves.obj").write_text("\n".join(lines))
    screen, terminal = pty.openpty()
    command = start("export", path, stderr=terminal)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        text = b""
        while len(set(re.findall(rb"waves.obj: (\d\d?)%", text))) < 2:
            text += shown.read(1000)  # which raises if the command ends first
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == 130
    command.stdout.close()
    assert files_in(tmp_path) == ["waves.obj"]
