"""A vehicle controller, as a definition."""

from __future__ import annotations

from dataclasses import dataclass

from ..base import Controller


@dataclass(frozen=True)
class Tyre:
    """One of a vehicle's wheels."""


@dataclass(frozen=True)
class Vehicle(Controller):
    pass
