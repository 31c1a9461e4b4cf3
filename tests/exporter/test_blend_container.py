"""The .blend container: every layout, and what a bad file gets."""

import gzip
import io
import math
import struct
import sys
import tracemalloc

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from blend_writing import Item, packed
from old_blends import LAYOUTS, PACKINGS, RIGID, SOFT, OldFile, Timer, box
from rigidkit.exporter.blendfile.blocks import Header, read_header
from rigidkit.exporter.blendfile.unpacking import Content
from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.legacy.game import Link
from rigidkit.exporter.legacy.reading import game_in, read_game
from rigidkit.exporter.properties import Property


def level(version=(249, 2), *layout, **options):
    old = OldFile(version, *layout, **options)
    cube = old.mesh("Cube", *box(), materials=[old.material("Ice")], solid=[1, 1, 0, 1, 1, 1])
    properties = {"hp": -7, "speed": 2.5, "tag": "loot", "age": Timer(0.25), "on": True}
    crate = old.object("Crate", cube, RIGID, "hull", properties, mass=3.5, bricks=2)
    flag = old.object("Flag", cube, SOFT, soft={"linStiff": 1}, parent=crate)
    old.joint(crate, flag, "hinge", pivot=(1, 2, 3))
    old.joint(flag, old.linked("//pole.blend", b"OB", "Pole"), "ball")
    return old


def game(data):
    return game_in(io.BytesIO(data))


def refusal(data):
    with pytest.raises(RigidKitError) as caught:
        game(data)
    return caught.value.finding


WHOLE = level().bytes()
FIRST_LENGTH = 16  # where the first block's length is, in a classic file


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize(
    "old",
    [*(level((249, 2), *layout) for layout in LAYOUTS), level((500, 1), upbge=50, wide=True)],
    ids=["32-little", "64-little", "32-big", "64-big", "wide"],
)
def test_every_layout_and_packing_gives_the_same_game(old, packing):
    found = game(old.bytes(packing))
    crate = found.objects["Crate"]
    assert (found.version, found.findings) == (old.version, ())
    assert (crate.physics, crate.bounds, crate.mass, crate.logic_bricks) == (
        "rigid",
        "hull",
        3.5,
        2,
    )
    assert crate.properties == {
        "hp": Property("int", -7),
        "speed": Property("float", 2.5),
        "tag": Property("string", "loot"),
        "age": Property("timer", 0.25),
        "on": Property("bool", True),
    }
    assert (crate.joints[0].target, crate.joints[0].pivot) == (Link("Flag"), (1, 2, 3))
    assert found.objects["Flag"].joints[0].target == Link("Pole", "//pole.blend")
    if not old.upbge:
        assert found.solid_faces["Cube"].tolist() == [True, True, False, True, True, True]


@pytest.mark.parametrize(
    ("start", "header"),
    [
        (b"BLENDER_V242", Header(242, 4, ">")),
        (b"BLENDER-v405", Header(405, 8, "<")),
        (b"BLENDER17-01v0502", Header(502, 8, "<", wide=True)),
    ],
)
def test_headers(start, header):
    assert read_header(Content(io.BytesIO(start))) == header


def test_the_last_block_may_be_cut_short_as_early_versions_wrote_it():
    assert "Crate" in game(WHOLE[: WHOLE.rindex(b"ENDB") + 8]).objects


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_modern_file_is_known_from_its_start(packing):
    assert game(packed(OldFile((405, 0)).bytes()[:100], packing)) is None


def test_a_file_with_no_game_flags_is_no_game():
    assert game(WHOLE.replace(b"gameflag\0", b"somethin\0")) is None


def test_an_address_need_only_be_unique_within_a_data_block():
    old = OldFile(pointer=4)
    for name in "AB":
        old.object(name, properties={"owner": f"of {name}"})
    data, *catalog = old.bytes().partition(b"DNA1")
    first, second = (data[data.index(text) - 12 :][:4] for text in (b"of A", b"of B"))
    objects = game(b"".join([data.replace(second, first), *catalog])).objects
    assert [one.properties["owner"].value for one in objects.values()] == ["of A", "of B"]


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_file_cut_anywhere_is_truncated(packing):
    data = packed(WHOLE, packing)
    codes = {refusal(data[:length]).code for length in [0, *range(4, len(data) - 40, 53)]}
    assert codes == {"file-truncated"}


