"""Which role a collection gives, and what each role means."""

from __future__ import annotations

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Literal, get_args

from ..settings import Role
from ..source import SourceCollection
from .hints import stem

MOVING: tuple[Role, ...] = ("prop", "actor", "projectile")
SENSING: tuple[Role, ...] = ("collectible", "trigger", "water")

_BY_NAME: dict[str, Role] = {role + end: role for role in get_args(Role) for end in ("", "s")}


def collection_role(
    collection: SourceCollection, patterns: Mapping[Role, tuple[str, ...]]
) -> Role | Literal["none"] | None:
    """The panel's choice, else that of the user's patterns, else that of the usual names."""
    if collection.role is not None:
        return collection.role
    name = collection.name.strip().casefold()
    for role, globs in patterns.items():
        for glob in map(str.casefold, globs):
            # A name such as "Rocks [big]" is taken at its word, too.
            if any(text == glob or fnmatchcase(text, glob) for text in (name, stem(name))):
                return role
    return _BY_NAME.get(stem(name))
