"""Looking for a feature's settings. Merely touching a group would store it in the user's file."""

from __future__ import annotations

from typing import Any

GROUP = "rigidkit"


def stated(block: Any, name: str) -> Any:
    """The group or the list `block.rigidkit.name`, or None if the block does not store it."""
    is_stored = block.is_property_set(GROUP) and block.rigidkit.is_property_set(name)
    return getattr(block.rigidkit, name) if is_stored else None


def enabled(block: Any, name: str) -> Any:
    """As `stated`, but None too if the group's `enabled` is off."""
    group = stated(block, name)
    return group if group and group.enabled else None