@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        (b"\x89PNG" + bytes(50), "file-wrong-kind", "not a .blend"),
        (gzip.compress(b"a letter"), "file-wrong-kind", "not a .blend"),
        (b"version https://git-lfs.github.com/spec/v1", "file-wrong-kind", "Git LFS"),
        (b"BLENDER17-02v0903" + bytes(50), "file-too-new", "Blender 9.3"),
        (b"BLENDER?v279" + WHOLE[12:], "file-damaged", "header"),
        (b"\x1f\x8b\x08" + bytes(7) + b"\xff" * 50, "file-damaged", "unpacked"),
        (b"\x28\xb5\x2f\xfd" + b"\xff" * 50, "file-damaged", "unpacked"),
        (WHOLE[:FIRST_LENGTH] + b"\xff" * 4 + WHOLE[20:], "file-damaged", "negative"),
        (WHOLE.replace(b"DNA1", b"????"), "file-damaged", "does not describe"),
        (WHOLE.replace(b"TLEN", b"????"), "file-damaged", "does not add up"),
        (WHOLE.replace(b"loc[3]", b"loc[9]"), "file-damaged", "does not add up"),
        (WHOLE.replace(b"\0float\0", b"\0flout\0"), "file-damaged", "wrong type"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_told_what_is_wrong(data, code, words):
    finding = refusal(data)
    assert (finding.code, words in finding.message) == (code, True)


def test_an_error_names_the_file(tmp_path):
    (tmp_path / "cut.blend").write_bytes(WHOLE[:99])
    for name, code in [("cut.blend", "file-truncated"), ("none.blend", "file-unreadable")]:
        with pytest.raises(RigidKitError) as caught:
            read_game(tmp_path / name)
        assert (caught.value.path, caught.value.finding.code) == (str(tmp_path / name), code)


def test_without_zstandard_the_error_says_what_to_install(monkeypatch):
    data = packed(WHOLE, "zstd")
    monkeypatch.setitem(sys.modules, "zstandard", None)
    assert "`zstandard`" in refusal(data).remedy


def test_a_list_that_runs_in_a_circle():
    old = OldFile()
    first, last = old.object("Crate", properties={"a": 1, "b": 2})["prop"]
    last["next"] = first
    assert "circle" in refusal(old.bytes()).message


def test_parents_in_a_circle():
    old = OldFile((247, 9))
    first = old.object("A")
    first["parent"] = old.object("B", parent=first)
    assert set(game(old.bytes()).objects) == {"A", "B"}


def test_pointers_that_lead_nowhere_are_told():
    old = OldFile()
    crate = old.object("Crate", properties={"tag": "loot", "lost": 1})
    crate["prop"][0].update(next=8, poin=16)
    old.joint(crate, 24, "ball")
    found = game(old.bytes())
    assert found.objects["Crate"].properties == {"tag": Property("string", "")}
    assert found.objects["Crate"].joints[0].target is None
    assert [(one.code, one.object) for one in found.findings] == [
        ("game-value-unusable", "Crate")
    ] * 3


def test_pointers_that_lead_to_the_wrong_thing():
    old = OldFile()
    old.joint(old.object("Crate"), old.material("Ice"), "ball")
    assert "wrong kind of data-block" in refusal(old.bytes()).message
    old = OldFile()
    old.object("Crate", prop=[Item("bSensor")])
    assert "in the place of a 'bProperty'" in refusal(old.bytes()).message


@pytest.mark.parametrize("count", [7, -1, 2**31 - 1])
def test_more_faces_than_there_are(count):
    old = OldFile((249, 2))
    old.mesh("Cube", *box(), solid=[0] * 6)["totface"] = count
    assert "not as long as its count" in refusal(old.bytes()).message


def test_a_length_is_not_believed_before_its_data_comes():
    data = WHOLE[:FIRST_LENGTH] + struct.pack("<i", 2**31 - 1) + WHOLE[20:]
    tracemalloc.start()
    try:
        assert refusal(data).code == "file-truncated"
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("length", [0, 2**31 - 1], ids=["endless blocks", "one huge block"])
def test_a_few_bytes_that_unpack_to_gigabytes(length):
    start = zstandard.compress(b"BLENDER-v279TEST" + struct.pack("<i", length))
    assert (
        "unpacks to far more" in refusal(start + zstandard.compress(bytes(1 << 22)) * 600).message
    )


@given(st.randoms(use_true_random=True), st.sampled_from([WHOLE, level((279, 0), 4, ">").bytes()]))
def test_any_damage_gives_a_game_or_a_clear_error(random, whole):
    for _ in range(4):
        data = bytearray(whole)
        for _ in range(random.choice([1, 3, 20])):
            data[random.randrange(len(data))] = random.choice([0, 1, 255, random.randrange(256)])
        try:
            found = game(data)
        except RigidKitError as error:
            assert error.finding.code.startswith("file-") and error.finding.remedy
        else:
            assert found is None or all(math.isfinite(one.mass) for one in found.objects.values())
