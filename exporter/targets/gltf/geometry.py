"""Colliders' shapes, as implicit shapes or as meshes that no scene draws."""

from __future__ import annotations

import math

import numpy as np

from ....engine import (
    Box,
    Capsule,
    Collider,
    Cone,
    Cylinder,
    Hull,
    MultiSphere,
    Shape,
    Sphere,
    TriangleMesh,
)
from ....engine.maths import frame_around
from ...rotations import quaternion, rotation_matrix
from .. import axes
from ..glb import Json
from .document import Document


class Geometries:
    """Writes each distinct shape once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._known: dict[Shape, Json] = {}

    def of(self, shape: Shape, owner: str) -> Json:
        """A mesh is named after its first `owner`."""
        if shape not in self._known:
            if isinstance(shape, Hull | TriangleMesh):
                self._known[shape] = self._mesh(shape, f"{owner}_shape")
            else:
                kind, sizes = _implicit(shape)
                index = self._document.row("shapes", {"type": kind, kind: sizes})
                self._known[shape] = {"shape": index}
        return self._known[shape]

    def _mesh(self, shape: Hull | TriangleMesh, name: str) -> Json:
        """Older loaders read `node` and newer ones `mesh`, and each drops the other in silence.

        The older apply the node's transform, so it has none.
        """
        glb = self._document.glb
        used, triangles = np.unique(shape.triangles, return_inverse=True)
        mesh = glb.add_mesh(name, axes.rows(shape.points[used]), triangles)
        node = glb.add("nodes", {"name": name, "mesh": mesh})
        return {"node": node, "mesh": mesh, "convexHull": isinstance(shape, Hull)}


def pose_of(collider: Collider) -> axes.Pose:
    """Where its geometry lies in the body, Y up."""
    shape, turn = collider.shape, rotation_matrix(collider.rotation)
    position = np.array(collider.position)
    if isinstance(shape, MultiSphere):
        ends = np.array([shape.centers[end] for end in _ends(shape)])
        position += turn @ ends.mean(axis=0)
        if len(ends) == 2:
            along = ends[1] - ends[0]
            turn = turn @ frame_around(along[:, None] / np.linalg.norm(along))[:, :, 0]
    return axes.vector(position.tolist()), axes.rotation(quaternion(turn))


def needs_hull(shape: Shape) -> bool:
    """A capsule may taper, so it holds any two spheres. More have no implicit shape."""
    return isinstance(shape, MultiSphere) and len(shape.radii) > 2


def _implicit(shape: Shape) -> tuple[str, Json]:
    match shape:
        case Box(size):
            return "box", {"size": list(axes.per_axis(size))}
        case Sphere(radius) | Capsule(radius, 0):  # a capsule's height must be above zero
            return "sphere", {"radius": radius}
        case Capsule(radius, height):
            return "capsule", _round(height, radius, radius)
        case Cylinder(radius, height):
            return "cylinder", _round(height, radius, radius)
        case Cone(radius, height):
            return "cylinder", _round(height, radius, 0.0)
    assert isinstance(shape, MultiSphere) and not needs_hull(shape)
    if len(ends := _ends(shape)) == 1:
        return "sphere", {"radius": shape.radii[ends[0]]}
    return "capsule", _round(math.dist(*shape.centers), *shape.radii)


def _round(height: float, bottom: float, top: float) -> Json:
    return {"height": height, "radiusBottom": bottom, "radiusTop": top}


def _ends(shape: MultiSphere) -> list[int]:
    """Which of its one or two spheres show: one may lie within the other."""
    radii = shape.radii
    if math.dist(shape.centers[0], shape.centers[-1]) > abs(radii[0] - radii[-1]):
        return [0, 1]
    return [radii.index(max(radii))]
