"""One that is in a world."""

from __future__ import annotations

from ...systems import AdditionHandle
from .definition import Explosion
from .system import Explosions


class ExplosionHandle(AdditionHandle[Explosion, Explosions]):
    system = Explosions
