"""An explosion, as a definition."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass

from ... import values
from ...values import settle
from ..fields.mounts import Mounted


@dataclass(frozen=True)
class Explosion(Mounted):
    """One blow, straight away from its position, on every surface that faces it.

    At a distance d, the share (1 - d / radius) ^ falloff of it is left.
    """

    impulse: float = 2000.0  # N s on each m² that faces it; a negative one pulls
    radius: float = 5.0  # m
    _: KW_ONLY
    time: float | None = 0.0  # s after it is added; None: it waits for `detonate`
    falloff: float = 1.0
    max_speed: float = 25.0  # m/s that it gives at most, however light a thing is; fades likewise
    cover: bool = True  # solid bodies shield what lies behind them

    def _check(self) -> None:
        settle(
            self,
            impulse=values.number("impulse", self.impulse),
            radius=values.positive("radius", self.radius),
            time=None if self.time is None else values.number("time", self.time, least=0),
            falloff=values.number("falloff", self.falloff, least=0),
            max_speed=values.positive("max_speed", self.max_speed),
            cover=bool(self.cover),
        )
