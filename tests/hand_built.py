"""Sources built by hand, with no Blender, and measures of the Scenes that they give."""

from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from rigidkit.engine import Box, Capsule, Cone, Cylinder, Sphere
from rigidkit.exporter.assembly import assemble
from rigidkit.exporter.settings import Settings
from rigidkit.exporter.source import Source, SourceCollection, SourceMesh, SourceObject


def flat_mesh(positions, triangles, **extras):
    positions, triangles = np.array(positions, np.float32), np.array(triangles, np.int32)
    a, b, c = positions[triangles].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return SourceMesh(positions, triangles, np.repeat(normals[:, None], 3, axis=1), **extras)


def box_mesh(size=(1, 1, 1), center=(0, 0, 0), **extras):
    """Its faces are -X, +X, -Y, +Y, -Z and +Z, two triangles each."""
    corners = np.array(list(product((-0.5, 0.5), repeat=3))) * size + center
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    triangles = [triangle for a, b, c, d in quads for triangle in ((a, b, c), (a, c, d))]
    return flat_mesh(corners, triangles, **extras)


CUBE = box_mesh()
NO_MESH = SourceMesh(np.empty((0, 3), np.float32), np.empty((0, 3), np.int32))


def matrix(at=(0, 0, 0), turn=(0, 0, 0), scale=(1, 1, 1)):
    """As Blender would give it: XYZ Euler angles, here in degrees, and rounded to float32."""
    result = np.eye(4)
    result[:3, :3] = Rotation.from_euler("xyz", turn, degrees=True).as_matrix() * scale
    result[:3, 3] = at
    return result.astype(np.float32).astype(np.float64)


def thing(name, at=(0, 0, 0), turn=(0, 0, 0), scale=(1, 1, 1), inside=(), **fields):
    """A unit cube, unless `mesh` says otherwise. `inside` names its collections."""
    fields.setdefault("mesh", CUBE)
    fields.setdefault("matrix", matrix(at, turn, scale))
    fields.setdefault("collections", tuple(map(SourceCollection, inside)))
    return SourceObject(name, **fields)


def empty(name, display="PLAIN_AXES", size=1.0, **fields):
    return thing(name, mesh=None, empty_display=(display, size), **fields)


def instance(instancer, original, **fields):
    fields.setdefault("parent", instancer)
    return thing(f"{instancer}/{original}", original=original, instancer=instancer, **fields)


class Result:
    """A Scene and its findings, by name."""

    def __init__(self, scene, findings):
        self.scene, self.findings = scene, findings
        self.codes = [finding.code for finding in findings]
        self.bodies = {each.name: each for each in scene.bodies}
        self.scenery = {each.name: each for each in scene.scenery}
        self.markers = {each.name: each for each in scene.markers}

    def __getitem__(self, name):
        return self.bodies[name].body

    def finding(self, code):
        (found,) = (finding for finding in self.findings if finding.code == code)
        return found

    def shapes(self, name):
        return [collider.shape for collider in self[name].colliders]


def build(*objects, **settings):
    return Result(*assemble(Source(objects), Settings(**settings)))


def to_world(pose, points):
    return Rotation.from_quat(pose.rotation).apply(np.array(points, float)) + pose.position


def outline(shape):
    """Points that reach as far as the shape does along each of its own axes."""
    match shape:
        case Box(size):
            return np.array(list(product((-0.5, 0.5), repeat=3))) * size
        case Sphere(radius):
            reach = radius, radius, radius
        case Capsule(radius, height):
            reach = radius, radius, radius + height / 2
        case Cylinder(radius, height) | Cone(radius, height):
            reach = radius, radius, height / 2
        case _:
            return shape.points
    return np.concatenate([np.diag(reach), -np.diag(reach)])


def collider_points(body):
    parts = [to_world(collider, outline(collider.shape)) for collider in body.colliders]
    return to_world(body, np.concatenate(parts))


def span(points):
    """The least and the greatest corner, as one flat list for pytest.approx."""
    return [*np.min(points, axis=0), *np.max(points, axis=0)]


def enclosed_volume(points, triangles):
    """Positive if the triangles face outward."""
    return np.linalg.det(np.array(points, float)[triangles]).sum() / 6
