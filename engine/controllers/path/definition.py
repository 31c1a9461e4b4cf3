"""A path controller, as a definition."""

from __future__ import annotations

from dataclasses import dataclass

from ..base import Controller


@dataclass(frozen=True)
class PathFollower(Controller):
    pass
