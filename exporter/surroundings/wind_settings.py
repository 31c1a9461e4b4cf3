"""Force fields and explosions as the artist set them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...engine.surroundings.fields.definition import FieldKind, FieldShape, Side, Volume


@dataclass(frozen=True)
class Reach:
    """A falloff of Blender's: in its units, or in degrees across a cone."""

    power: float = 0.0
    least: float = 0.0
    most: float | None = None


@dataclass(frozen=True)
class FieldSettings:
    """Blender's force field settings, with their defaults and in their own meaning and units."""

    kind: FieldKind
    strength: float = 1.0  # a Drag's Linear, which despite its name goes by the speed's square
    flow: float = 0.0  # a Vortex's Inflow; a Drag's Quadratic, which goes by the speed
    shape: FieldShape | None = "point"  # None: a surface, or every point of one
    side: Side = "both"
    volume: Volume = "sphere"
    falloff: Reach = Reach()
    radial_falloff: Reach = Reach()
    noise: float = 0.0
    seed: int = 1
    gravitation: bool = False
    size: float = 0.0
    global_coordinates: bool = False
    absorption: bool = False
    moves_things: bool = True  # "Affect Location"


@dataclass(frozen=True)
class Effectors:
    """Which fields the rigid body world heeds, and what their numbers mean in its scene."""

    weights: Mapping[str, float] = field(default_factory=dict)  # by kind; 1 for any other
    members: frozenset[int] | None = None  # the `uid`s in its collection, if it has one
    unit: float = 1.0  # m
    fps: int = 24  # without its base, which Blender's fields overlook
    substeps: int = 10  # in a frame


@dataclass(frozen=True)
class ExplosionSettings:
    """Named as `Explosion`'s."""

    impulse: float
    radius: float
    time: float | None
    falloff: float
    max_speed: float
    cover: bool
