"""A world's softbodies."""

from __future__ import annotations

from typing import Any

from ..systems import System


class SoftBodies(System[Any]):
    order = 70
