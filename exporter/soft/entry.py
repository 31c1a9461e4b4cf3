"""A soft body, as the Scene holds it."""

from __future__ import annotations

from dataclasses import dataclass

from ...engine import SoftBody


@dataclass(frozen=True)
class SceneSoftBody:
    body: SoftBody

    @property
    def name(self) -> str:
        return self.body.name
