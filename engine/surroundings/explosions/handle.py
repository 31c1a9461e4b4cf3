"""An explosion that is in a world."""

from __future__ import annotations

from ...values import Vector
from ..fields.mounts import MountedHandle
from .definition import Explosion
from .system import Explosions


class ExplosionHandle(MountedHandle[Explosion, Explosions]):
    """`World.add` makes it. It stays in the world when it is spent, and can go off again."""

    _system = Explosions

    @property
    def spent(self) -> bool:
        """Whether it has gone off."""
        explosions, row = self._record()
        return bool(explosions.spent[row])

    @property
    def position(self) -> Vector:
        """In the world."""
        explosions, row = self._record()
        x, y, z = explosions.centers(self._world._simulation)[:, row].tolist()
        return x, y, z

    def detonate(self) -> None:
        """Set it off at the end of the next tick, in place of its `time`."""
        explosions, row = self._record()
        explosions.due[row] = 0
