"""Which way is up for a vehicle, which may be placed on a steep ramp, its side or its roof."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...engine.controllers.base import up_of
from ...engine.values import Array
from ..wires.outlines import outline_of
from .wheel_discs import points_of, upmost

if TYPE_CHECKING:
    from ..assembly.tree import Node
    from .rigging import Rig

FLAT = 0.5  # hubs lie in a plane if they spread across it by less than this share of their track


def own_up(rig: Rig, wheels: Sequence[Node]) -> tuple[Array, Array]:
    """As `upmost`, of the chassis' axes. The wheels overrule gravity where they leave no doubt."""
    frame, up = rig.node.frame, up_of(rig.world)
    clouds = [(_points(rig, wheel) - frame.position) @ frame.axes for wheel in wheels]
    spreads = np.ptp([(each.min(axis=0) + each.max(axis=0)) / 2 for each in clouds], axis=0)
    across, track, _ = spreads.argsort()
    radius = max(np.ptp(each, axis=0).max() for each in clouds) / 2
    if spreads[track] > radius and spreads[across] < FLAT * spreads[track]:
        axis = frame.axes[:, across]
        sign = 1 if axis @ up >= 0 else -1
        tires = sign * np.concatenate(clouds)[:, across]
        shell = sign * outline_of(rig.body.colliders)[..., across]
        grounded = shell.min(initial=np.inf) <= tires.min()
        on_roof = grounded and shell.max() < tires.max()  # only the wheels' tops stand clear
        up = axis * (-sign if on_roof else sign)
    return upmost(frame.axes, (-up).tolist())


def _points(rig: Rig, wheel: Node) -> Array:
    """(N, 3), in the world. One with no mesh is its hub."""
    points = points_of(node.source for node in (wheel, *rig.plans[wheel].joined))
    return points if len(points) else np.array([wheel.frame.position])
