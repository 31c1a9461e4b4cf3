"""A world's explosions."""

from __future__ import annotations

from typing import Any

from ...systems import System


class Explosions(System[Any]):
    order = 56
