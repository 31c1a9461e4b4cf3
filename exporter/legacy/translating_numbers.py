"""An old file's numbers, as Blender would store them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..findings import Finding
from .stored import unusable

MOST = 1e9  # what RigidKit's settings take at most
LEAST_MASS = 0.001  # kg, Blender's own limit


def within(value: float, least: float = 0.0, most: float = MOST) -> float:
    """The number that the artist typed, where the file has its float32. NaN gives `least`."""
    return float(str(np.float32(min(value, most) if value > least else least))) + 0.0


@dataclass(frozen=True)
class Ranges:
    """`within`, for a number that has an effect: it tells of one that it had to change."""

    owner: str | None
    findings: list[Finding]

    def __call__(self, what: str, value: float, least: float = 0.0, most: float = MOST) -> float:
        kept = within(value, least, most)
        if not least <= value <= most:
            message = f"Its {what} of {value:g} is out of range, so {kept:g} is used."
            self.findings.append(unusable(self.owner, message))
        return kept
