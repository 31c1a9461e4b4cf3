"""From our axes, Z up, to those of glTF and Godot, Y up: (x, y, z) becomes (x, z, -y).

The world and each object's own frame change alike, as in Blender's glTF exporter. So a round shape
that runs along Z comes to run along Y, and needs no turn of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...engine import Distance, Joint
from ...engine.joints.layout import layout_of
from ...engine.values import IDENTITY, ORIGIN, Array, Quaternion, Vector
from ..rotations import quaternion, rotation_matrix
from ..tidying import NOISE

T = TypeVar("T")
Pose = tuple[Vector, Quaternion]
Frame = tuple[Vector, Array]  # its origin, and its axes as the columns of a (3, 3) matrix
AT_REST: Pose = (ORIGIN, IDENTITY)  # the world's own

Y_UP = np.array([(1.0, 0.0, 0.0), (0.0, 0.0, 1.0), (0.0, -1.0, 0.0)])  # takes ours to theirs


def vector(ours: Sequence[float]) -> Vector:
    """A point, a direction or a velocity."""
    x, y, z = ours
    return float(x), float(z), 0.0 - float(y)


def per_axis(ours: Sequence[T]) -> tuple[T, T, T]:
    """What has no sign: a box's size, or which axes are locked."""
    x, y, z = ours
    return x, z, y


def rotation(ours: Sequence[float]) -> Quaternion:
    return *vector(ours[:3]), float(ours[3])


def rows(ours: ArrayLike) -> NDArray[np.float32]:
    """Many at once: (N, 3) points or (N, 4) rotations."""
    result = np.array(ours, np.float32)
    result[:, 1], result[:, 2] = result[:, 2].copy(), 0 - result[:, 1]
    return result


def principal_inertia(ours: ArrayLike) -> tuple[Vector, Quaternion]:
    """A (3, 3) tensor's principal moments, and the least turn from their axes to the body's."""
    tensor = Y_UP @ np.asarray(ours, np.float64) @ Y_UP.T
    if np.abs(tensor - np.diag(tensor.diagonal())).max() <= NOISE * tensor.diagonal().min():
        x, y, z = tensor.diagonal().tolist()
        return (x, y, z), IDENTITY
    moments, axes = np.linalg.eigh(tensor)
    orders = ([0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0])
    order = max(orders, key=lambda order: float(np.abs(axes[:, order].diagonal()).sum()))
    axes = axes[:, order] * np.copysign(1.0, axes[:, order].diagonal())
    axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
    x, y, z = moments[order].tolist()
    return (x, y, z), quaternion(axes)


def joint_frames(joint: Joint, body: Pose, base: Pose) -> tuple[Pose, Pose]:
    """The body's frame and the base's, each within its owner and Y up. The owners' poses are ours.

    A frame's X, Y and Z are those of `layout_of(joint)`: its freedoms keep their order and signs.
    """
    own, other = frames_in_world(joint, body[0], base[0])
    return within(body, own), within(base, other)


def frames_in_world(joint: Joint, body: Vector, base: Vector) -> tuple[Frame, Frame]:
    """The same two in our world, given the origins of their owners."""
    x, z = (np.array(axis) for axis in layout_of(joint).axes)
    y = np.cross(z, x)
    x, y = x / np.linalg.norm(x), y / np.linalg.norm(y)
    own = np.column_stack([x, y, np.cross(x, y)])
    first = joint.position or body
    second = joint.base_position or (base if isinstance(joint, Distance) else first)
    return (
        (first, rotation_matrix(joint.rotation) @ own),
        (second, rotation_matrix(joint.base_rotation or joint.rotation) @ own),
    )


def within(owner: Pose, frame: Frame) -> Pose:
    """A frame in our world as a child of `owner`, Y up. Its own axes point where they did."""
    inverse = Y_UP @ rotation_matrix(owner[1]).T
    x, y, z = (inverse @ np.subtract(frame[0], owner[0]) + 0.0).tolist()
    return (x, y, z), quaternion(inverse @ frame[1])
