"""Godot's text format for scenes, .tscn, version 3: that of every Godot 4."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ....engine.values import Quaternion
from ...rotations import rotation_matrix
from ..ownership import MAKER

Fields = dict[str, object]  # a node's or a resource's properties, in the order that they are set

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f]")
_DIGITS = 7  # as many as Godot's float32 is sure of
_ROTATION_DECIMALS = 9  # well under float32's step, and over float64's noise


@dataclass(frozen=True)
class Code:
    """A value that is spelt already."""

    text: str


class SceneText:
    """A scene that inherits another, its `model`, whose nodes it may change and add to."""

    def __init__(self, root: str, model: str) -> None:
        self._model = _section("ext_resource", {"type": "PackedScene", "path": model, "id": "1"})
        self._resources: dict[tuple[str, str], str] = {}
        self._counts: Counter[str] = Counter()
        self._nodes = [_section("node", {"name": root, "instance": Code('ExtResource("1")')})]

    def resource(self, kind: str, fields: Fields) -> Code:
        """A reference to it. Equal resources are stored once."""
        key = kind, _lines(fields)
        if key not in self._resources:
            self._counts[kind] += 1
            self._resources[key] = f"{kind}_{self._counts[kind]}"
        return Code(f'SubResource("{self._resources[key]}")')

    def add(self, kind: str, name: str, parent: str, fields: Fields) -> None:
        head = _section("node", {"name": name, "type": kind, "parent": parent})
        self._nodes.append(head + _lines(fields))

    def change(self, path: str, fields: Fields) -> None:
        """Sets properties of one of the model's nodes."""
        parent, _, name = path.rpartition("/")
        head = _section("node", {"name": name, "parent": parent or "."})
        self._nodes.append(head + _lines(fields))

    def encode(self) -> bytes:
        head = _section("gd_scene", {"format": 3})
        head += f"; Written by {MAKER}. The next export replaces it: inherit it or instance it.\n"
        resources = (
            _section("sub_resource", {"type": kind, "id": name}) + lines
            for (kind, lines), name in self._resources.items()
        )
        return "\n".join([head, self._model, *resources, *self._nodes]).encode()


def spelt(value: object) -> str:
    match value:
        case Code(text):
            return text
        case None:
            return "null"
        case bool():
            return "true" if value else "false"
        case int():
            return str(value)
        case float():
            return repr(float(value) + 0.0)
        case str():
            escaped = value.replace("\\", "\\\\").replace('"', '\\"')
            return '"' + _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", escaped) + '"'
        case Mapping():
            return "{" + ", ".join(f"{spelt(k)}: {spelt(v)}" for k, v in value.items()) + "}"
        case Sequence():
            return "[" + ", ".join(map(spelt, value)) + "]"
    raise TypeError(f"a .tscn cannot hold {value!r}")


def real(value: float) -> float:
    """Without the digits that Godot would drop, and that would only clutter the inspector."""
    return float(f"{value:.{_DIGITS}g}")


def numbers(kind: str, values: ArrayLike) -> Code:
    """A vector, a transform or a packed array, from its numbers in Godot's order."""
    flat = (np.asarray(values, np.float64).ravel() + 0.0).tolist()
    return Code(f"{kind}({', '.join([f'{value:.{_DIGITS}g}' for value in flat])})")


def vector3(values: ArrayLike) -> Code:
    return numbers("Vector3", values)


def transform(position: Sequence[float], rotation: Quaternion) -> Code:
    basis = rotation_matrix(rotation).round(_ROTATION_DECIMALS)
    return numbers("Transform3D", [*basis.ravel().tolist(), *position])


def node_path(path: str) -> Code:
    return Code(f"NodePath({spelt(path)})")


def string_name(name: str) -> Code:
    return Code(f"&{spelt(name)}")


def _section(tag: str, attributes: Fields) -> str:
    return f"[{tag} {' '.join(f'{key}={spelt(value)}' for key, value in attributes.items())}]\n"


def _lines(fields: Fields) -> str:
    return "".join(f"{key} = {spelt(value)}\n" for key, value in fields.items())
