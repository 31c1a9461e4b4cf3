"""Hulls of a few spheres: a row of them on one axis, or one in each corner of a box."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from ....engine.facets import length
from ....engine.values import Array
from .optima import linear_optimum
from .primitives import Primitive

MOST_IN_A_ROW = 4  # more cost as much at run time as a hull
LEAST_RADIUS = 0.01  # as a share of the body's: a sharp tip still needs a sphere
MERGED = 0.03  # centres within this share of the radius are one sphere

# A row is fitted over these angles to its axis. It can miss a point by 2e-5 of its radius.
_ANGLES = np.linspace(np.pi, 0, 257)
_COSINES, _SINES = np.cos(_ANGLES), np.sin(_ANGLES)


def rounded_box(box: Primitive, points: Array) -> Primitive:
    """`box` with its edges rounded as far as `points` allow; at the limit it is a lozenge."""
    depths = np.sort(np.maximum(box.half - np.abs((points - box.center) @ box.axes.T), 0), axis=1)
    # A point at depths d under the walls is inside while the sum of max(r - d, 0)^2 is under r^2.
    a, b, c = depths.T
    at_edge, total = a + b + np.sqrt(2 * a * b), a + b + c
    at_corner = (total + np.sqrt(np.maximum(total**2 - 2 * (a * a + b * b + c * c), 0))) / 2
    least = box.half.min()
    radius = np.clip(np.where(c < at_edge, at_corner, at_edge).min(), LEAST_RADIUS * least, least)
    core = box.half - radius
    merged = core <= MERGED * radius
    radius += length(core * merged)
    places = ((0.0,) if one else (-reach, reach) for reach, one in zip(core, merged, strict=True))
    spheres = np.array([(*center, radius) for center in itertools.product(*places)])
    return _multi_sphere(box, spheres)


def sphere_rows(line: Primitive, points: Array) -> Iterator[Primitive]:
    """Rows of two, three and more spheres round `points`, on the axis of `line`.

    At an angle to the axis whose cosine is t, a sphere of radius r at height z reaches r + z t.
    So a row's reach is a polyline in t, and to fit it is to lay straight pieces over a curve.
    """
    scale = line.half[0]
    local = (points - line.center) @ line.axes.T / scale
    profile = np.column_stack([length(local[:, :2]), local[:, 2]])
    reach = (profile @ np.array([_SINES, _COSINES])).max(axis=0)
    breaks = [0, len(reach) - 1]
    for _ in range(1, MOST_IN_A_ROW):
        sags = [_deepest(reach, *piece) for piece in itertools.pairwise(breaks)]
        depth, place = max(sags)
        if depth <= 0 and len(breaks) > 2:
            return
        breaks = sorted([*breaks, place if depth > 0 else len(reach) // 2])
        for i in [*range(1, len(breaks) - 1)] * (len(breaks) - 2):  # even the pieces out
            depth, place = _deepest(reach, breaks[i - 1], breaks[i + 1])
            breaks[i] = place if depth > 0 else breaks[i]
        spheres = np.array([_sphere_over(reach, *piece) for piece in itertools.pairwise(breaks)])
        yield _multi_sphere(line, spheres * scale)


def _deepest(reach: Array, first: int, last: int) -> tuple[float, int]:
    """How far the curve sags under its chord between two samples, and where."""
    t, values = _COSINES[first : last + 1], reach[first : last + 1]
    sags = np.interp(t, t[[0, -1]], values[[0, -1]]) - values
    return float(sags.max()), first + int(sags.argmax())


def _sphere_over(reach: Array, first: int, last: int) -> tuple[float, float, float, float]:
    """The sphere whose line clears the curve between two samples, with the least area under it."""
    t, values = _COSINES[first : last + 1], reach[first : last + 1]
    rows = -np.column_stack([t, np.ones(len(t))])
    bound = 4 * float(np.abs(reach).max())
    height, _ = linear_optimum(np.array([(t[0] + t[-1]) / 2, 1]), rows, -values, bound)
    return 0.0, 0.0, height, max(float((values - height * t).max()), LEAST_RADIUS)


def _multi_sphere(frame: Primitive, spheres: Array) -> Primitive:
    half = (np.abs(spheres[:, :3]) + spheres[:, 3:]).max(axis=0)
    return Primitive("multi-sphere", frame.axes, frame.center, half, spheres)
