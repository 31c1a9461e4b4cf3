"""All of a world's governors."""

from __future__ import annotations

from typing import Any

from ...systems import System


class Governors(System[Any]):
    order = 20
