"""A force field, and how it fades with distance, as definitions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Any, Literal, get_args

from ... import values
from ...keyframes import Keyframes
from ...values import IDENTITY, Quaternion, settle
from .mounts import Mounted

FieldKind = Literal["wind", "force", "vortex", "drag", "turbulence"]
FieldShape = Literal["point", "line", "plane"]
Volume = Literal["sphere", "tube", "cone"]
Side = Literal["both", "front", "back"]

_CHOICES = {"kind": FieldKind, "shape": FieldShape, "volume": Volume, "side": Side}


@dataclass(frozen=True)
class Falloff:
    """The share of a field that is left at a distance d: (1 + (d - start) / scale) ^ -power.

    It is whole up to `start`, and nothing beyond `end`.
    """

    power: float = 0.0
    start: float = 0.0
    end: float | None = None
    scale: float = 1.0

    def __post_init__(self) -> None:
        for name in ("power", "start") if self.end is None else ("power", "start", "end"):
            value = values.number(f"a falloff's {name}", getattr(self, name), least=0)
            settle(self, **{name: value})
        settle(self, scale=values.positive("a falloff's scale", self.scale))


@dataclass(frozen=True)
class ForceField(Mounted):
    """Pushes every dynamic body at its centre of mass, whatever its size. Its axis is its own Z.

    kind          pushes                                        strength in
    "wind"        along the axis                                N
    "force"       away from its `shape`                         N
    "vortex"      anticlockwise about the axis                  N for each metre of distance
    "drag"        against the velocity, by the speed's square   N s²/m²
    "turbulence"  in a fixed, irregular pattern                 N, as each component's deviation
    """

    kind: FieldKind
    strength: float = 1.0
    _: KW_ONLY
    rotation: Quaternion = IDENTITY
    shape: FieldShape = "point"  # what distance is measured from: its origin, axis or XY plane
    side: Side = "both"  # of that plane; the axis points to the front
    volume: Volume = "sphere"
    falloff: Falloff = Falloff()  # m from its shape; in a tube or a cone, along the axis
    radial_falloff: Falloff = Falloff()  # m from the axis of a tube; rad from that of a cone
    drag: float = 0.0  # N s/m against the velocity, fading as the field does
    even_drag: float = 0.0  # N s/m: the same, but whole wherever the field reaches
    noise: float = 0.0  # the standard deviation of the strength, drawn anew every 1/24 s
    seed: int = 0  # of the noise
    inverse_square: bool = False  # a force's strength is also divided by the distance's square
    inflow: float = 0.0  # m/N: a vortex pulls to its axis with this x (faded strength)² a metre
    size: float = 1.0  # m: of turbulence's eddies
    world_pattern: bool = False  # the eddies stay where they are when the field moves
    keyframes: Keyframes | None = None  # take the place of `position` and `rotation`
    strengths: Sequence[tuple[float, float]] = ()  # (s, strength): keys, joined by straight lines
    loop: bool = False  # `strengths` start again after the last

    def _check(self) -> None:
        for name, choices in _CHOICES.items():
            if (given := getattr(self, name)) not in get_args(choices):
                listed = ", ".join(get_args(choices))
                raise ValueError(f"{name} must be one of {listed}, not {given!r}")
        for name in ("falloff", "radial_falloff"):
            if not isinstance(given := getattr(self, name), Falloff):
                raise ValueError(f"{name} must be a Falloff, not {given!r}")
        for name in ("strength", "drag", "even_drag", "inflow"):
            settle(self, **{name: values.number(name, getattr(self, name))})
        for name in ("inverse_square", "world_pattern", "loop"):
            settle(self, **{name: bool(getattr(self, name))})
        if not isinstance(self.keyframes, Keyframes | None):
            raise ValueError(f"keyframes must be Keyframes or None, not {self.keyframes!r}")
        if self.keyframes and self.keyframes.handovers:
            raise ValueError("its keyframes can have no handovers, as it is no body")
        settle(
            self,
            rotation=values.quaternion("rotation", self.rotation),
            noise=values.number("noise", self.noise, least=0),
            seed=values.bits("seed", self.seed),
            size=values.positive("size", self.size),
            strengths=_checked_keys(self.strengths),
        )


def _checked_keys(given: Any) -> tuple[tuple[float, float], ...]:
    if not hasattr(given, "__len__"):
        raise ValueError(f"strengths must be pairs of a time and a strength, not {given!r}")
    pairs = (values.items("each of the strengths", key, 2) for key in given)
    keys = tuple((values.number("a time", t), values.number("a strength", s)) for t, s in pairs)
    if any(later[0] <= earlier[0] for earlier, later in pairwise(keys)):
        raise ValueError("the times of strengths must increase")
    return keys
