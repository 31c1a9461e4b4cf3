"""A world's atmosphere."""

from __future__ import annotations

from typing import Any

from ...systems import System


class Atmosphere(System[Any]):
    order = 52
