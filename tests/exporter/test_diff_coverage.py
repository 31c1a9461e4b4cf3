"""Whatever a Scene holds, a change to it is told. The fields are found by reflection."""

import copy
import dataclasses
import json

import numpy as np
import pytest
from format_examples import FROZEN, version_1

from rigidkit.exporter import load
from rigidkit.exporter.diff.comparing import compare
from rigidkit.exporter.scene import Scene

# No file stores these, or another field does.
NOT_STORED = {"sources", "finish", "blended", "Body.shape", "Body.material"}


def fields_of(value):
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
    else:  # all but what is cached
        names = [n for n in vars(value) if n[0] != "_" and not hasattr(type(value), n)]
    return [n for n in names if not {n, f"{type(value).__name__}.{n}"} & NOT_STORED]


def with_field(value, name, item):
    """Past the checks, so that any one field can change alone."""
    result = copy.copy(value)
    for cached in ("_value", "_digest", "_flat_targets"):
        vars(result).pop(cached, None)
    vars(result)[name] = item
    return result


def edits(value, path, seen):
    """Copies of `value` that each differ in one leaf, once for each field of each class."""
    if isinstance(value, bool):
        yield path, not value
    elif isinstance(value, int | float):
        yield path, value + 1 if isinstance(value, int) else value * 1.01 + 0.37
    elif isinstance(value, str):
        yield path, value + "x"
    elif isinstance(value, np.ndarray):
        if value.size:
            edited = value.copy()
            edited.flat[-1 if path.endswith("weights") else 0] += 1
            yield path, edited + 1000 if path.endswith("targets") else edited
    elif isinstance(value, dict):
        for key, item in value.items():
            for where, edited in edits(item, f"{path}.{key}", set()):
                yield where, value | {key: edited}
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            for where, edited in edits(item, f"{path}.{index}", seen):
                yield where, (*value[:index], edited, *value[index + 1 :])
    elif value is not None:
        for name in fields_of(value):
            item = getattr(value, name)
            is_leaf = isinstance(item, int | float | str | np.ndarray)
            if is_leaf and (type(value), name) in seen:
                continue
            is_numbers = isinstance(item, tuple) and item and isinstance(item[0], int | float)
            if is_numbers and (type(value), name) in seen:
                continue
            if is_leaf or is_numbers:
                seen.add((type(value), name))
            for where, edited in edits(item, f"{path}.{name}", seen):
                yield where, with_field(value, name, edited)


def is_without_effect(path):
    """A quaternion that is only scaled is the same rotation."""
    return path.endswith("rotation.3") or path == ".scenery.0.rotation.1"


def test_a_change_to_any_field_is_told():
    scene = version_1()
    tried = [(path, new) for path, new in edits(scene, "", set()) if not is_without_effect(path)]
    assert {path.split(".")[1] for path, _ in tried} == {f.name for f in dataclasses.fields(Scene)}
    assert len(tried) > 500
    missed = []
    for path, edited in tried:
        found = compare(scene, edited)
        json.dumps([dataclasses.asdict(each) for each in found], allow_nan=False)
        if not (found and all(each.text() for each in found)):
            missed.append(path)
    assert missed == []


@pytest.mark.parametrize("name", ["version_1.rkb", "version_1.rk.json"])
def test_a_scene_is_the_same_as_its_files(name):
    assert compare(version_1(), load(FROZEN / name)) == []


def test_everything_can_be_added_and_removed():
    scene = version_1()
    count = sum(len(part) for part in vars(scene).values() if isinstance(part, tuple))
    empty = Scene(scene.settings)
    assert [each.status for each in compare(empty, scene)] == ["added"] * count
    assert [each.status for each in compare(scene, empty)] == ["removed"] * count
