"""Recover as a user runs it, and the exports that must agree before and after."""

import json
import math

import staging as s

from rigidkit.exporter import pipeline


def opened(path):
    from rigidkit.addon.opening import load

    load(path, "open")
    return s.blender().data.objects


def recover():
    """The codes of its findings."""
    from rigidkit.addon.recovering.operator import last_outcome

    assert s.blender().ops.rigidkit.recover() == {"FINISHED"}
    return [finding.code for finding in last_outcome().findings]


def save(path):
    s.blender().ops.wm.save_as_mainfile(filepath=str(path))
    return path


def exported(path, scene=None):
    """The native JSON, as the command writes it."""
    from rigidkit.addon.exporting import BlenderPainter
    from rigidkit.addon.files import read_file

    draft = pipeline.draft(read_file(path, scene), ["json"])
    (text,) = draft.finish("level", BlenderPainter)[0].values()
    document = json.loads(text)
    for character in document.get("controllers", ()):  # a default is left out unless rounded
        character.setdefault("turn_rate", 4 * math.pi)
    return document


def assert_alike(old, new, where="", tolerance=2e-5):
    """Blender stores single precision."""
    if isinstance(old, dict):
        assert old.keys() == new.keys(), (where, old.keys() ^ new.keys())
        for key in old:
            assert_alike(old[key], new[key], f"{where}/{key}", tolerance)
    elif isinstance(old, list):
        assert len(old) == len(new), where
        for index, pair in enumerate(zip(old, new, strict=True)) if old != new else ():
            assert_alike(*pair, f"{where}/{index}", tolerance)
    elif isinstance(old, float):
        assert math.isclose(new, old, rel_tol=tolerance, abs_tol=tolerance), (where, old, new)
    else:
        assert new == old, (where, old, new)
