"""Awkward names stay text, stay unique and never lead out of the output folder."""

import re
import unicodedata

import pytest
from staging import blender, constraint

from . import readers
from .judging import wrong_answers, wrong_start
from .scenes.answers import SECONDS, Rests
from .scenes.kit import box, fixed, floor, moving, tuned
from .workshop import extents

NAMES = [
    *('say "hi"', "it's", "back\\slash", "two\nlines", " spaced ", "<b>&amp;</b>", "a:b@c%d$e*?"),
    *("a/b", "../../escape", "..\\..\\escape", "/root", "C:\\root", ".", "..", "dot.ted", "end."),
    *("🦊", "🐻", "箱", "caf\u00e9", "cafe\u0301", "x" * 63, "x" * 62 + "y"),
    *("CON", "nul.txt", "Aux", "COM1", "None", "true", "123", "__proto__", "constructor"),
    *("Crate", "crate", "CRATE", "Crate_2", "Crate.001", "Crate_001"),
    # What means something to a target's importer, or stands in our own files.
    *("Gem-noimp", "Gem_col", "Gem-loop", "Gem::Model", '[node name="x"]', "AnimationPlayer"),
]
STEM = "it's 🦊 (v1.2)"
TRIGGER, HINGE, FLAP, POST = 'gate "/"', 'hinge "../x"', "flap/.", "post:%"
TEXT = 'a "quoted" \\ line\n[gd_scene] </script> 🦊'
NOT_ON_WINDOWS = re.compile(
    r'[<>:"\\|?*\x00-\x1f]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I
)


def size(index):
    """Each box has proportions of its own, so none can pass for another."""
    return 0.3 + index / 100, 0.5, 0.4


def place(index, lifted=0.0):
    return index % 7 * 1.5, index // 7 * 1.5, 0.2 + lifted


def build():
    floor()
    for index, name in enumerate(NAMES):
        obj = moving(box(name, size(index), place(index, 0.1)))
        obj.data.materials.append(blender().data.materials.new(name))
        obj[name], obj["text"] = index, TEXT
    tuned(box(TRIGGER, (0.2, 0.2, 0.2), place(0, 0.1)), role="TRIGGER", shape="BOX")
    post = fixed(box(POST, (0.2, 0.2, 1), (-3, 0, 0.5)))
    flap = moving(box(FLAP, (0.6, 0.1, 0.3), (-3, 0, 2)))
    constraint(HINGE, "HINGE", post, flap, at=(-3, 0, 2))


@pytest.fixture(scope="module")
def authored(workshop):
    return workshop.author(STEM, build), extents(workshop.bpy.context.scene)


@pytest.fixture(scope="module")
def export(workshop, authored):
    return workshop.export([authored[0]])[STEM]


def test_every_file_is_in_the_folder_and_any_system_can_hold_it(workshop, authored, export):
    folder = export.stem.parent
    written = {path for path in workshop.folder.rglob("*") if path.is_file()} - {authored[0]}
    written = {path for path in written if path.parent != folder / ".rigidkit"}
    assert written == {path.resolve() for path in export.outputs}
    assert {path.parent for path in written} == {folder, export.file("unreal")}
    assert [path for path in written if NOT_ON_WINDOWS.search(path.name)] == []
    folded = {unicodedata.normalize("NFC", str(path)).casefold() for path in written}
    assert len(folded) == len(written)
    assert len(list(export.file("unreal").iterdir())) >= len(NAMES)


def test_a_reader_finds_each_thing_by_its_name(each_reader, authored, export):
    (reading,) = readers.read_all(each_reader, {STEM: export}, SECONDS).values()
    assert reading.complaints == []
    faults = list(wrong_start(reading, export.scene(), authored[1]))
    if reading.bodies is not None:
        assert reading.bodies.keys() >= {*NAMES, FLAP}
    if reading.simulated:
        answers = {name: Rests(place(index)) for index, name in enumerate(NAMES)}
        faults += wrong_answers(reading, answers | {FLAP: Rests((-3, 0, 2))}, export.scene())
        assert reading.overlaps in (None, {(TRIGGER, NAMES[0])})
    if reading.properties is not None:
        expected = {name: {name: index, "text": TEXT} for index, name in enumerate(NAMES)}
        assert {name: reading.properties.get(name) for name in NAMES} == expected
    assert not faults, "\n".join(faults)
