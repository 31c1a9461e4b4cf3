"""Colliders as geometry in their body's frame: how high points stand over them, and their skin."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from functools import cache, cached_property

import numpy as np

from ....engine import Box, Capsule, Collider, Cone, Cylinder, Hull, MultiSphere, Sphere
from ....engine.facets import area_vectors, cross, dot, length, unit
from ....engine.hull import convex_hull, rounding
from ....engine.multispheres import outer_spheres
from ....engine.values import Array
from ..bounds import axes_of
from ..request import Surface

MAX_PRODUCTS = 1 << 18  # of a point and a plane, at once
SIDES = 32  # of the facets that stand round a round shape
_CUBE = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
_Z = np.array([0.0, 0.0, 1.0])


class Form(ABC):
    """A convex collider."""

    skin: Surface  # closed, and facing outward; just outside the shape if that is round

    @abstractmethod
    def heights(self, points: Array) -> Array:
        """(N,): inside, minus the depth. Outside, the distance if it is round, or else no more."""

    @abstractmethod
    def extremes(self, directions: Array) -> Array:
        """(E, 3): points of its surface, among them the farthest in each of the `directions`."""


class Polyhedron(Form):
    def __init__(self, skin: Surface) -> None:
        self.skin = skin

    def heights(self, points: Array) -> Array:
        return heights_over(*self._planes, points)

    def extremes(self, directions: Array) -> Array:
        return self.skin.points

    @cached_property
    def _planes(self) -> tuple[Array, Array]:
        points = self.skin.points
        corners = points[self.skin.triangles]
        normals = unit(area_vectors(corners))
        if np.ptp(points @ normals[0]) <= rounding(points):  # a polygon: its rim has no faces
            rims = cross(corners[:, [1, 2, 0]] - corners, normals[:, None])
            normals = np.vstack([normals, unit(rims.reshape(-1, 3))])
        return normals, (normals @ points.T).max(axis=1)


class Round(Form):
    """A point's signed distance from a convex shape is its greatest height over a plane that
    touches the shape. Each kind knows a few normals among which that plane's must be."""

    def __init__(self, collider: Collider) -> None:
        self._position, self._turn = np.array(collider.position), axes_of(collider)
        skin = self._facets()
        self.skin = Surface(skin.points @ self._turn.T + self._position, skin.triangles)

    def heights(self, points: Array) -> Array:
        return self._nearest((points - self._position) @ self._turn)[0]

    def feet(self, points: Array) -> tuple[Array, Array]:
        """The nearest point of the true surface to each, and the normal there."""
        heights, normals = self._nearest((points - self._position) @ self._turn)
        normals = normals @ self._turn.T
        return points - heights[:, None] * normals, normals

    def extremes(self, directions: Array) -> Array:
        local = np.vstack([directions @ self._turn, _all_round()])
        result: Array = self._farthest(local) @ self._turn.T + self._position
        return result

    def _nearest(self, points: Array) -> tuple[Array, Array]:
        best, normals = np.full(len(points), -np.inf), np.zeros_like(points)
        for normal in self._candidates(points):
            heights = dot(points, normal) - self._reach(normal)
            normals = np.where((heights > best)[:, None], normal, normals)
            best = np.maximum(best, heights)
        return best, normals

    @abstractmethod
    def _candidates(self, points: Array) -> list[Array]:
        """Unit normals, each (N, 3) or (3,). This and the next three are in the shape's frame."""

    @abstractmethod
    def _reach(self, normals: Array) -> Array:
        """How far the shape extends along each."""

    @abstractmethod
    def _farthest(self, normals: Array) -> Array:
        """A point at which it does."""

    @abstractmethod
    def _facets(self) -> Surface:
        """A closed surface that fits round it."""


class Frustum(Round):
    """A cylinder or a cone: the hull of a disc below and a disc above."""

    def __init__(self, collider: Collider, bottom: float, top: float, height: float) -> None:
        self._radii, self._levels = np.array([bottom, top]), np.array([-height, height]) / 2
        self._slope = unit(np.array([height, bottom - top]))  # the side's normal: outward, upward
        super().__init__(collider)

    def _candidates(self, points: Array) -> list[Array]:
        outward = _across(points, _Z)
        rims = zip(self._radii, self._levels, strict=True)
        from_rims = [_direction(points - radius * outward - level * _Z) for radius, level in rims]
        return [_Z, -_Z, self._slope[0] * outward + self._slope[1] * _Z, *from_rims]

    def _reaches(self, normals: Array) -> Array:
        result: Array = np.multiply.outer(self._radii, length(normals[..., :2]))
        result += np.multiply.outer(self._levels, normals[..., 2])
        return result

    def _reach(self, normals: Array) -> Array:
        result: Array = self._reaches(normals).max(axis=0)
        return result

    def _farthest(self, normals: Array) -> Array:
        rim = self._reaches(normals).argmax(axis=0)[:, None]
        result: Array = self._radii[rim] * _across(normals, _Z) + self._levels[rim] * _Z
        return result

    def _facets(self) -> Surface:
        radii = np.array([0, *self._radii, 0]) / math.cos(math.pi / SIDES)
        return _lathe(radii, self._levels.repeat(2))


