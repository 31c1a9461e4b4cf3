"""Definitions."""

from __future__ import annotations

from dataclasses import dataclass

from ..base import Surrounding


@dataclass(frozen=True)
class Explosion(Surrounding):
    pass
