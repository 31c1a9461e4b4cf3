"""The sizes in docs/limits.md are the code's, and what is past them is refused in words."""

import json
import re

import pytest
from format_examples import DOCS

from rigidkit.engine import Body, Sphere, population, values
from rigidkit.exporter import RigidKitError, config, limits, load
from rigidkit.exporter.blendfile import unpacking
from rigidkit.exporter.formats import properties
from rigidkit.exporter.formats.files import decode, save
from rigidkit.exporter.meshfiles.kinds import Convention
from rigidkit.exporter.scene import Scene, SceneBody
from rigidkit.exporter.settings import Layer
from rigidkit.exporter.targets import glb

SIZES = (DOCS / "limits.md").read_text("utf-8").split("\n## Sizes\n")[1].split("\n## ")[0]
UNITS = {"": 1, "kB": 2**10, "GB": 2**30}


def balls(count):
    return Scene(bodies=tuple(SceneBody(Body(Sphere(1), name=str(n))) for n in range(count)))


def refusal(function, *arguments):
    with pytest.raises(RigidKitError) as caught:
        function(*arguments)
    return f"{caught.value.finding.code}: {caught.value}"


def test_the_page_states_the_limits_of_the_code(bpy):
    from rigidkit.addon.read import instances
    from rigidkit.addon.read import properties as blend_properties

    rows = re.findall(r"^\| (.+?) \| ([\d,e+]+) ?(\w*) \|", SIZES, re.MULTILINE)
    expected = {
        "or mesh file": limits.MOST_FILE_BYTES,
        ".glb": glb._MOST_BYTES + 1,
        "rigidkit.toml": limits.MOST_SETTINGS_BYTES,
        "dotted key": limits.MOST_KEY_PARTS,
        "Bodies": limits.MOST_ENTRIES,
        "Colliders": population.MOST_PIECES,
        "Triangles": population.MOST_TRIANGLES,
        "properties in an export": properties.DEEPEST,
        "properties in a .blend": blend_properties._DEEPEST,
        "instances": instances._DEEPEST,
        "a number": values.LARGEST,
    }
    for (what, figure, unit), (words, limit) in zip(rows, expected.items(), strict=True):
        assert words in what and float(figure.replace(",", "")) * UNITS[unit] == limit
    unpacked = f"{unpacking._ALLOWANCE >> 20} MB plus {unpacking._GREATEST_RATIO} times"
    assert unpacked in " ".join(SIZES.split())


@pytest.mark.parametrize("name", ["level.rk.json", "level.rkb"])
@pytest.mark.parametrize(
    ("limit", "on_saving", "on_loading"),
    [
        ("MOST_FILE_BYTES", "file-too-large", "file-too-large"),
        ("MOST_ENTRIES", "scene-unstorable", "file-invalid"),
    ],
)
def test_what_would_not_load_is_not_saved(
    tmp_path, monkeypatch, name, limit, on_saving, on_loading
):
    path = tmp_path / name
    save(balls(3), path)
    most = 3 if limit == "MOST_ENTRIES" else path.stat().st_size
    monkeypatch.setattr(limits, limit, most)
    assert refusal(save, balls(4), path).startswith(f"{on_saving}: {path}: ")
    assert load(path) == balls(3)
    monkeypatch.setattr(limits, limit, most - 1)
    told = refusal(load, path)
    assert told.startswith(f"{on_loading}: {path}: ") and f"the limit is {most - 1:,}." in told


def test_entries_are_counted_before_any_is_built():
    document = {"format": "rigidkit", "version": 1, "bodies": [0] * 1_000_001, "meshes": [0]}
    assert "At bodies: it has 1,000,001 entries" in refusal(decode, json.dumps(document).encode())


@pytest.mark.parametrize("part", ["a", '"a.\\"b"', " 'a' "])
@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "a = {{{} = 1}}"])
def test_a_deep_key_is_refused_before_it_is_parsed(tmp_path, part, line):
    path = tmp_path / "rigidkit.toml"
    path.write_text(line.format(".".join([part] * 32)))
    assert "is unknown" in refusal(config.read, path)
    path.write_text(line.format(".".join([part] * 33)))
    assert "a key has more than 32 parts" in refusal(config.read, path)


def test_dots_in_names_and_comments_make_no_deep_key(tmp_path):
    names = [f"Wall.{number:03}" for number in range(100)]
    (tmp_path / "rigidkit.toml").write_text(f"# {'.' * 100}\nroles.prop = {json.dumps(names)}")
    assert config.read(tmp_path / "rigidkit.toml").roles == {"prop": tuple(names)}


def test_a_mesh_file_that_is_too_large_is_refused(bpy, tmp_path, monkeypatch):
    from rigidkit.addon import imports

    (tmp_path / "rock.obj").write_text("v 0 0 0\n" * 2)
    monkeypatch.setattr(imports, "MOST_FILE_BYTES", 15)
    told = refusal(imports.read_mesh_file, tmp_path / "rock.obj", Convention(), Layer())
    assert told.startswith("file-too-large") and "rock.obj: The file comes to" in told
