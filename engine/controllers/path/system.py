"""All of a world's followers."""

from __future__ import annotations

from typing import Any

from ...systems import System


class Followers(System[Any]):
    order = 10