class Pebble(Round):
    """The hull of spheres, which a sphere and a capsule are too."""

    def __init__(self, collider: Collider, centers: Array, radii: Array) -> None:
        self._centers, self._radii = centers, radii
        super().__init__(collider)

    def _candidates(self, points: Array) -> list[Array]:
        normals = [_direction(points - center) for center in self._centers]
        for a, b in itertools.combinations(range(len(self._radii)), 2):
            step = self._centers[b] - self._centers[a]
            sine = (self._radii[a] - self._radii[b]) / length(step)  # of the cone round the two
            outward = _across(points - self._centers[a], unit(step))
            normals.append(sine * unit(step) + math.sqrt(max(1 - sine**2, 0)) * outward)
        return normals + self._flats

    @cached_property
    def _flats(self) -> list[Array]:
        """The normals of the planes that rest on three spheres."""
        normals = []
        for a, *others in itertools.combinations(range(len(self._radii)), 3):
            steps = self._centers[others] - self._centers[a]
            lean = np.linalg.pinv(steps) @ (self._radii[a] - self._radii[others])
            rise = math.sqrt(max(1 - lean @ lean, 0)) * unit(cross(*steps))
            for normal in _direction(lean + rise), _direction(lean - rise):
                reach = self._reach(normal) - normal @ self._centers[a]
                if reach <= self._radii[a] + 1e-6 * length(steps).max():  # or it cuts a fourth
                    normals.append(normal)
        return normals

    def _reach(self, normals: Array) -> Array:
        result: Array = ((self._centers @ normals.T).T + self._radii).max(axis=-1)
        return result

    def _farthest(self, normals: Array, swell: float = 1.0) -> Array:
        sphere = (normals @ self._centers.T + self._radii).argmax(axis=1)
        result: Array = self._centers[sphere] + swell * self._radii[sphere, None] * normals
        return result

    def _facets(self) -> Surface:
        globe = _globe(SIDES // 2)
        swell = math.cos(2 * math.pi / SIDES) ** -2
        return Surface(self._farthest(globe.points, swell), globe.triangles)


def form_of(collider: Collider) -> Form | None:
    """None for a triangle mesh, which has no inside."""
    match collider.shape:
        case Box(size):
            return Polyhedron(placed(collider, _CUBE * size, _cube_triangles()))
        case Hull() as hull:
            return Polyhedron(placed(collider, hull.points, hull.triangles))
        case Sphere(radius):
            return Pebble(collider, np.zeros((1, 3)), np.array([radius]))
        case Capsule(radius, height):
            ends = MultiSphere([(0, 0, -height / 2), (0, 0, height / 2)], [radius, radius])
            return Pebble(collider, *outer_spheres(ends))
        case MultiSphere() as spheres:
            return Pebble(collider, *outer_spheres(spheres))
        case Cylinder(radius, height):
            return Frustum(collider, radius, radius, height)
        case Cone(radius, height):
            return Frustum(collider, radius, 0.0, height)
    return None


def placed(collider: Collider, points: Array, triangles: Array) -> Surface:
    """A surface of the collider's shape, in the body's frame, without unused points."""
    used, triangles = np.unique(triangles, return_inverse=True)
    points = points[used].astype(np.float64) @ axes_of(collider).T + collider.position
    return Surface(points, triangles.reshape(-1, 3).astype(np.int64))


def heights_over(normals: Array, offsets: Array, points: Array) -> Array:
    """(N,): each point's greatest height over the planes."""
    heights = np.empty(len(points))
    size = 1 + MAX_PRODUCTS // len(normals)
    for start in range(0, len(points), size):
        table = normals @ points[start : start + size].T
        table -= offsets[:, None]
        heights[start : start + size] = table.max(axis=0)
    return heights


def _direction(vectors: Array) -> Array:
    """Unit vectors; where there is no direction, any."""
    return np.where(vectors.any(axis=-1, keepdims=True), unit(vectors), _Z)


def _across(vectors: Array, axis: Array) -> Array:
    """The direction of each away from the unit `axis`; of one along it, any square to it."""
    normal = cross(axis, vectors)
    on_axis = length(normal) <= 1e-12 * length(vectors)
    normal[on_axis] = np.eye(3)[np.abs(axis).argmin()]
    return unit(cross(normal, axis))


def _lathe(radii: Array, levels: Array, sides: int = SIDES) -> Surface:
    """Rings about Z, from the bottom up. A ring of no radius makes triangles of no area."""
    angles = np.arange(sides) * (2 * math.pi / sides)
    circle = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(sides)])
    points = radii[:, None, None] * circle + levels[:, None, None] * _Z
    here = np.arange(len(radii) * sides, dtype=np.int64).reshape(-1, sides)
    beside = np.roll(here, -1, axis=1)
    quads = [here[:-1], beside[:-1], beside[1:], here[:-1], beside[1:], here[1:]]
    return Surface(points.reshape(-1, 3), np.stack(quads, axis=-1).reshape(-1, 3))


@cache
def _globe(sides: int) -> Surface:
    latitudes = np.linspace(-math.pi / 2, math.pi / 2, sides // 2 + 1)
    return _lathe(np.cos(latitudes), np.sin(latitudes), sides)


@cache
def _all_round() -> Array:
    return _globe(SIDES).points


@cache
def _cube_triangles() -> Array:
    return convex_hull(_CUBE)
