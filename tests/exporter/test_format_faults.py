"""What the readers say of files that are harmed, foreign, or edited by hand."""

import copy
import json
import random
import re
import struct
import zlib

import jsonschema
import pytest
from format_examples import CORE, DOCS, FROZEN
from hypothesis import given
from hypothesis import strategies as st

from rigidkit.exporter import RigidKitError, load
from rigidkit.exporter.formats.files import decode, encode

TEXT = (FROZEN / "version_1.rk.json").read_bytes()
BINARY = (FROZEN / "version_1.rkb").read_bytes()


def refusal(data):
    with pytest.raises(RigidKitError) as caught:
        decode(data.encode() if isinstance(data, str) else bytes(data))
    return caught.value


def resealed(data):
    """With a checksum that fits again, so that the checks behind it are reached."""
    return data[:12] + struct.pack("<I", zlib.crc32(data[16:])) + data[16:]


def survives(data):
    """Whether it loads. What loads can be saved again, and the only other end is our error."""
    try:
        scene = decode(bytes(data))
    except RigidKitError:
        return False
    assert decode(encode(scene, ["binary"])[".rkb"]) == scene
    return True


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them_load_alike(encoding):
    assert decode(TEXT.decode().replace("\n", "\r\n").encode(encoding)) == decode(TEXT)


@pytest.mark.parametrize("data", [TEXT.rstrip(), BINARY], ids=["json", "binary"])
def test_a_file_cut_anywhere_is_called_truncated(data):
    assert {refusal(data[:size]).finding.code for size in range(len(data))} == {"file-truncated"}


def test_any_changed_bit_of_the_binary_is_noticed():
    for index in range(len(BINARY)):
        data = bytearray(BINARY)
        data[index] ^= 1 << index % 8
        code = refusal(data).finding.code
        assert code == "file-damaged" or index < 32


