"""Looking at RigidKit's settings without storing them, and who may change them."""

from __future__ import annotations

from typing import Any

from ..settings import GROUP

SURFACES = frozenset({"MESH", "CURVE", "FONT", "SURFACE", "META"})
SOLIDS = SURFACES | {"EMPTY", "ARMATURE"}  # these two hold other objects together as one body


def stored(block: Any, name: str, default: Any = None) -> Any:
    """A setting, or `default` if the block has none. Merely looking at the group would store it."""
    return getattr(block.rigidkit, name) if block.is_property_set(GROUP) else default


def is_editable(block: Any) -> bool:
    """Whether a change to its settings would be saved."""
    override = block.override_library
    return block.library is None and not (override and override.is_system_override)


def is_local(block: Any) -> bool:
    """An override saves changed values, but no new rigid body, property or material slot."""
    return block.library is None and block.override_library is None


def assign(block: Any, **values: Any) -> None:
    """Blender tells nobody when a script changes an add-on's property, so this does."""
    for name, value in values.items():
        setattr(block.rigidkit, name, value)
    block.update_tag()


def chosen(context: Any) -> list[Any]:
    """The selection, the active object first. The panels show that one even if it is unselected."""
    objects = context.view_layer.objects
    active, selected = objects.active, list(objects.selected)
    if not selected:
        return [active] if active else []
    return sorted(selected, key=lambda obj: obj != active)
