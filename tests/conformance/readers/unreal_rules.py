"""What Unreal's FBX importer makes of a collision mesh, in float32 and centimetres.

Unreal cannot run here. This is a model of the rules in its importer's source
(FbxStaticMeshImport.cpp and StaticMeshImportUtils.cpp). It raises Refused where a shape is lost.
"""

import itertools
from dataclasses import dataclass

import numpy as np

TAGS = ("UCX", "MCDCX", "UBX", "USP", "UCP")  # looked for anywhere in a name, in this order
SAME = 0.001  # for the distances of planes, and for cosines


class Refused(Exception):
    pass


@dataclass
class Shape:
    """The hull of `points`, grown by `radius`."""

    tag: str
    points: np.ndarray
    radius: float = 0.0

    def reach(self, directions):
        return (self.points @ np.transpose(directions)).max(axis=0) + self.radius


def tag_of(name):
    return next((tag for tag in TAGS if tag in name), None)


def subject_of(name):
    """The render mesh that a collider belongs to: between its first underscore and its last."""
    return name[name.find("_") + 1 : name.rfind("_")]


def recover(name, points, triangles):
    fitters = {"UBX": _box, "USP": _sphere, "UCP": _capsule}
    return fitters.get(tag_of(name), _hull)(np.asarray(points, np.float32), np.asarray(triangles))


def _box(points, triangles):
    slabs = []  # each a normal, and the one or two distances that were seen along it
    for a, b, c in points[triangles]:
        normal = np.cross(b - a, c - a)
        if normal @ normal < 1e-4:
            raise Refused("a triangle is too small to have a normal")
        normal /= np.linalg.norm(normal)
        known = next((slab for slab in slabs if abs(abs(slab[0] @ normal) - 1) < SAME), None)
        if known is None:
            slabs.append((normal, [a @ normal]))
        elif abs(a @ known[0] - known[1][-1]) >= SAME:  # only the latest is compared
            known[1].append(a @ known[0])
    if [len(distances) for _, distances in slabs] != [2, 2, 2]:
        raise Refused("the triangles are not in three pairs of planes")
    sides = np.array([normal * abs(far - near) for normal, (near, far) in slabs], np.float64)
    center = (points.min(axis=0) + points.max(axis=0)) / 2
    return Shape("UBX", center + np.array(list(itertools.product((-0.5, 0.5), repeat=3))) @ sides)


def _sphere(points, triangles):
    spans, center = np.ptp(points, axis=0), (points.min(axis=0) + points.max(axis=0)) / 2
    radius = spans.max() / 2
    if (
        np.ptp(spans) > 0.1 * radius
        or np.ptp(np.linalg.norm(points - center, axis=1)) > radius / 20
    ):
        raise Refused("the vertices are not on a sphere")
    return Shape("USP", center[None], float(radius))


def _capsule(points, triangles):
    apart = ((points[:, None] - points) ** 2).sum(axis=2)
    start, end = points[list(np.unravel_index(apart.argmax(), apart.shape))].astype(np.float64)
    axis = (end - start) / np.linalg.norm(end - start)
    radius = np.linalg.norm(np.cross(points[:-1] - start, axis), axis=1).max()  # not the last one
    half = max(np.linalg.norm(end - start) / 2 - radius, 0)
    return Shape("UCP", (start + end) / 2 + np.outer((-half, half), axis), float(radius))


def _hull(points, triangles):
    """Epic asks for a closed, convex mesh."""
    edges = {(row[i - 1], row[i]) for row in triangles.tolist() for i in range(3)}
    if len(edges) != triangles.size or any((b, a) not in edges for a, b in edges):
        raise Refused("the hull is not closed")
    local = points.astype(np.float64) - points.mean(axis=0, dtype=np.float64)
    a, b, c = local[triangles].transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)
    if (areas * a).sum() <= 0:
        raise Refused("the hull is flat or inside out")
    # As volumes, for a sliver's plane says little.
    over = local @ areas.T - (areas * a).sum(axis=1)
    if over.max() > 1e-5 * np.abs(points).max() * np.ptp(local, axis=0).max() ** 2:
        raise Refused("the hull is not convex")
    return Shape("UCX", points.astype(np.float64))
