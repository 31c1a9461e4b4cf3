"""All of a world's vehicles."""

from __future__ import annotations

from typing import Any

from ...systems import System


class Vehicles(System[Any]):
    order = 30
