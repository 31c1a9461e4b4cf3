"""A world's fields."""

from __future__ import annotations

from typing import Any

from ...systems import System


class Fields(System[Any]):
    order = 54
