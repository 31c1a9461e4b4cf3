"""Wheels, measured by their meshes alone: origins, scale and mirroring do not matter."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...engine.facets import unit
from ...engine.values import LARGEST, Array
from ..shapes.convex.frames import frame_about
from ..shapes.convex.optima import least_ball
from ..source import SourceObject

# The expected axis is kept unless the cylinder about another is this much smaller. A car's wheel
# that is turned by a degree and a half gains about as much, and a ball never does.
CLEARLY_SMALLER = 0.93
SAME_DIRECTION = 1e-4  # between two cosines: under a degree


@dataclass(frozen=True, eq=False)
class Disc:
    """The least cylinder round a wheel."""

    hub: Array  # (3,)
    axis: Array  # (3,), of unit length
    radius: float
    width: float

    @property
    def volume(self) -> float:
        return math.pi * self.radius**2 * self.width


def points_of(objects: Iterable[SourceObject]) -> Array:
    """(N, 3): the sound vertices of their meshes, in the world."""
    clouds = [np.empty((0, 3))]
    for item in objects:
        if item.mesh is not None:
            with np.errstate(invalid="ignore"):
                clouds.append(item.mesh.positions @ item.matrix[:3, :3].T + item.matrix[:3, 3])
    points = np.concatenate(clouds)
    return np.asarray(points[(np.abs(points) <= LARGEST).all(axis=1)])


def disc_of(points: Array, expected: Array) -> Disc:
    """About the unit vector `expected`, unless the wheel plainly turns about another axis."""
    # Whatever is the same after a part of a turn about an axis has that among its principal axes.
    distinct = np.unique(points, axis=0)
    offsets = distinct - distinct.mean(axis=0)
    principal = np.linalg.eigh(offsets.T @ offsets)[1].T
    discs = (_about(distinct, axis if axis @ expected >= 0 else -axis) for axis in principal)
    least, plain = min(discs, key=lambda disc: disc.volume), _about(distinct, expected)
    return least if least.volume < CLEARLY_SMALLER * plain.volume else plain


def _about(points: Array, axis: Array) -> Disc:
    """The middle of the bounds would be off the hub of a wheel with an odd number of sides."""
    across = frame_about(axis)[:2]
    middle, radius = least_ball(points @ across.T)
    along = points @ axis
    hub = middle @ across + (along.min() + along.max()) / 2 * axis
    return Disc(hub, axis, radius, float(np.ptp(along)))


def common_axle(discs: Sequence[Disc], usual: Array) -> Array:
    """The direction of a vehicle's axles, with either sign.

    It is one of the rows of `usual`, (A, 3), unless the line between two hubs suits the wheels
    better, as it does for a car whose heading was applied to its mesh.
    """
    between = unit(np.reshape([a.hub - b.hub for a, b in combinations(discs, 2)], (-1, 3)))
    choices = np.concatenate([usual, between])
    agreement = np.abs(choices @ np.array([disc.axis for disc in discs]).T).mean(axis=1)
    return np.asarray(choices[np.argmax(agreement >= agreement.max() - SAME_DIRECTION)])


def upmost(axes: Array, gravity: Sequence[float]) -> tuple[Array, Array]:
    """Of the columns of `axes`: the one that points most nearly up, (3,), and the rest, (2, 3)."""
    rises = (np.negative(gravity) if any(gravity) else np.array([0, 0, 1])) @ axes
    index = np.abs(rises).argmax()
    return axes[:, index] * np.sign(rises[index]), np.delete(axes.T, index, axis=0)
