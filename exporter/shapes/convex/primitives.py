"""A primitive as a candidate: placed over a mesh, measured against it, and made a collider."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from ....engine import Box, Capsule, Collider, Cone, Cylinder, MultiSphere, Sphere
from ....engine.facets import length
from ....engine.shapes import Shape
from ....engine.values import IDENTITY, Array, Quaternion
from .frames import ALIGNED

if TYPE_CHECKING:
    from .envelope import Envelope

Kind = Literal["box", "sphere", "capsule", "cylinder", "cone", "multi-sphere"]
# From cheap to dear at run time.
KINDS: tuple[Kind, ...] = ("sphere", "capsule", "box", "cylinder", "cone", "multi-sphere")
# A mesh rolls if no flat dips more than this share of its radius under the round. A prism of nine
# sides does and one of eight does not; a ball of 80 faces does and a die of 20 does not.
MAX_DIP = 0.07
LEAST_SIDES = math.ceil(math.pi / math.acos(1 - MAX_DIP))  # of any outline that rolls


def spiral(count: int) -> Array:
    """Directions spread evenly over the sphere, by the golden angle."""
    z = 1 - (2 * np.arange(count) + 1) / count
    angle, radius = np.arange(count) * math.pi * (3 - math.sqrt(5)), np.sqrt(1 - z * z)
    return np.stack([radius * np.cos(angle), radius * np.sin(angle), z], axis=1)


DIRECTIONS = spiral(256)
_OWN_DIRECTIONS = np.vstack([DIRECTIONS, np.eye(3), -np.eye(3)])


@dataclass(frozen=True, eq=False)
class Primitive:
    kind: Kind
    axes: Array  # (3, 3): its own X, Y and Z, as rows
    center: Array  # (3,)
    half: Array  # (3,): half of its extent along each of its axes
    spheres: Array | None = None  # (S, 4): a multi-sphere's centres, on its own axes, and radii

    @property
    def volume(self) -> float:
        """Exact, but for a multi-sphere, which gives that of its bounds."""
        x, y, z = self.half.tolist()
        match self.kind:
            case "sphere" | "capsule":
                return 2 * math.pi * x * y * (z - x / 3)
            case "cylinder":
                return 2 * math.pi * x * y * z
            case "cone":
                return 2 * math.pi * x * y * z / 3
        return 8.0 * x * y * z

    def support(self, directions: Array) -> Array:
        """How far it reaches along each of the unit `directions`, (D, 3)."""
        local = directions @ self.axes.T
        along, (radius, _, top) = local[:, 2], self.half
        if self.spheres is not None:
            reach = (self.spheres[:, :3] @ local.T + self.spheres[:, 3:]).max(axis=0)
        elif self.kind == "box":
            reach = np.abs(local) @ self.half
        elif self.kind == "cylinder":
            reach = radius * length(local[:, :2]) + top * np.abs(along)
        elif self.kind == "cone":
            reach = np.maximum(top * along, radius * length(local[:, :2]) - top * along)
        else:
            reach = radius + (top - radius) * np.abs(along)
        result: Array = directions @ self.center + reach
        return result

    def error(self, envelope: Envelope, limit: float = math.inf) -> float:
        """The greatest distance between it and the mesh's hull, either way; never too much.

        For convex bodies that is the greatest difference in reach. It peaks sharply only over a
        face or an edge, so those are tried, beside an even spread of directions. Once the error
        is known to be over `limit`, that much is returned.
        """
        probes, reach = envelope.probes
        error = float(np.abs(self.support(probes) - reach).max())
        if error > limit:
            return error
        spread = _OWN_DIRECTIONS @ self.axes
        return max(error, float(np.abs(self.support(spread) - envelope.support(spread)).max()))

    def collider(self, noise: float) -> Collider:
        """The collider, with numbers that are within `noise` of round ones made round."""
        x, y, z = (_tidy(value, noise) for value in self.center.tolist())
        return Collider(self._shape(noise), (x, y, z), _quaternion(self.axes))

    def profile(self, vectors: Array) -> Array:
        """(N, 2): the parts of `vectors` across its axis and along it."""
        local = vectors @ self.axes.T
        return np.column_stack([length(local[:, :2]), local[:, 2]])

    def _shape(self, noise: float) -> Shape:
        noise *= 4  # a size has two ends, and each may have been turned into place
        if self.spheres is not None:
            rows = self.spheres.tolist()
            centers = [(_tidy(x, noise), _tidy(y, noise), _tidy(z, noise)) for x, y, z, _ in rows]
            return MultiSphere(centers, [_tidy(r, min(noise, r / 100)) for *_, r in rows])
        # However thin it is, a size must not be tidied away.
        width, depth, height = (
            _tidy(size, min(noise, size / 100)) for size in (2 * self.half).tolist()
        )
        match self.kind:
            case "box":
                return Box((width, depth, height))
            case "sphere":
                return Sphere(width / 2)
            case "capsule":
                return Capsule(width / 2, max(_tidy(height - width, noise), 0.0))
            case "cylinder":
                return Cylinder(width / 2, height)
        return Cone(width / 2, height)


def misfits(candidates: list[Primitive], envelope: Envelope) -> list[float]:
    """The mean distance between each candidate and the mesh's hull: what ranks them.

    Half of the weight is spread evenly, which sees corners; half lies on the faces, by area.
    """
    directions = np.vstack([DIRECTIONS, envelope.normals])
    areas = length(envelope.face_areas)
    weights = np.concatenate([np.full(len(DIRECTIONS), areas.sum() / len(DIRECTIONS)), areas])
    reach = envelope.support(directions)
    gaps = [np.abs(candidate.support(directions) - reach) for candidate in candidates]
    return [float(np.average(gap, weights=weights)) for gap in gaps]


def _tidy(value: float, noise: float) -> float:
    """The round number that `value` was before float32, or else its first eight digits."""
    rounded = round(value, -math.ceil(math.log10(20 * noise)))
    return rounded if abs(rounded - value) <= noise else float(f"{value:.8g}")


def _quaternion(axes: Array) -> Quaternion:
    if (axes == ALIGNED).all():
        return IDENTITY
    # This is 4 q q^T, so every row is a multiple of q. The largest has the least rounding.
    (xx, yx, zx), (xy, yy, zy), (xz, yz, zz) = axes.tolist()
    products = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    row = products[products.diagonal().argmax()]
    x, y, z, w = np.round(row / math.copysign(math.hypot(*row), row[3]), 9).tolist()
    return x, y, z, w
