"""What the scenes are made of.

Bodies have Blender's default friction and damping, so that every engine is given the same problem.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rigidkit.engine import Body, Collider, Joint, Material, Shape, TriangleMesh
from rigidkit.engine.values import IDENTITY, Quaternion, Vector

Floats = NDArray[np.float64]
Heights = Callable[[Floats, Floats], Floats]  # z at x, y

SURFACE = Material(friction=0.5, restitution=0.0)
# Blender states damping as the share of the velocity that is lost in a second.
LINEAR_DAMPING = -math.log(1 - 0.04)
ANGULAR_DAMPING = -math.log(1 - 0.1)


def level_floor(x: Floats, y: Floats) -> Floats:
    return np.zeros_like(x)


@dataclass(frozen=True)
class Setup:
    """A scene as it starts, and what is needed to judge how it ends."""

    bodies: tuple[Body, ...]
    seconds: float
    standing: bool = False  # every body ought to stay where it starts
    joints: tuple[Joint, ...] = ()  # each between two named bodies, and with a position
    floor: Heights = level_floor

    def joint_ends(self) -> list[tuple[int, int]]:
        """The indices of each joint's base and body."""
        index = {body.name: number for number, body in enumerate(self.bodies)}
        return [(index[joint.base], index[joint.body]) for joint in self.joints]

    def dynamic(self) -> NDArray[np.bool_]:
        return np.array([body.motion == "dynamic" for body in self.bodies])


def fixed(shape: Shape, position: Vector, rotation: Quaternion = IDENTITY, name: str = "") -> Body:
    return Body(
        shape, material=SURFACE, name=name, motion="static", position=position, rotation=rotation
    )


def loose(
    shape: Shape | Sequence[Collider],
    position: Vector,
    rotation: Quaternion = IDENTITY,
    mass: float = 1,
    name: str = "",
) -> Body:
    return Body(
        shape,
        material=SURFACE,
        name=name,
        position=position,
        rotation=rotation,
        mass=mass,
        linear_damping=LINEAR_DAMPING,
        angular_damping=ANGULAR_DAMPING,
    )


@dataclass(frozen=True)
class Terrain:
    """A curved ground about the origin, in square cells of two triangles."""

    curve: Heights
    cell: float  # m
    cells: tuple[int, int]  # along X and Y; both even

    def mesh(self) -> TriangleMesh:
        columns, rows = self.cells[0] + 1, self.cells[1] + 1
        row, column = np.indices((rows, columns))
        x, y = (column - self.cells[0] / 2) * self.cell, (row - self.cells[1] / 2) * self.cell
        south_west = (row * columns + column)[:-1, :-1].reshape(-1, 1, 1)
        triangles = south_west + np.array([[0, 1, columns + 1], [0, columns + 1, columns]])
        points = np.dstack([x, y, self.curve(x, y)])
        return TriangleMesh(points.reshape(-1, 3), triangles.reshape(-1, 3))

    def floor(self, x: Floats, y: Floats) -> Floats:
        """The height of the triangles, which lie a little off the curve."""
        cell, curve = self.cell, self.curve
        across, along = np.mod(x, cell) / cell, np.mod(y, cell) / cell
        west, south = x - across * cell, y - along * cell
        start, end = curve(west, south), curve(west + cell, south + cell)  # of the cell's diagonal
        corner = np.where(across > along, curve(west + cell, south), curve(west, south + cell))
        more, less = np.maximum(across, along), np.minimum(across, along)
        return start + more * (corner - start) + less * (end - corner)


def shaken_grid(
    random: np.random.Generator,
    counts: tuple[int, int, int],
    spacing: float,
    lowest: float,
    jitter: float,
) -> list[Vector]:
    """Points of a shaken grid that is centred on the Z axis, layer by layer from below."""
    layer, row, place = np.indices(counts[::-1]).reshape(3, -1)
    steps = np.column_stack([place - (counts[0] - 1) / 2, row - (counts[1] - 1) / 2, layer])
    points = spacing * steps + random.uniform(-jitter, jitter, steps.shape)
    return [(x, y, z + lowest) for x, y, z in points.tolist()]


def any_rotation(random: np.random.Generator) -> Quaternion:
    w, x, y, z = random.normal(size=4).tolist()
    size = math.sqrt(w * w + x * x + y * y + z * z)  # NumPy's norm rounds by the processor
    return x / size, y / size, z / size, w / size
