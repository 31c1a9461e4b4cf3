"""Where an edge will meet a ridge, or a face a tip, in the ridge's frame and from its start.

An edge meets a ridge along the normal that their lines share, and a face meets a tip along its own.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...collision.points import share_along
from ...maths import NEXT, TINY, cross, dot, length, unit
from ...values import Array

PARALLEL = 1e-6  # the squared sine under which two lines have no normal. Their ends then meet


@dataclass
class Approach:
    """M pairs of an edge or face and a ridge."""

    normal: Array  # (3, M): toward the edge or face
    shares: Array  # (3, M): where on that they meet
    along: Array  # (M,): where on the ridge, from 0 to 1
    overhang: Array  # (M,) m: how far beyond either of them that really is


def _time_of_impact(offset: Array, normal: Array, way: Array, distance: Array) -> Array:
    """The share of the tick after which `offset` is down to `distance` along the `normal`."""
    closing = np.maximum(-dot(normal, way), TINY)
    time = np.maximum(dot(normal, offset) - distance, 0) / closing
    return np.where(time < 1, time, 0)


def of_edges(points: Array, ridge: Array, way: Array, distance: Array) -> Approach:
    """`points`, (3, 2, M), are the edges' ends from their ridges' starts, and go `way`."""
    start, edge = points[:, 0], points[:, 1] - points[:, 0]
    ee, er, rr = dot(edge, edge) + TINY, dot(edge, ridge), dot(ridge, ridge)
    is_tip, determinant = rr == 0, ee * rr - er * er
    normal = unit(np.where(is_tip, start - edge * (dot(edge, start) / ee), cross(edge, ridge)))
    normal *= np.copysign(1.0, dot(normal, start))

    start = start + way * _time_of_impact(start, normal, way, distance)
    es, rs, skew = dot(edge, start), dot(ridge, start), determinant > PARALLEL * ee * rr
    along = np.where(skew, (ee * rs - er * es) / np.where(skew, determinant, 1), 0)
    share = (er * along - es) / ee
    beyond = np.maximum(
        (np.abs(share - 0.5) - 0.5) * np.sqrt(ee), (np.abs(along - 0.5) - 0.5) * np.sqrt(rr)
    )
    along = share_along(ridge, start + edge * np.minimum(np.maximum(share, 0), 1))
    share = share_along(edge, ridge * along - start)
    shares = np.array([1 - share, share, np.zeros_like(share)])
    return Approach(normal, shares, along, np.where(skew | is_tip, beyond, np.inf))


def of_faces(points: Array, ridge: Array, way: Array, distance: Array) -> Approach:
    """As `of_edges`, for `points`, (3, 3, M), and ridges that are tips."""
    sides = points.take(NEXT, axis=1) - points
    face = cross(sides[:, 0], sides[:, 1])
    normal = unit(face) * np.copysign(1.0, dot(face, points[:, 0]))

    points = points + (way * _time_of_impact(points[:, 0], normal, way, distance))[:, None]
    areas = dot(cross(points, sides), unit(face)[:, None])  # twice that from the tip to each side
    beyond = -(areas / (length(sides) + TINY)).min(axis=0)
    shares = np.maximum(areas.take(NEXT, axis=0), TINY)
    beyond[~face.any(axis=0)] = np.inf
    return Approach(normal, shares / shares.sum(axis=0), np.zeros_like(beyond), beyond)
