"""A governor controller, as a definition."""

from __future__ import annotations

from dataclasses import dataclass

from ..base import Controller


@dataclass(frozen=True)
class Patrol:
    """A curve to go along."""


@dataclass(frozen=True)
class Follow:
    """A body to go after."""


@dataclass(frozen=True)
class Governor(Controller):
    pass
