"""Scenes straight from the engine's definitions, for the checks that read a level's geometry."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

import surfaces
from rigidkit.engine import Body, Box, Hull, TriangleMesh
from rigidkit.exporter.checks.subject import Subject
from rigidkit.exporter.scene import Scene, SceneBody
from rigidkit.exporter.settings import Settings


def loose(name, at, shape=(1, 1, 1), **fields):
    """A box of those sides, unless `shape` is a shape."""
    return Body(Box(shape) if isinstance(shape, tuple) else shape, name=name, position=at, **fields)


def fixed(name, at, shape, **fields):
    return loose(name, at, shape, motion="static", **fields)


def mesh(surface):
    return TriangleMesh(surface.points, surface.triangles)


def slab(kind, name, at, sides, **fields):
    """A piece of floor with the middle of its top `at`: a box, a hull, a mesh or a sheet."""
    below = (0, 0, -sides[2] / 2)
    if kind == "box":
        return fixed(name, np.add(at, below), sides, **fields)
    if kind == "sheet":
        square = surfaces.grid(1, 3)
        points = (square.points - square.points.mean(axis=0)) * sides
        return fixed(name, at, TriangleMesh(points, square.triangles), **fields)
    block = surfaces.placed(surfaces.box(*sides), offset=below)
    return fixed(name, at, Hull(block.points) if kind == "hull" else mesh(block), **fields)


def turned(bodies, *degrees, offset=(0, 0, 0)):
    """All together, about the world's X, Y and Z."""
    turn = Rotation.from_euler("xyz", degrees, degrees=True)
    return [
        replace(
            body,
            position=turn.apply(body.position) + offset,
            rotation=(turn * Rotation.from_quat(body.rotation)).as_quat(),
        )
        for body in bodies
    ]


def subject_of(*bodies, **fields):
    return Subject(Scene(bodies=tuple(map(SceneBody, bodies)), **fields), Settings())
