"""Definitions."""

from __future__ import annotations

from dataclasses import dataclass

from ..base import Surrounding


@dataclass(frozen=True)
class ForceField(Surrounding):
    pass
