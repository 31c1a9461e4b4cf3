"""The projection: after a tick, move the bodies until their joints are closed.

Like the contacts' push, it changes poses and gives no speed. In a calm tick the sub-steps' own
factors serve. After a violent one it takes Newton steps, each with the joints measured anew.
"""

from __future__ import annotations

import numpy as np

from ..maths import TINY, length
from ..values import Array
from .elimination import Factors
from .ends import Ends
from .gauge import Reading
from .layers import Layer
from .rows import Part

# Errors (m or rad) under the first are left alone. Those under the second are small enough for one
# step to mend, with no look at the result.
NEGLIGIBLE = 2e-6
SMALL = 2e-3

# The sub-steps' Jacobian serves if no base turned further than this (rad) in the tick, and if the
# step that it asks for turns no body further than the second.
CALM_TURN = 0.6
CALM_CORRECTION = 0.1

# Newton steps in a tick, the angle (rad) that each may mend, and a row's D over its own mass.
STEPS = 4
MOST_ANGLE = 0.5
FIRMNESS = 1e6


class Projection:
    def __init__(
        self, layer: Layer, ends: Ends, goal: Array, intact: Array, flight: Array, scale: float
    ) -> None:
        """`flight`, (6, 2, J), is each end's step with nothing in the way."""
        self._layer, self._ends, self._goal, self._flight = layer, ends, goal, flight
        self._alive = intact.take(layer.joint)
        self._unit = np.where(layer.angular, 1.0, scale)

    def run(
        self, steps: Array, near: Array, old: tuple[Array, Array, Factors]
    ) -> tuple[Array, Array]:
        """Returns the layer's `steps`, corrected, and the coordinates.

        `near` is where the sub-steps reckon those to be, and `old` their J, D and factors.
        """
        layer, ends = self._layer, self._ends
        for attempt in range(STEPS + 1):
            step = self._flight + ends.unscaled(steps)
            poses = ends.poses.moved(step)
            reading = layer.gauge.read(poses, near)
            errors = self._errors(reading, near)
            sizes = np.abs(errors) / self._unit
            if (worst := sizes.max()) < (SMALL / 4 if attempt else NEGLIGIBLE):
                break
            change = None if attempt else self._calm_step(errors, sizes, step, *old)
            if change is None:
                change = self._newton_step(reading, errors, poses.frame[:, 3])
            steps = steps + change
            if worst < SMALL:
                break
        return steps, reading.values

    def _errors(self, reading: Reading, near: Array) -> Array:
        """(R,): how far each row's coordinate has to go."""
        layer, goal = self._layer, self._goal
        if len(layer.gauge.paths):
            goal = np.where(layer.is_[Part.GUIDE], self._within_limits(near), goal)
        errors = goal - reading.values.take(layer.place)
        return np.minimum(np.maximum(errors, layer.mends[0]), layer.mends[1]) * self._alive

    def _within_limits(self, values: Array) -> Array:
        """(R,): each row's coordinate in `values`, brought within its locks and limits."""
        layer = self._layer
        own = values.take(layer.place)
        excess = np.clip(self._goal - own, *layer.mends) * ~layer.is_[Part.GUIDE]
        result: Array = own + layer.by_coordinate(excess).take(layer.place)
        return result

    def _calm_step(
        self,
        errors: Array,
        sizes: Array,
        step: Array,
        jacobian: Array,
        firmness: Array,
        factors: Factors,
    ) -> Array | None:
        unheld = (sizes > SMALL / 4) & (firmness == 0)
        if np.count_nonzero(unheld) or np.abs(step[3:, 1]).max() > CALM_TURN:
            return None
        change = self._layer.respond(factors, jacobian, firmness * errors)
        calm = np.abs(self._ends.unscaled(change)[3:]).max() < CALM_CORRECTION
        return change if calm else None

    def _newton_step(self, reading: Reading, errors: Array, arms: Array) -> Array:
        """Toward the least of the sum of D x error².

        A pull P on an arm r resists a turn with the stiffness |P| |r|. That is the second-order
        part of the sum's Hessian. Without it, a taut chain's light links would be spun to make up
        length that no turn can give.
        """
        layer = self._layer
        jacobian, room = self._ends.scaled(reading)
        held = self._alive & (room > 0) & (layer.is_[Part.LOCK] | (errors != 0))
        firmness = held * FIRMNESS / (room + TINY)
        pull = firmness * np.where(layer.angular, np.clip(errors, -MOST_ANGLE, MOST_ANGLE), errors)
        blocks = layer.blocks(jacobian, firmness)
        stiffness = length(layer.by_coordinate(pull)[:3]) * length(arms)
        resistance = self._ends.turning(stiffness)
        blocks[3:6, 3:6] += resistance[:, :, 0]
        blocks[9:, 9:] += resistance[:, :, 1]
        return layer.respond(layer.factor(blocks), jacobian, pull)
