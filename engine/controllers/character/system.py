"""All of a world's characters."""

from __future__ import annotations

from typing import Any

from ...systems import System


class Characters(System[Any]):
    order = 40
