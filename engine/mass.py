"""Volume, centre of mass and inertia of shapes and compounds, at uniform density.

The sums run on the covariance C, the mean of r r^T over the body with r taken from its centre. It
turns and adds more simply than the inertia, which for one kilogram is trace(C) - C (Blow and
Binstock, "How to find the inertia tensor", 2004).

What encloses no volume still gets sound values:
- An open mesh or a flat hull is a sheet of even thickness, SHEET_THICKNESS times its area's root.
- A mesh with no area, or a body with no colliders, turns like a ball of DEFAULT_RADIUS.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from . import multispheres
from .definitions import Body, Collider, is_ever_dynamic
from .facets import area_vectors, cross, dot, is_closed, length, unit
from .shapes import Box, Capsule, Cone, Cylinder, Hull, MultiSphere, Shape, Sphere, TriangleMesh
from .table import columns_of
from .values import IDENTITY, Array, Quaternion

SHEET_THICKNESS = 0.01  # a square metre is a centimetre thick, like a board
DEFAULT_RADIUS = 0.5  # m
# A surface whose volume is under this share of area^1.5 has only what rounding gave it.
LEAST_FULLNESS = 1e-7
# No moment falls under this share of their sum, or rounding could make a needle's negative.
LEAST_MOMENT = 1e-10
# Sums that should cancel leave about this share of their terms. It is cleared, for tidy files.
RESIDUE = 1e-14

_UNIT = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))  # for a body that nothing can turn


@dataclass(frozen=True, eq=False)
class MassProperties:
    volume: float  # m^3; where colliders overlap, each one counts
    center: Array  # (3,), in the body's frame
    inertia: Array  # (3, 3) for one kilogram, about `center`, on the body's axes


class _Solid(NamedTuple):
    volume: float
    center: Array  # (3,)
    covariance: Array  # (3, 3)


_mesh_solids: WeakKeyDictionary[Hull | TriangleMesh | MultiSphere, _Solid] = WeakKeyDictionary()


def mass_properties(colliders: Sequence[Collider]) -> MassProperties:
    parts = [_placed(collider) for collider in colliders] or [_default_ball()]
    volume, center, covariance = parts[0] if len(parts) == 1 else _joined(parts)
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = covariance.tolist()
    spread = xx + yy + zz
    xy, xz, yz = (-c if abs(c) > RESIDUE * spread else 0.0 for c in (xy, xz, yz))
    x, y, z = yy + zz, xx + zz, xx + yy
    determinant = x * y * z + 2 * xy * xz * yz - x * yz**2 - y * xz**2 - z * xy**2
    if determinant < LEAST_MOMENT * spread**3:
        x, y, z = (moment + LEAST_MOMENT * spread for moment in (x, y, z))
    center = np.where(np.abs(center) > RESIDUE * math.sqrt(spread), center, 0.0)
    return MassProperties(volume, center, np.array([[x, xy, xz], [xy, y, yz], [xz, yz, z]]))


def with_mass_properties(body: Body) -> Body:
    """`body` with its centre of mass spelt out, and its inertia too if it is dynamic.

    What the body states is kept. A stated centre moves the colliders' inertia there unchanged,
    as ballast would: the body does not become harder to turn.
    """
    needs_inertia = is_ever_dynamic(body) and body.inertia is None
    if body.center_of_mass is not None and not needs_inertia:
        return body
    own = mass_properties(body.colliders)
    return replace(
        body,
        center_of_mass=body.center_of_mass or own.center.tolist(),
        inertia=(own.inertia * body.mass).tolist() if needs_inertia else body.inertia,
    )


def centers_and_inertias(bodies: Sequence[Body]) -> tuple[Array, Array]:
    """The same for N bodies, (3, N) and (3, 3, N). Equal colliders are measured once."""
    known: dict[tuple[Collider, ...], MassProperties] = {}
    centers: list[object] = []
    inertias: list[object] = []
    for body in bodies:
        center, inertia = body.center_of_mass, body.inertia if is_ever_dynamic(body) else _UNIT
        if center is not None and inertia is not None:
            centers.append(center)
            inertias.append(inertia)
            continue
        own = known.get(body.colliders)
        if own is None:
            own = known[body.colliders] = mass_properties(body.colliders)
        centers.append(center or own.center)
        inertias.append(inertia or own.inertia * body.mass)
    return columns_of(centers, 3), columns_of(inertias, 3, 3)


def _joined(parts: list[_Solid]) -> _Solid:
    """The parallel axis theorem."""
    volumes, centers, covariances = (np.array(column) for column in zip(*parts, strict=True))
    volume = math.fsum(volumes)
    shares = volumes / volume if volume else np.full(len(parts), 1 / len(parts))
    center = np.einsum("n,ni->i", shares, centers)
    arms = centers - center
    covariances += np.einsum("ni,nj->nij", arms, arms)
    return _Solid(volume, center, np.einsum("n,nij->ij", shares, covariances))


def _placed(collider: Collider) -> _Solid:
    volume, center, covariance = _solid(collider.shape)
    if collider.rotation != IDENTITY:
        turn = _matrix(collider.rotation)
        center = np.einsum("ij,j->i", turn, center)
        covariance = np.einsum("ij,jk,lk->il", turn, covariance, turn)
    return _Solid(volume, center + collider.position, covariance)


def _matrix(rotation: Quaternion) -> Array:
    x, y, z, w = rotation
    s = 2 / (x * x + y * y + z * z + w * w)
    return np.array(
        [
            [1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)],
            [s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)],
            [s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)],
        ]
    )


def _solid(shape: Shape) -> _Solid:
    match shape:
        case Sphere(r):
            return _round(4 / 3 * math.pi * r**3, r**2 / 5, r**2 / 5)
        case Box((x, y, z)):
            return _Solid(x * y * z, np.zeros(3), np.diag([x * x / 12, y * y / 12, z * z / 12]))
        case Cylinder(r, h):
            return _round(math.pi * r**2 * h, r**2 / 4, h**2 / 12)
        case Cone(r, h):
            return _round(math.pi * r**2 * h / 3, 3 * r**2 / 20, 3 * h**2 / 80, center_z=-h / 4)
        case Capsule(r, h):
            # A cap is half a ball moved out by h/2, and its own centre lies 3r/8 beyond that.
            tube, caps = math.pi * r**2 * h, 4 / 3 * math.pi * r**3
            across = tube * r**2 / 4 + caps * r**2 / 5
            along = tube * h**2 / 12 + caps * (r**2 / 5 + 3 * r * h / 8 + h**2 / 4)
            return _round(tube + caps, across / (tube + caps), along / (tube + caps))
        case _:
            solid = _mesh_solids.get(shape)
            if solid is None:
                solid = _pebble(shape) if isinstance(shape, MultiSphere) else _mesh(shape)
                _mesh_solids[shape] = solid
            return solid


def _round(volume: float, across: float, along: float, center_z: float = 0.0) -> _Solid:
    """A solid of revolution about Z, from its variances across and along that axis."""
    return _Solid(volume, np.array([0.0, 0.0, center_z]), np.diag([across, across, along]))


def _default_ball() -> _Solid:
    return _solid(Sphere(DEFAULT_RADIUS))._replace(volume=0.0)


def _pebble(shape: MultiSphere) -> _Solid:
    """Exact for one sphere or two. More are measured as a polyhedron (multispheres.py)."""
    centers, radii = multispheres.outer_spheres(shape)
    first, offsets = centers[0], centers - centers[0]
    if len(radii) == 1:
        return _solid(Sphere(radii[0]))._replace(center=first)
    if len(radii) == 2:
        apart = math.hypot(*offsets[1])
        volume, lead, across, along = multispheres.tapered_capsule(radii[0], radii[1], apart)
        axis = offsets[1] / apart
        covariance = np.eye(3) * across + np.outer(axis, axis) * (along - across)
        return _Solid(volume, first + axis * lead, covariance)
    corners = multispheres.surface_of(offsets, radii)
    volumes = _tetrahedra(corners)
    volume = math.fsum(volumes)
    center, covariance = _simplices(corners, volumes / volume, vertex_count=4)
    return _Solid(volume, first + center, covariance)


def _tetrahedra(corners: Array) -> Array:
    """(T,): the signed volume between the origin and each triangle."""
    return dot(corners[:, 0], cross(corners[:, 1], corners[:, 2])) / 6


def _mesh(shape: Hull | TriangleMesh) -> _Solid:
    corners = shape.points.astype(np.float64)[shape.triangles]
    # Sums about a point in the middle lose no digits, however far away the origin is.
    middle = (corners.min(axis=(0, 1)) + corners.max(axis=(0, 1))) / 2
    corners -= middle
    vectors = area_vectors(corners)
    area = math.fsum(length(vectors))
    solid = None
    if isinstance(shape, Hull) or is_closed(shape.points, shape.triangles):
        solid = _enclosed(corners, area)
        area /= 2  # if it encloses nothing, it is the two sides of one sheet
    if solid is None:
        solid = _sheet(corners, vectors, area) if area else _default_ball()
    return solid._replace(center=solid.center + middle)


def _enclosed(corners: Array, area: float) -> _Solid | None:
    """The sum of the signed tetrahedra from the origin to each triangle, if that is a solid."""
    volumes = _tetrahedra(corners)
    volume = math.fsum(volumes)
    if abs(volume) <= LEAST_FULLNESS * area**1.5:
        return None
    center, covariance = _simplices(corners, volumes / volume, vertex_count=4)
    # Parts that are wound against each other can add up to what no real solid has.
    a, b, c = covariance
    minors = a[0], a[0] * b[1] - a[1] * b[0], dot(a, cross(b, c))
    possible = all(m > -RESIDUE * abs(covariance.trace()) ** k for k, m in enumerate(minors, 1))
    return _Solid(abs(volume), center, covariance) if possible else None


def _sheet(corners: Array, vectors: Array, area: float) -> _Solid:
    thickness = SHEET_THICKNESS * math.sqrt(area)
    shares, normals = length(vectors) / math.fsum(length(vectors)), unit(vectors)
    center, covariance = _simplices(corners, shares, vertex_count=3)
    covariance += np.einsum("t,ti,tj->ij", shares, normals, normals) * thickness**2 / 12
    return _Solid(area * thickness, center, covariance)


def _simplices(corners: Array, shares: Array, vertex_count: int) -> tuple[Array, Array]:
    """The centre and covariance of triangles, or of tetrahedra with one vertex at the origin.

    Over a simplex of n vertices v with the sum s, the mean of r is s / n, and that of r r^T is
    (s s^T + the sum of v v^T) / (n (n + 1)).
    """
    sums = corners.sum(axis=1)
    center = np.einsum("t,ti->i", shares, sums) / vertex_count
    second = np.einsum("t,ti,tj->ij", shares, sums, sums)
    second += np.einsum("t,tvi,tvj->ij", shares, corners, corners)
    return center, second / (vertex_count * (vertex_count + 1)) - np.outer(center, center)
