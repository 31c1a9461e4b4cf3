"""A world's waters."""

from __future__ import annotations

from typing import Any

from ...systems import System


class Waters(System[Any]):
    order = 50
