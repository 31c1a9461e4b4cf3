"""A path controller that is in a world."""

from __future__ import annotations

from ..base import ControllerHandle
from .definition import PathFollower
from .system import Followers


class PathFollowerHandle(ControllerHandle[PathFollower, Followers]):
    system = Followers
