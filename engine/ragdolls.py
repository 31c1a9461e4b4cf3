"""Ragdolls: limbs, as bodies and joints."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Limb:
    pass


@dataclass(frozen=True)
class Ragdoll:
    pass
