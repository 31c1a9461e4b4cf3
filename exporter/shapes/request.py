"""What the factory is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ...engine import Collider
from ...engine.values import Array, Vector
from ..findings import Finding
from ..settings import Role

FittedType = Literal["box", "sphere", "capsule", "cylinder", "cone", "hull", "mesh"]
# Told the share of the work that is done, from 0 to 1. It cancels the work by raising.
Progress = Callable[[float], None]


def unwatched(share: float) -> None:
    """The `Progress` of work that nobody waits for."""


@dataclass(frozen=True, eq=False)
class Surface:
    """A mesh in its body's frame, in metres, with scale, mirror and shear applied."""

    points: Array  # (V, 3) float64
    triangles: Array  # (T, 3), facing outward if the artist's did; there may be none


@dataclass(frozen=True)
class Request:
    shape: FittedType | None = None  # the artist's choice; None leaves it to the factory
    role: Role | None = None
    dynamic: bool = False  # moved by the simulation, and so never a triangle mesh
    speed: float = 0.0  # m/s, the most that it is expected to reach
    up: Vector = (0.0, 0.0, 1.0)  # the world's up in the body's frame: an actor stands along it


@dataclass(frozen=True)
class FitError:
    """How far a collider and its mesh part ways, in metres."""

    bulge: float = 0.0  # the most that the collider stands off the mesh
    sink: float = 0.0  # the most that the mesh sticks out of the collider
    where: Vector | None = None  # the place of the greater one, in the body's frame

    @property
    def worst(self) -> float:
        return max(self.bulge, self.sink)


@dataclass(frozen=True)
class Fit:
    colliders: tuple[Collider, ...]  # with the default material; none if there is nothing to fit
    reason: str  # one line, such as "box: small, and would not roll"
    continuous: bool = False
    findings: tuple[Finding, ...] = ()  # with no object: fits are shared, so the caller names it
