"""The mass properties of colliders that overlap, as the parts of a compound do.

Each part is weighed exactly, and what larger parts hold of it already is taken away again. Only
that share is estimated, from points that are spread evenly through the part.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....engine import Collider
from ....engine.facets import area_vectors, dot
from ....engine.hull import rounding
from ....engine.mass import MassProperties, mass_properties
from ....engine.values import Array
from .forms import Form, Round, form_of

SAMPLES = 8192  # in each part: they put its hidden share within a few thousandths
# Multiples of these steps fill the unit cube evenly: they are powers of the root of x^4 = x + 1.
_STEPS = 1.2207440846057595 ** -np.arange(1.0, 4.0)


def union_mass(colliders: Sequence[Collider]) -> MassProperties:
    """As `mass_properties`, but what lies in several convex colliders counts once."""
    whole = mass_properties(colliders)
    if len(colliders) < 2:
        return whole
    parts = [(mass_properties([collider]), form_of(collider)) for collider in colliders]
    parts.sort(key=lambda part: -np.float32(part[0].volume / (whole.volume or 1)))
    excess, larger = np.zeros((4, 4)), list[Form]()
    for own, form in parts:
        if form:
            excess += _hidden(form, _moments(own, whole.center), larger, whole.center)
            larger.append(form)
    if not excess.any():
        return whole
    moments = _moments(whole, whole.center) - excess
    volume = float(moments[3, 3])
    shift = moments[3, :3] / volume
    covariance = moments[:3, :3] / volume - np.outer(shift, shift)
    return MassProperties(volume, whole.center + shift, covariance.trace() * np.eye(3) - covariance)


def _moments(mass: MassProperties, origin: Array) -> Array:
    """(4, 4): the integral of r r^T, where r is (x, y, z, 1) from `origin`. These simply add."""
    arm = np.append(mass.center - origin, 1)
    moments = np.outer(arm, arm)
    moments[:3, :3] += mass.inertia.trace() / 2 * np.eye(3) - mass.inertia
    return mass.volume * moments


def _hidden(form: Form, moments: Array, others: list[Form], origin: Array) -> Array:
    """The part of `form`'s `moments` that lies in any of the `others`."""
    noise = rounding(form.skin.points)
    others = [other for other in others if _boxes_overlap(form, other, noise)]
    points = _points_in(form) if others else np.empty((0, 3))
    free = np.ones(len(points), bool)
    for other in others:
        free[free] = other.heights(points[free]) > -noise
    if free.all():
        return np.zeros((4, 4))
    mostly_free = 2 * free.sum() > len(free)  # the lesser share is the one to estimate
    arms = np.column_stack([points - origin, np.ones(len(points))])[free != mostly_free]
    lesser: Array = arms.T @ arms * (moments[3, 3] / len(points))
    return lesser if mostly_free else moments - lesser


def _boxes_overlap(a: Form, b: Form, noise: float) -> bool:
    low = np.maximum(a.skin.points.min(axis=0), b.skin.points.min(axis=0))
    high = np.minimum(a.skin.points.max(axis=0), b.skin.points.max(axis=0))
    return bool((high - low > noise).all())


def _points_in(form: Form) -> Array:
    """Each tetrahedron from the middle to a face gets its share of them. A polygon has none."""
    middle = form.skin.points.mean(axis=0)
    corners = form.skin.points[form.skin.triangles] - middle
    volumes = np.maximum(dot(corners[:, 0], area_vectors(corners)), 0)
    if not volumes.any():
        return np.empty((0, 3))
    counts = np.arange(SAMPLES) + 0.5
    faces = np.searchsorted(np.cumsum(volumes), counts / SAMPLES * volumes.sum())
    a, b, c = corners[faces].transpose(1, 2, 0)
    outward, down, across = np.outer(_STEPS, counts) % 1
    on_face = a + np.sqrt(down) * (b - a + across * (c - b))
    points: Array = middle + (np.cbrt(outward) * on_face).T
    return points[form.heights(points) <= 0] if isinstance(form, Round) else points
