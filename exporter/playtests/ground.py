"""The level held still, on which any number of scouts walk at once.

A scout is a copy of the walker under the engine's own character controller, so steps, slopes and
narrow doors mean to it just what they mean in the game. It only takes longer strides.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ...engine import Body, Character, Collider, RayHits, Shape, Sphere, World
from ...engine.controllers.character.definition import STEEPEST
from ...engine.controllers.character.sightings import Sightings
from ...engine.controllers.character.stride import Stride
from ...engine.controllers.character.surroundings import Surroundings
from ...engine.controllers.character.walkers import NOBODY, Walkers
from ...engine.maths import length
from ...engine.table import Table
from ...engine.values import ORIGIN, Array
from ..layers import layers_agree
from ..rotations import quaternion
from .extent import Extent
from .walker import Walker

FIXED, LOOSE, GOAL, _SCOUT = 1, 2, 4, 8  # the groups of the bodies here, and their ray masks

FASTEST_FALL = 4  # radii in a stride: a faster scout would have to look at much of the level
LIGHT = 0.01  # the share of its gravity that it has on the ground, for the same reason
MOST_JAMS = 2  # ways in which a body is pushed in vain, before it is left alone


class Kind(IntEnum):
    TRUE = 0  # as the walker is. It goes round what is loose, or over it
    BOLD = 1  # goes through what is loose, in the hope that it can be pushed or will move
    NIMBLE = 2  # these two go where the walker nearly can, to find what keeps it out
    NIMBLER = 3


# For each kind: its size and its step as multiples of the walker's, and the share that it gains of
# the slopes that are too steep.
_ABILITIES = ((1, 1, 0), (1, 1, 0), (0.8, 1.6, 0.25), (0.45, 3.5, 0.7))


@dataclass
class Scouts(Table):
    kind: Array  # (n,)
    position: Array  # (3, n) m: where the walker's centre would be, with its feet at the scout's
    fall: Array  # (n,) m in a stride
    grounded: Array  # (n,) bool

    @classmethod
    def standing(cls, kind: Array, position: Array) -> Scouts:
        return cls(kind, position, np.zeros(len(kind)), np.ones(len(kind), bool))


class _LongStride(Stride):
    """It looks no farther than it goes. A character also looks for ground twice that far down."""

    def _look_around(self, known: Sightings | None) -> Surroundings:
        walkers = self._walkers
        stride = length(walkers.velocity) + walkers.gravity
        reach = np.maximum(walkers.step_height, walkers.radius) + stride
        return Surroundings(self._simulation, walkers, reach, stride, known=known)


class Ground:
    """Its tick is one second, so that a velocity is a stride."""

    def __init__(self, walker: Walker, goal: Body | None) -> None:
        self.walker = walker
        self._jams: Counter[str] = Counter()
        self.upright = quaternion(np.column_stack([walker.across, walker.up]))
        gravity, scale = -walker.up * walker.radius, walker.scene.settings.length_scale
        self.world = world = World(gravity=gravity, tick_rate=1, length_scale=scale)
        for body in (entry.body for entry in walker.scene.bodies if entry.body is not walker.body):
            is_solid = not body.trigger and layers_agree(body, walker.body)
            group = (FIXED if body.motion == "static" else LOOSE) * is_solid
            if body.colliders and (group or body is goal):
                world.add(_held_still(body, group, group | GOAL * (body is goal)))
        scouts = [world.add(self._scout(kind)) for kind in Kind]
        self._simulation = world._current()
        rows = np.array([scout._row for scout in scouts])
        characters = [self._character(kind) for kind in Kind]
        self._kinds = Walkers.build(characters, rows, np.ones(len(rows)), self._simulation)
        self._sag = self._kinds.half_height[0] - self._kinds.half_height

    def stride(self, scouts: Scouts, wish: Array) -> Scouts:
        """Each goes by its `wish`, (3, n) m, as far as it can. One in the air only falls."""
        up, sag = self.walker.up[:, None], self._sag.take(scouts.kind)
        walkers = self._kinds.take(scouts.kind)
        walkers.position = scouts.position - up * sag
        walkers.velocity = wish * scouts.grounded - up * scouts.fall
        walkers.gravity *= np.where(scouts.grounded, LIGHT, 1)
        _LongStride(self._simulation, walkers, None).take()
        fall = (-walkers.height(walkers.velocity)).clip(0, FASTEST_FALL * self.walker.radius)
        return Scouts(scouts.kind, walkers.position + up * sag, fall, walkers.platform != NOBODY)

    def depths(self, positions: Array) -> Array:
        """(n,) m: from the feet of a walker at each position, (3, n), to what is straight below."""
        return self.cast(positions.T, -self.walker.up).distances - self.walker.half_height

    def on_brink(self, positions: Array) -> Array:
        """(n,): whether a walker there hangs on by its rim."""
        return self.depths(positions) > self.walker.character.step_height + self.walker.radius

    def cast(self, origins: Array, directions: Array, reach: Array | float = np.inf) -> RayHits:
        """Rays, (n, 3), against all that is solid to the walker."""
        return self.world.raycast_many(origins, directions, reach, mask=FIXED | LOOSE)

    def meets(self, positions: Array, mask: int, margin: float = 0.0) -> Array:
        """(n,): whether a walker at each position, (3, n), is within `margin` of such a body."""
        shape = replace(self.walker.shape, radius=self.walker.radius + margin)
        found = self.world.overlap_many(
            shape, positions.T, rotations=self.upright, mask=mask, triggers=True
        )
        return np.array([bool(bodies) for bodies in found], bool)

    def learn(self, stuck: Body) -> bool:
        """Take in that a loose body, as it lay, would move no farther. False if that is no news.

        One that had moved is expected to end up there again, like a door that stands wide open.
        One that had not, or that keeps getting in the way, is fixed where it starts.
        """
        if stuck.name not in self.world:  # a piece of something that broke
            return False
        handle, bodies = self.world[stuck.name], self._simulation.bodies
        if bodies.group[handle._row] != LOOSE:
            return False
        extent = Extent(stuck)
        moved = np.linalg.norm(extent.corners(stuck) - extent.corners(handle), axis=1).max()
        self._jams[stuck.name] += 1
        if moved > self.walker.radius and self._jams[stuck.name] <= MOST_JAMS:
            self.world.add(replace(_held_still(stuck, FIXED, FIXED), name=""))
            self.world._current()
        else:
            bodies.group[handle._row] = FIXED
            bodies.ray_mask[handle._row] ^= FIXED | LOOSE
        return True

    def _scout(self, kind: Kind) -> Body:
        size, shape = _ABILITIES[kind][0], self.walker.shape
        small: Shape = replace(shape, radius=size * shape.radius)
        if not isinstance(shape, Sphere):
            small = replace(shape, radius=size * shape.radius, height=size * shape.height)
        mask = FIXED | LOOSE if kind == Kind.TRUE else FIXED
        return Body(
            (Collider(small),),
            motion="kinematic",
            rotation=self.upright,
            group=_SCOUT,
            mask=mask,
            ray_mask=0,
        )

    def _character(self, kind: Kind) -> Character:
        own, (_, step, slope) = self.walker.character, _ABILITIES[kind]
        least_step = (step - 1) * self.walker.radius / 2  # for a walker that takes no steps at all
        return replace(
            own,
            acceleration=0.0,
            push_force=0.0,
            step_height=max(step * own.step_height, least_step),
            slope_limit=own.slope_limit + slope * (STEEPEST - own.slope_limit),
        )


def _held_still(body: Body, group: int, ray_mask: int) -> Body:
    return replace(
        body,
        motion="static",
        keyframes=None,
        velocity=ORIGIN,
        angular_velocity=ORIGIN,
        group=group,
        mask=_SCOUT,
        ray_mask=ray_mask,
    )
