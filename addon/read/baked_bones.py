"""What a bake replaces on a ragdoll's bones, and how that is put back.

The bake's record holds it as JSON: the earlier value at each data path that the bake keys, and the
drivers that it has muted, as they would overrule those keys.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import Any

from .stubs import switch
from .text import name_of

_TAKEN_OVER = re.compile(
    r'pose\.bones\["(?:[^"\\]|\\.)*"\]\.'
    r'(?:location|scale|rotation_\w+|constraints\[".*"\]\.(?:enabled|mute))'
)


def is_bone_path(path: str) -> bool:
    """Whether it leads to a bone's transform, or to the switch of a bone's constraint."""
    return _TAKEN_OVER.fullmatch(path) is not None


def take_over_bones(obj: Any, record: Any, paths: Iterable[str]) -> None:
    """Make way for keys at `paths`."""
    found = {path: obj.path_resolve(path) for path in paths}
    values = {path: [each] if isinstance(each, bool) else each[:] for path, each in found.items()}
    drivers = [each for each in _drivers(obj) if is_bone_path(_target(each)[0]) and not each.mute]
    record.bones = json.dumps({"values": values, "drivers": list(map(_target, drivers))})
    mute_drivers(obj, record, True)


def mute_drivers(obj: Any, record: Any, mute: bool) -> None:
    targets = json.loads(record.bones)["drivers"] if record.bones else ()
    for driver in _drivers(obj) if targets else ():
        if _target(driver) in targets:
            driver.mute = mute


def restore_bones(obj: Any, record: Any) -> None:
    """On an armature or its copy. A bone that has since been renamed or deleted is passed by."""
    for path, values in json.loads(record.bones)["values"].items() if record.bones else ():
        for index, value in enumerate(values):
            assign_bone(obj, path, index, value)
    mute_drivers(obj, record, False)


def assign_bone(obj: Any, path: str, index: int, value: float) -> None:
    """Write `value` where a curve would. As in Blender, a path that leads nowhere is passed by."""
    owner, _, name = path.rpartition(".")
    try:
        if name in ("enabled", "mute"):
            constraints = obj.path_resolve(owner.rpartition('.constraints["')[0]).constraints
            switch(constraints, obj.path_resolve(owner), name, value >= 1)
        elif name != "rotation_mode":
            getattr(obj.path_resolve(owner), name)[index] = value
    except (ValueError, IndexError):
        return


def _drivers(obj: Any) -> Any:
    return obj.animation_data.drivers if obj.animation_data else ()


def _target(driver: Any) -> list[Any]:
    return [name_of(driver, "data_path"), driver.array_index]
