"""Definitions."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Pin:
    pass


@dataclass(frozen=True)
class SoftBody:
    name: str = ""


@dataclass(frozen=True)
class Rope(SoftBody):
    pass


@dataclass(frozen=True)
class Cloth(SoftBody):
    pass


@dataclass(frozen=True)
class Particles(SoftBody):
    pass
