"""Names that Godot's importer leaves as they are, so that the .tscn finds its nodes by them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..names import unique_names

# Nodes that we add beside the artist's, each with or without a number, and those of the importer.
SHAPE, PATCH, AREA = "CollisionShape3D", "StaticBody3D", "Area3D"
PLAYER, JOINTS, ANCHOR = "AnimationPlayer", "Joints", "WorldAnchor"
WHEEL, WHEEL_HINT = "VehicleWheel3D", "-wheel"  # the importer makes one of a node that ends so
_OWN = (SHAPE, PATCH, AREA, WHEEL, PLAYER, JOINTS, ANCHOR, "Skeleton3D", "Skin")
_RESERVED = re.compile(rf"({'|'.join(_OWN)})\d*")
# Godot replaces the first six. "$" marks a hint wherever it stands.
_FORBIDDEN = re.compile(r'[.:@/"%$\\\x00-\x1f\x7f]')
# The importer drops or retypes whatever ends in one of these, even before a number.
_HINTS = "noimp|(conv)?col(only)?|rigid|navmesh|occ(only)?|vehicle|wheel|alpha|vcol"
_HINT = re.compile(rf"[-_]+({_HINTS})(?=[\d_ ]*$)", re.IGNORECASE)
_LOOP_HINT = re.compile(r"[-_]+(loop|cycle)(?=(_mode)?[\d_ ]*$)", re.IGNORECASE)


def node_name(name: str) -> str:
    """Crate.001 becomes Crate_001, and front_wheel becomes frontWheel."""
    safe = without_hint(_FORBIDDEN.sub("_", name).strip()) or "Node"
    return f"{safe}_" if _RESERVED.fullmatch(safe) else safe


def node_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    return unique_names(names, node_name, taken)


def without_hint(name: str) -> str:
    return _HINT.sub(lambda found: found[1].capitalize(), name.replace("$", "_"))


def clip_name(name: str) -> str:
    """The importer cuts the end off "Walk_loop", but not off "WalkLoop". Both loop."""
    safe = node_name(name.replace(",", "_").replace("[", "_"))
    return _LOOP_HINT.sub(lambda found: found[1].capitalize(), safe)


def mesh_name(name: str) -> str:
    """The importer puts an underscore before it, which makes a hint of a bare "col"."""
    safe = node_name(name)
    return f"Mesh{safe}" if _HINT.search(f"_{safe}") else safe


def numbered(name: str, index: int) -> str:
    """As the editor numbers siblings."""
    return f"{name}{index + 1}" if index else name
