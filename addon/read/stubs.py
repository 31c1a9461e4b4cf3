"""Constraints, among them Blender's stubs of an old game's joints.

Blender 4.5 and later keep such a joint in the list. It does nothing, has no attributes, and cannot
be removed.
"""

from __future__ import annotations

from typing import Any


def constraints_of(owner: Any) -> list[Any]:
    """Those of an object or a bone, without the stubs."""
    return [constraint for constraint in owner.constraints if not _is_stub(constraint)]


def put_stubs_last(owner: Any) -> None:
    """So that `switch` reaches all the others."""
    constraints = owner.constraints
    for index in reversed(range(len(constraints) - 1)):
        if _is_stub(constraints[index]):
            constraints.move(index, len(constraints) - 1)


def switch(constraints: Any, constraint: Any, name: str, value: bool) -> None:
    """Plain assignment would have Blender check a copy's targets, and find them invalid."""
    flags = [value if each == constraint else getattr(each, name, False) for each in constraints]
    set_flags(constraints, name, flags)


def set_flags(constraints: Any, name: str, flags: list[bool]) -> None:
    """Like `foreach_set`, which raises at the first stub, once it has set all before it."""
    try:
        constraints.foreach_set(name, flags)
    except (AttributeError, RuntimeError):
        if all(hasattr(each, name) for each in constraints):
            raise


def _is_stub(constraint: Any) -> bool:
    return not hasattr(constraint, "type")
