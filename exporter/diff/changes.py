"""The result of a comparison."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "world", "body", "scenery", "marker", "soft_body", "joint", "controller", "surrounding"
]


@dataclass(frozen=True)
class Change:
    """One value that differs."""

    field: str  # its path, such as "colliders.0.material.friction"
    old: object  # plain data, in the Scene's units; a mesh or a long list is only described
    new: object
    text: str  # "mass 10 → 12 kg"
    derived: bool = False  # it follows from another change, as inertia does from mass


@dataclass(frozen=True)
class Difference:
    """One thing that was added, removed or changed."""

    kind: Kind
    name: str  # a controller or water goes by its body's
    status: Literal["added", "removed", "changed"]
    changes: tuple[Change, ...] = ()
    description: str = ""  # of what was added or removed

    def text(self, with_derived: bool = False) -> str:
        if self.status != "changed":
            return f"{self.status} ({self.description})"
        told = (change.text for change in self.changes if with_derived or not change.derived)
        return "; ".join(dict.fromkeys(told))