@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        (BINARY + b"\0", "file-damaged", "its header says"),
        (BINARY.replace(b"\r\n", b"\n"), "file-damaged", "copied as text"),
        (BINARY[:8] + b"\2" + BINARY[9:], "file-too-new", "version 2"),
        (CORE.replace('"version": 1', '"version": 2, "ropes": []'), "file-too-new", "version 2"),
        (b"BLENDER-v402", "file-wrong-kind", "a .blend file"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "file-wrong-kind", "other kind"),
        (b"version https://git-lfs.example/spec/v1\n", "file-wrong-kind", "git lfs pull"),
        ('{"asset": {"version": "2.0"}}', "file-wrong-kind", '"format": "rigidkit"'),
        (CORE.replace("rigidkit", "RigidKit"), "file-wrong-kind", 'is "RigidKit", not "rigidkit"'),
        (CORE.replace('"mass": 8', '"mass":\u00a08'), "file-damaged", "a no-break space"),
        ("Dear diary", "file-wrong-kind", "other kind"),
        (CORE.replace("Chest", "Café").encode("latin-1"), "file-damaged", "line 8 is not UTF-8"),
        (CORE.replace('"mass": 8,', '"mass": 8'), "file-damaged", "line 9, column"),
        (CORE.replace('"joints": []', '"joints": [],'), "file-damaged", "no comma"),
        ("// mine\n" + CORE, "file-damaged", "no comments"),
        (CORE.replace('"mass": 8', '"mass": 8, "mass": 9'), "file-damaged", '"mass" stands twice'),
        (CORE.replace('"mass": 8', '"mass": ' + "9" * 5000), "file-damaged", "digits"),
        (CORE.replace("[]", "[" * 200_000 + "]" * 200_000), "file-damaged", "too deeply"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_each_kind_of_bad_file_has_its_own_error(tmp_path, data, code, words):
    path = tmp_path / "level.rkb"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    with pytest.raises(RigidKitError) as caught:
        load(path)
    assert caught.value.finding.code == code
    assert words in str(caught.value) and str(caught.value).startswith(str(path))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(RigidKitError, match=r"gone\.rkb: Cannot read it"):
        load(tmp_path / "gone.rkb")


NESTED = '{"type": "array", "value": [' * 65 + "]}" * 65


@pytest.mark.parametrize(
    ("good", "bad", "words"),
    [
        ('"mass"', '"Mas"', 'Chest: At bodies[0]: the key "Mas" is unknown. Did you mean "mass"?'),
        ('"joints"', '"bodys"', 'Did you mean "bodies"?'),
        ('"box"', '"Box"', 'shapes[0].type: "Box" is not a known choice. Did you mean "box"?'),
        ('"name": "Chest",', "", 'bodies[0]: the key "name" is missing'),
        ('"mass": 8', '"mass": "8"', 'bodies[0].mass: expected a number, not "8"'),
        ('"mass": 8', '"mass": true', "bodies[0].mass: expected a number, not true"),
        ('"mass": 8', '"mass": NaN', "bodies[0].mass: expected a number from 0"),
        ('"mass": 8', '"mass": 0', "a dynamic body's mass"),
        ('"trigger": false', '"trigger": 0', "bodies[0].trigger: expected true or false"),
        ('"shape": 0', '"shape": 2', "bodies[0].colliders[0].shape: there is no shapes[2]"),
        ('"shape": 0', '"shape": -1', "bodies[0].colliders[0].shape: expected a whole"),
        ("[0, 0, 4]", "[0, 4]", "bodies[0].position: expected a list of 3, not a list of 2"),
        ("[0, 1, 2]", "[0, 1, 3]", "meshes[0].indices[2]: there is no vertex 3"),
        ("[0, 1, 2]", "[0, 1.5, 2]", "meshes[0].indices[1]: expected a whole number"),
        ("[0, 1, 2]", "[0, true, 2]", "meshes[0].indices[1]: expected a number"),
        ("[0, 1, 2]", "[0, 1]", "meshes[0].indices: expected a multiple of 3"),
        ("[0, 1, 2]", '[0, 1, 2], "uvs": [0, 0]', "meshes[0].uvs: expected values for 3"),
        ("[0, 1, 2]", '[0, 1, 2], "parts": [{"first": 0, "count": 2}]', "cover 2 of 1"),
        ("[0, 1, 2]", '[0, 1, 2], "parts": [{"first": 1, "count": 1}]', "parts[0].first"),
        ("0, 2, 0],", "0, 1e39, 0],", "meshes[0].positions[7]"),
        ("0, 2, 0],", "4, 0, 0],", "At shapes[1]"),
        ('"value": 7', '"value": 7.5', "properties.gold.value: expected a whole number"),
        ('"value": 7', '"of": "int", "value": 7', 'only an array has the key "of"'),
        ('{"type": "int", "value": 7}', NESTED, "nested more than 64 deep"),
        ('"joints": []', '"joints": [{}]', "At joints"),
        ('"joints": []', '"joints": [{"type": "ball", "body": "Lid"}]', 'no body is named "Lid"'),
        ('"joints": []', '"joints": [{"type": "ball", "body": null}]', "must differ"),
        ('"joints": []', '"markers": [{"name": "Chest"}]', "markers[0]: bodies[0] already has"),
        ('"joints": []', '"markers": [{"name": "M", "rotation": [0, 0, 0, 0]}]', "not zero"),
    ],
    ids=lambda value: value[:24],
)
def test_a_wrong_value_is_named_with_its_place(good, bad, words):
    assert good in CORE
    error = refusal(CORE.replace(good, bad))
    assert error.finding.code == "file-invalid"
    assert words in str(error)


@pytest.mark.parametrize(
    ("bad", "words"),
    [(b'"offset":17,"count":12', "multiple of 16"), (b'"offset":0,"count":9999', "past the")],
)
def test_arrays_of_the_binary_must_lie_where_they_can(bad, words):
    data = re.sub(rb'"offset":\d{3},"count":12', bad.ljust(23), BINARY, count=1)
    assert words in str(refusal(resealed(data)))


@pytest.mark.parametrize("data", [TEXT, BINARY], ids=["json", "binary"])
def test_random_damage_gives_a_scene_or_our_error(data):
    rng = random.Random(2)
    loaded = 0
    for _ in range(400):
        harmed = bytearray(data)
        harmed[rng.randrange(32, len(data))] = rng.choice([rng.randrange(256), *b'019-"[{\xff'])
        loaded += survives(resealed(harmed) if data is BINARY else harmed)
    assert 0 < loaded < 200


def places(value, path=()):
    """The path to every value in a document."""
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(min(len(value), 7)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


DOCUMENT = json.loads(TEXT)
STRANGERS = [None, True, -1, 0, 0.5, 2**40, 10**400, "", "box", [], [[]], {}, {"type": []}]


def with_value(path, value):
    document = copy.deepcopy(DOCUMENT)
    holder = document
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return document


def test_a_strange_value_in_any_place_gives_a_scene_or_our_error():
    rng = random.Random(3)
    outcomes = {
        survives(json.dumps(with_value(path, rng.choice(STRANGERS))).encode())
        for path in places(DOCUMENT)
    }
    assert outcomes == {True, False}


@given(st.sampled_from(list(places(DOCUMENT))), st.sampled_from(STRANGERS))
def test_the_reader_takes_nothing_that_the_schema_refuses(path, value):
    document = with_value(path, value)
    if survives(json.dumps(document).encode()):
        schema = json.loads((DOCS / "rigidkit.schema.json").read_bytes())
        assert jsonschema.Draft202012Validator(schema).is_valid(document)
