"""Game properties and the original names, as node metadata."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ...properties import Property, Reference
from ...scene import Placement, SceneBody
from ..data import Data
from .text import Fields, node_path

KEY = "rigidkit"  # the one entry that is ours: a dictionary
# PROCESS_MODE_DISABLED also takes a body, and those under it, out of the physics.
DISABLED: Fields = {"process_mode": 4, "visible": False}
# What every Godot 4 takes as a key. A leading underscore marks the editor's own entries.
_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


def metadata_of(
    entry: SceneBody | Placement, nodes: Mapping[str, str], data: Data | None = None
) -> Fields:
    """And what disables a template. `nodes` has the node's path for each entry's name."""
    up = "../" * (1 + nodes[entry.name].count("/"))
    values = {key: _value(item, nodes, up) for key, item in entry.properties.items()}
    plain = {key: value for key, value in values.items() if _PLAIN.fullmatch(key) and key != KEY}
    own: Fields = {"name": entry.name}
    if isinstance(entry, SceneBody):
        own |= {"role": entry.role, "actor": entry.actor}
    own |= data or {}
    own["spawns_with"] = entry.spawns_with and node_path(up + nodes[entry.spawns_with])
    own["timers"] = [key for key, item in entry.properties.items() if item.type == "timer"]
    own["properties"] = {key: value for key, value in values.items() if key not in plain}
    plain[KEY] = {key: value for key, value in own.items() if value or key == "name"}
    metadata = {f"metadata/{key}": value for key, value in plain.items()}
    inherits = entry.spawns_with and nodes[entry.name].startswith(f"{nodes[entry.spawns_with]}/")
    return metadata if entry.enabled or inherits else DISABLED | metadata


def _value(item: Property, nodes: Mapping[str, str], up: str) -> object:
    match item.value:
        case None:  # to set a null would remove the entry
            return node_path("")
        case Reference("object", name) if name in nodes:
            return node_path(up + nodes[name])
        case Reference(kind, name):
            return {"kind": kind, "name": name}
        case tuple():
            return [_value(each, nodes, up) for each in item.value]
        case Mapping():
            return {key: _value(each, nodes, up) for key, each in item.value.items()}
        case int() if item.type in ("float", "timer"):
            return float(item.value)
    return item.value
