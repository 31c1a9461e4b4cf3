"""Definitions."""

from __future__ import annotations

from dataclasses import dataclass

from ..base import Surrounding


@dataclass(frozen=True)
class Air(Surrounding):
    pass
