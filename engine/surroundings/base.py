"""What all surroundings have."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Surrounding:
    """`World.add` takes any of its subclasses."""

    @property
    def _bodies(self) -> tuple[object, ...]:
        """The bodies that it refers to: their handles or names."""
        return ()
