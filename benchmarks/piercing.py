"""Whether two meshes pass through each other, judged with nothing of the engine's."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree


def edges_of(triangles: np.ndarray) -> np.ndarray:
    return np.unique(np.sort(triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2)), axis=0)


def piercing(segments: np.ndarray, triangles: np.ndarray) -> int:
    """How many of `segments`, (E, 2, 3), pass through any of `triangles`, (T, 3, 3)."""
    if not len(segments) or not len(triangles):
        return 0
    segment, triangle = _near(segments, triangles)
    p, q = segments[segment].transpose(1, 0, 2)
    a, b, c = triangles[triangle].transpose(1, 0, 2)
    across = _volume(a, b, c, p) * _volume(a, b, c, q) < 0
    turns = np.array([_volume(p, q, a, b), _volume(p, q, b, c), _volume(p, q, c, a)])
    within = (turns >= 0).all(axis=0) | (turns <= 0).all(axis=0)
    return len(np.unique(segment[across & within]))


def piercing_edges(
    points: np.ndarray, triangles: np.ndarray, others: np.ndarray, other_triangles: np.ndarray
) -> int:
    """How many edges of either mesh pass through the other."""
    ours = piercing(points[edges_of(triangles)], others[other_triangles])
    return ours + piercing(others[edges_of(other_triangles)], points[triangles])


def _near(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At least those pairs of them whose bounding spheres meet."""
    centers = [corners.mean(axis=1) for corners in (first, second)]
    radii = [
        np.linalg.norm(corners - center[:, None], axis=2).max(axis=1)
        for corners, center in zip((first, second), centers, strict=True)
    ]
    found = KDTree(centers[0]).query_ball_point(centers[1], radii[1] + radii[0].max())
    counts = [len(each) for each in found]
    return np.concatenate(found).astype(np.int64), np.arange(len(second)).repeat(counts)


def _volume(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
    return np.einsum("ni,ni->n", np.cross(b - a, c - a), d - a)
