"""From the numbers of Blender's force fields to newtons and metres.

Blender gives a rigid body strength / fps newtons, and measures a drag's speed times fps. Where a
unit scale leaves gravity the Earth's, forces keep their ratio to a weight and speeds go with the
root of the scale, so that bodies take the paths that they take in Blender.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from ...engine import Falloff, ForceField
from ...engine.surroundings.fields.noise import NOISE_RATE
from ...engine.values import LARGEST
from ..source import Source
from .wind_settings import FieldSettings, Reach

# What Blender adds to the strength for each unit of Noise, as measured. It is not centred. Each
# sub-step draws anew, so a frame's deviation falls with their number, to this power.
NOISE_MEAN = 0.168
NOISE_DEVIATION = 0.38
NOISE_EVENING = -0.4

TURBULENCE_DEVIATION = 0.173  # of each component of Blender's three octaves of Perlin noise
MOST_DRAG = 2.0  # Blender takes no greater Linear or Quadratic


@dataclass(frozen=True)
class Conversion:
    """For one field."""

    settings: FieldSettings
    weight: float  # the rigid body world's
    fps: float
    substeps: int
    length: float  # m, N and m/s for one of Blender's
    force: float
    speed: float

    @classmethod
    def of(cls, settings: FieldSettings, source: Source) -> Conversion:
        world, force = source.effectors, source.force_unit
        weight = world.weights.get(settings.kind, 1.0)
        speed = math.sqrt(force * world.unit)
        return cls(settings, weight, world.fps, world.substeps, world.unit, force, speed)

    def field(self) -> ForceField:
        """At the origin."""
        own = self.settings
        across = math.radians(1) if own.volume == "cone" else self.length
        in_a_frame = own.noise * NOISE_DEVIATION * self.substeps**NOISE_EVENING
        noise = in_a_frame * math.sqrt(NOISE_RATE / self.fps)
        flow = self._with_noise(own.flow) if own.kind == "drag" else own.flow
        field = ForceField(
            own.kind,
            self.strength(own.strength),
            shape=own.shape or "point",
            side=own.side,
            volume=own.volume,
            falloff=_falloff(own.falloff, self.length),
            radial_falloff=_falloff(own.radial_falloff, across),
            drag=_short(flow * self.weight * self.force / self.speed),
            noise=_short(noise * self._factor),
            seed=own.seed if noise else 0,
            inverse_square=own.gravitation,
        )
        if own.kind == "turbulence":
            size = _short((own.size or 1.0) * self.length)
            return replace(field, size=size, world_pattern=own.global_coordinates)
        if own.kind == "vortex" and field.shape != "point":  # it then drives to a speed
            inflow, drag = self.fps * self.length / self.force, self.force / self.speed
            return replace(field, shape="line", inflow=_short(inflow), even_drag=_short(drag))
        return field

    def strength(self, given: float) -> float:
        return _short(self._with_noise(given) * self._factor)

    def _with_noise(self, given: float) -> float:
        mean = given + self.settings.noise * NOISE_MEAN
        return min(mean, MOST_DRAG) if self.settings.kind == "drag" else mean

    @property
    def _factor(self) -> float:
        """The engine's strength for one of Blender's."""
        newtons = self.weight * self.force / self.fps
        return (
            newtons
            * {
                "wind": 1.0,
                "force": self.length**2 if self.settings.gravitation else 1.0,
                "vortex": 1 / self.length,
                "drag": (self.fps / self.speed) ** 2,
                "turbulence": TURBULENCE_DEVIATION,
            }[self.settings.kind]
        )


def _falloff(reach: Reach, unit: float) -> Falloff:
    end = None if reach.most is None else _short(min(reach.most * unit, LARGEST))
    if not reach.power:
        return Falloff(end=end)
    return Falloff(reach.power, _short(reach.least * unit), end, unit)


def _short(value: float) -> float:
    """To the digits that Blender's float32 holds."""
    return float(f"{value:.7g}")
