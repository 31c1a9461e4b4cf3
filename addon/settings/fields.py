"""How RigidKit declares its properties."""

from __future__ import annotations

from typing import Any

from bpy.props import FloatProperty


def field(kind: Any, name: str, description: str, **more: Any) -> Any:
    """A property that takes no keyframes, and that a library override may change."""
    more.setdefault("options", set())
    more.setdefault("override", {"LIBRARY_OVERRIDABLE"})
    return kind(name=name, description=description, **more)


def length(name: str, description: str, default: float, least: float = 1e-4) -> Any:
    return field(FloatProperty, name, description, default=default, min=least, unit="LENGTH")


def amount(name: str, description: str, default: float, **more: Any) -> Any:
    """A number that is not negative, and that Blender has no unit for."""
    return field(FloatProperty, name, description, default=default, min=0.0, max=1e9, **more)


def share(name: str, description: str, default: float) -> Any:
    return field(
        FloatProperty, name, description, default=default, min=0.0, max=1.0, subtype="FACTOR"
    )
