"""The bodies at the ends of a layer's joints, for one tick."""

from __future__ import annotations

import numpy as np

from ..bodies import Bodies
from ..dynamics.movers import Movers
from ..values import Array
from .gauge import Reading
from .layers import Layer

# A row that its bodies' locks leave next to no room must not try with all its might. It counts as
# having this share of the room that its joint has along all three axes.
_LEAST_ROOM = 1e-3


class Ends:
    def __init__(self, layer: Layer, bodies: Bodies, movers: Movers) -> None:
        rows, self._layer = layer.frames.ends, layer
        slots = np.append(movers.slots_of(bodies, layer.bodies), movers.fixed_slot)
        # Where the entries of the layer's vectors lie in the movers'.
        self.entries = (slots + np.arange(6)[:, None] * (movers.fixed_slot + 1)).ravel()
        slots = slots.take(layer.nodes)
        self.poses = layer.frames.poses(bodies)
        motion = np.concatenate([bodies.velocity.take(rows, 1), bodies.spin.take(rows, 1)])
        self.motion = np.where(rows >= 0, motion, 0)  # (6, 2, J), as is the next
        self.acceleration = np.zeros_like(motion)
        self.acceleration[:3] = movers.acceleration.take(slots, axis=1)
        if movers.angular_acceleration is not None:
            self.acceleration[3:] = movers.angular_acceleration.take(slots, axis=1)
        self._linear = movers.linear_weight.take(slots, axis=1)
        self._angular = movers.angular_weight.take(slots, axis=2)

    def scaled(self, reading: Reading) -> tuple[Array, Array]:
        """The Jacobian in the movers' units, (C, 12, J), and each row's inverse mass, (R,)."""
        count, joints = self._layer.shape
        jacobian = np.empty((count, 2, 6, joints))
        parts = jacobian.transpose(2, 0, 1, 3)
        np.multiply(reading.jacobian[:3], self._linear[:, None], out=parts[:3])
        np.einsum("jien,jcen->icen", self._angular, reading.jacobian[3:], out=parts[3:])
        jacobian = jacobian.reshape(count, 12, joints)
        room = np.einsum("cin,cin->cn", jacobian, jacobian).reshape(-1, 3, joints)
        room += _LEAST_ROOM * np.einsum("gcn->gn", room)[:, None]
        return jacobian, room.take(self._layer.place)

    def unscaled(self, vector: Array) -> Array:
        """(6, 2, J): the shifts and turns that one of the layer's vectors stands for."""
        own = self._layer.at_ends(vector).reshape(2, 6, -1).transpose(1, 0, 2)
        turn = np.einsum("ijen,jen->ien", self._angular, own[3:])
        return np.concatenate([own[:3] * self._linear, turn])

    def turning(self, inertia: Array) -> Array:
        """(3, 3, 2, J): an `inertia`, (2, J), about every axis, in the movers' units."""
        return np.einsum("kien,kjen->ijen", self._angular * inertia, self._angular)
