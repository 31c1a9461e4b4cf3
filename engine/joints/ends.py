"""The bodies at the ends of a layer's joints, for one tick."""

from __future__ import annotations

import numpy as np

from ..bodies import Bodies
from ..dynamics.movers import Movers
from ..maths import einsum, gather
from ..values import Array
from .gauge import Reading
from .layers import Layer

# A row that its bodies' locks leave next to no room must not try with all its might. It counts as
# having this share of the room that its joint has along all three axes.
_LEAST_ROOM = 1e-3

_COMPONENTS = np.arange(6)[:, None]


class Ends:
    def __init__(self, layer: Layer, bodies: Bodies, movers: Movers) -> None:
        rows, self._layer = layer.frames.ends, layer
        slots = layer.slots(movers)
        # Where the entries of the layer's vectors lie in the movers'.
        self.entries = (slots + _COMPONENTS * (movers.fixed_slot + 1)).ravel()
        self.slots = slots = slots.take(layer.nodes)  # (2, J)
        self.poses = layer.frames.poses(bodies)
        motion = bodies.motion(rows)
        self.motion = np.where(rows >= 0, motion, 0)  # (6, 2, J), as is the next
        self.acceleration = np.zeros(motion.shape)
        self.acceleration[:3] = gather(movers.acceleration, slots)
        if movers.angular_acceleration is not None:
            self.acceleration[3:] = gather(movers.angular_acceleration, slots)
        self._linear = gather(movers.linear_weight, slots)
        self._angular = gather(movers.angular_weight, slots)

    def scaled(self, reading: Reading) -> tuple[Array, Array]:
        """The Jacobian in the movers' units, (C, 12, J), and each row's inverse mass, (R,)."""
        count, joints = self._layer.shape
        jacobian = np.empty((count, 2, 6, joints))
        parts = jacobian.transpose(2, 0, 1, 3)
        np.multiply(reading.jacobian[:3], self._linear[:, None], out=parts[:3])
        einsum("jien,jcen->icen", self._angular, reading.jacobian[3:], out=parts[3:])
        jacobian = jacobian.reshape(count, 12, joints)
        room = einsum("cin,cin->cn", jacobian, jacobian).reshape(-1, 3, joints)
        room += _LEAST_ROOM * einsum("gcn->gn", room)[:, None]
        return jacobian, room.take(self._layer.place)

    def unscaled(self, vector: Array) -> Array:
        """(6, 2, J): the shifts and turns that one of the layer's vectors stands for."""
        own = self._layer.at_ends(vector).reshape(2, 6, -1).transpose(1, 0, 2)
        turn = einsum("ijen,jen->ien", self._angular, own[3:])
        return np.concatenate([own[:3] * self._linear, turn])

    def turning(self, inertia: Array) -> Array:
        """(3, 3, 2, J): an `inertia`, (2, J), about every axis, in the movers' units."""
        return einsum("kien,kjen->ijen", self._angular * inertia, self._angular)
