"""What the factory is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ...engine import Collider, TriangleMesh
from ...engine.values import Array, Vector
from ..findings import Finding
from ..settings import Role
from ..source import ShapeType
from ..wording import error_text, shapes_text

UP: Vector = (0.0, 0.0, 1.0)
ERROR_DIGITS = 4  # more than the measure is sure of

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
    shape: ShapeType | None = None  # the artist's choice; None leaves it to the factory
    role: Role | None = None
    dynamic: bool = False  # moved by the simulation
    animated: bool = False  # moved by keyframes, or by the game
    up: Vector = UP  # the world's up in the body's frame: an actor stands along it
    upright: bool = False  # the chosen sphere, capsule or cylinder stands so, however it fits
    # Whether a triangle mesh is simplified. None: to the tolerance if the factory chose it, and
    # only to the budget if the artist did.
    simplify: bool | None = None
    scale: float = 1.0  # a factor that is baked into the surface, by which instances may differ

    @property
    def moves(self) -> bool:
        return self.dynamic or self.animated

    @property
    def is_convex(self) -> bool:
        """Whether the artist chose one convex shape."""
        return self.shape not in (None, "compound", "mesh")


@dataclass(frozen=True)
class FitError:
    """How far a collider and its mesh part ways, in metres."""

    bulge: float = 0.0  # the most that the collider stands off the mesh
    sink: float = 0.0  # the most that the mesh sticks out of the collider
    where: Vector | None = None  # the place of the greater one, in the body's frame

    @property
    def worst(self) -> float:
        return max(self.bulge, self.sink)

    def scaled(self, factor: float) -> FitError:
        where = self.where and _vector([factor * value for value in self.where])
        return FitError(factor * self.bulge, factor * self.sink, where)

    def tidied(self, noise: float) -> FitError:
        """Fit to be stored: with few digits, and zero where it is no more than `noise`."""
        bulge, sink = (
            float(f"{value:.{ERROR_DIGITS}g}") if value > noise else 0.0
            for value in (self.bulge, self.sink)
        )
        where = self.where and _vector([round(float(value), 5) + 0.0 for value in self.where])
        return FitError(bulge, sink, where if bulge or sink else None)


@dataclass(frozen=True)
class Fit:
    colliders: tuple[Collider, ...]  # with the default material; none if there is nothing to fit
    why: str = ""  # such as "medium, concave, dynamic"
    error: FitError = FitError()
    findings: tuple[Finding, ...] = ()  # with no object: fits are shared, so the caller names it

    @property
    def reason(self) -> str:
        """One line, such as "5 boxes, 0.4 mm: medium, concave, dynamic"."""
        error = f", {error_text(self.error.worst)}" if self.colliders else ""
        return f"{shapes_text(self.colliders)}{error}: {self.why}"

    @property
    def triangle_count(self) -> int:
        """Of its triangle meshes."""
        shapes = (collider.shape for collider in self.colliders)
        return sum(len(shape.triangles) for shape in shapes if isinstance(shape, TriangleMesh))

    @property
    def is_convex(self) -> bool:
        return len(self.colliders) == 1 and not self.triangle_count


def _vector(values: list[float]) -> Vector:
    x, y, z = values
    return x, y, z
