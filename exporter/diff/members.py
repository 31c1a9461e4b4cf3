"""Any part of a Scene as named values, so that a field that is added is compared unasked."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from ...engine import Hull, Keyframes, TriangleMesh
from ..scene import SceneBody
from ..soft.entry import SceneSoftBody, Surface

_PLAIN_CLASSES = Hull, Keyframes, TriangleMesh  # they keep each argument under its own name


def has_members(value: object) -> bool:
    return is_dataclass(value) or isinstance(value, _PLAIN_CLASSES)


def members(value: Any) -> Mapping[str, Any]:
    """All that a file stores of `value`. An entry's engine body is merged into it."""
    kind: type = type(value)
    own = {name: getattr(value, name) for name in _names(kind)}
    if isinstance(value, SceneBody | SceneSoftBody):
        return {**members(own.pop("body")), **own}
    if isinstance(value, Surface):
        del own["finish"]
    return own


def type_of(value: object) -> str:
    """Such as "cone twist"."""
    inner = value.body if isinstance(value, SceneSoftBody) else value
    letters = (f" {c.lower()}" if c.isupper() else c for c in type(inner).__name__)
    return "".join(letters).strip()


@cache
def _names(kind: type) -> tuple[str, ...]:
    if is_dataclass(kind):
        return tuple(field.name for field in fields(kind) if field.compare)
    return tuple(inspect.signature(kind).parameters)
