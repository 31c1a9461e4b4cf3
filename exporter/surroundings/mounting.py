"""Where a field or an explosion is over time: in the world, or on the body that carries it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...engine import Keyframes
from ...engine.values import LARGEST, Array, Quaternion, Vector
from ..assembly.thinning import needed_keys
from ..assembly.tree import Node
from ..ragdoll.figures import matrix_of_body
from ..ragdoll.riders import limb_of
from ..rotations import nearest_axes, unflipped
from ..scene import Scene

if TYPE_CHECKING:
    from ..assembly.site import Site

# What strays less than this (m, or rad) from its carrier is fixed to it: the rest is rounding.
FIXED = 1e-3
DECIMALS = 6  # of a metre or a quaternion; beyond lies the noise of Blender's matrices


@dataclass(frozen=True, eq=False)
class Mount:
    """At each of F frames, or at the first alone if it is fixed."""

    body: str | None
    origins: Array  # (F, 3) m
    rotations: Array  # (F, 4): each takes Z to the object's own Z, mirrored or sheared as it may be

    @classmethod
    def of(cls, node: Node, scene: Scene, site: Site) -> Mount:
        if limb := limb_of(node, scene, site):  # which ignores its armature's action
            own = np.linalg.inv(matrix_of_body(limb.body)) @ _matrices(node)[:1]
            return cls(limb.name, own[:, :3, 3], _turns_from_z(own[:, :3, 2]))
        carrier = _carrier(node, site)
        name = None if carrier is None else carrier.name
        is_led_astray = carrier and carrier.source.keyframed and not carrier.source.animation
        matrices = _matrices(node)[: 1 if is_led_astray else None]  # by keys that its body ignores
        origins, axes = matrices[:, :3, 3], matrices[:, :3, 2]
        if carrier is not None:
            poses = _matrices(carrier)[: len(matrices)]
            back = nearest_axes(poses[:, :3, :3], carrier.frame.residue).swapaxes(1, 2)
            origins = (back @ (origins - poses[:, :3, 3])[..., None])[..., 0]
            axes = (back @ axes[..., None])[..., 0]
        rotations = _turns_from_z(axes)
        moves = max(np.ptp(origins, axis=0).max(), np.ptp(rotations, axis=0).max()) > FIXED
        return cls(name, origins[: None if moves else 1], rotations[: None if moves else 1])

    def position(self, frame: float = 0.0) -> Vector:
        frames = np.arange(len(self.origins))
        x, y, z = (round(float(np.interp(frame, frames, row)), DECIMALS) for row in self.origins.T)
        return x, y, z

    @property
    def rotation(self) -> Quaternion:
        x, y, z, w = self.rotations[0].round(DECIMALS).tolist()
        return x, y, z, w

    def keyframes(self, frame_rate: float, loop: bool) -> Keyframes | None:
        if len(self.origins) == 1:
            return None
        origins, rotations = looped(self.origins, loop), looped(self.rotations, loop)
        kept = needed_keys(origins, rotations)
        return Keyframes(kept / frame_rate, origins[kept], rotations[kept], loop=loop)


def looped(frames: Array, loop: bool) -> Array:
    """As the timeline plays a loop: one frame after the last comes the first."""
    return np.concatenate([frames, frames[:1]]) if loop else frames


def _carrier(node: Node, site: Site) -> Node | None:
    """The root of the body that it is, is a part of, or hangs under."""
    above: Node | None = node
    while above is not None and above not in site.plans:
        above = above.parent
    return None if above is None else site.plans[above].root


def _matrices(node: Node) -> Array:
    """(F, 4, 4). One whose transform is broken in any frame stays where it starts."""
    animation = node.source.animation
    if animation is not None and (np.abs(animation.matrices) <= LARGEST).all():
        return animation.matrices
    start = np.eye(4)
    start[:3, :3], start[:3, 3] = node.frame.axes @ node.frame.residue, node.frame.position
    return start[None]


def _turns_from_z(axes: Array) -> Array:
    """(F, 4): the shortest turns from Z to `axes`, (F, 3), of any length."""
    x, y, z = axes.T
    size = np.linalg.norm(axes, axis=1)
    turns = np.stack([-y, x, 0 * z, size + z], axis=1)
    turns[np.linalg.norm(turns, axis=1) < 1e-6 * size] = (1, 0, 0, 0)  # straight down
    turns[size == 0] = (0, 0, 0, 1)
    return unflipped(turns / np.linalg.norm(turns, axis=1, keepdims=True))
