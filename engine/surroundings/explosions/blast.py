"""What one explosion does to the bodies and the particles around it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...bodies import Bodies
from ...maths import TINY, cross, dot, gather, length, rotate, rows_where, unit, unit_or_x
from ...queries import Filter, Paths, Queries
from ...values import ALL_BITS, Array
from ..air.skins import measure, quartered, skin_of
from ..fields.fading import power
from .definition import Explosion

if TYPE_CHECKING:
    from ...simulation import Simulation

# Patches within reach are quartered until their diagonals are this share of the radius, so that a
# small blast finds the middle of a large wall. So many rounds serve one 1,000 times as large.
GRAIN = 0.2
MOST_ROUNDS = 12

# Cover is judged from this much (m) higher up, or an explosion on the floor would be under it.
CLEARANCE = 0.01


@dataclass
class Blows:
    """On n bodies."""

    rows: Array  # (n,)
    impulse: Array  # (6, n) N s, and N m s about the centre of mass
    total: Array  # (n,) N s: of all patches, whichever way each is pushed
    speed_limit: Array  # (n,) m/s

    def limited(self, bodies: Bodies) -> Array:
        """`impulse`, with no body thrown faster than the blast itself moves."""
        most = self.speed_limit * bodies.mass.take(self.rows)
        result: Array = self.impulse * np.minimum(most / (self.total + TINY), 1)
        return result


@dataclass
class Blast:
    explosion: Explosion
    center: Array  # (3, 1) m
    sheer: Array  # the bodies that give no cover from it

    def on_bodies(self, simulation: Simulation, queries: Queries, wanted: Array) -> Blows:
        """On those in reach that `wanted`, (N,), marks."""
        bodies, radius = simulation.bodies, self.explosion.radius
        pieces = simulation.pieces
        near = length(pieces.position - self.center) - pieces.size < radius
        rows = np.unique(pieces.body[near & wanted.take(pieces.body)])
        skin, owner = self._refined(*_skins(bodies, rows))
        points, vectors = measure(skin)
        heading = unit(points - self.center)
        area = -dot(vectors, heading)
        # One that holds the explosion has no patch that faces it, and is pressed from within.
        is_outside = np.bincount(owner, area > 0, len(rows)) > 0
        area = np.where(is_outside.take(owner), area, -area)

        struck = rows_where(area > 0)
        points, heading, owner = gather(points, struck), gather(heading, struck), owner.take(struck)
        share = self._shares(simulation, queries, points, rows.take(owner))
        area = area.take(struck) * (share > 0)
        impulse = heading * (area * share * self.explosion.impulse)
        moment = cross(points - gather(bodies.center, rows.take(owner)), impulse)
        parts = *impulse, *moment, area * share, area
        sums = np.array([np.bincount(owner, part, len(rows)) for part in parts], np.float64)
        hit = rows_where(sums[6] > 0)
        sums = gather(sums, hit)
        total, limit = sums[6] * abs(self.explosion.impulse), sums[6] / sums[7]
        return Blows(rows.take(hit), sums[:6], total, limit * self.explosion.max_speed)

    def on_points(
        self, simulation: Simulation, queries: Queries, points: Array, area_per_mass: Array
    ) -> Array:
        """(3, n) m/s that particles gain."""
        most = self.explosion.max_speed
        speed = np.clip(self.explosion.impulse * area_per_mass, -most, most)
        share = self._shares(simulation, queries, points, np.full(points.shape[1], -1))
        result: Array = unit(points - self.center) * (speed * share)
        return result

    def _shares(self, simulation: Simulation, queries: Queries, points: Array, own: Array) -> Array:
        """(n,): what is left of it at `points`, which lie on the bodies `own`."""
        left = 1 - length(points - self.center) / self.explosion.radius
        share: Array = power(np.maximum(left, TINY), self.explosion.falloff) * (left > 0)
        if self.explosion.cover and len(reached := rows_where(left > 0)):
            first = self._first_in_the_way(simulation, queries, gather(points, reached))
            share[reached] *= (first < 0) | (first == own.take(reached))
        return share

    def _first_in_the_way(self, simulation: Simulation, queries: Queries, points: Array) -> Array:
        """(n,): a body, or -1."""
        settings, masks = simulation.settings, simulation.bodies.ray_mask
        clearance = CLEARANCE * settings.length_scale
        eye = self.center - unit(np.array([settings.gravity]).T) * clearance
        ways = points - eye
        reach = np.maximum(length(ways) - clearance, 0)  # not to what the point merely rests on
        paths = Paths(np.repeat(eye, len(reach), axis=1), unit_or_x(ways), reach)
        kept, masks[self.sheer] = masks.take(self.sheer), 0
        try:
            return queries.cast_rays(paths, Filter(ALL_BITS, triggers=False)).body
        finally:
            masks[self.sheer] = kept

    def _refined(self, skin: Array, owner: Array) -> tuple[Array, Array]:
        radius = self.explosion.radius
        for _ in range(MOST_ROUNDS):
            size = np.maximum(length(skin[:, 2] - skin[:, 0]), length(skin[:, 3] - skin[:, 1]))
            gap = length(measure(skin)[0] - self.center) - size
            coarse = (size > GRAIN * radius) & (gap < radius)
            if not coarse.any():
                break
            skin = np.concatenate([skin[..., ~coarse], quartered(skin[..., coarse])], axis=2)
            owner = np.concatenate([owner[~coarse], np.tile(owner[coarse], 4)])
        return skin, owner


def _skins(bodies: Bodies, rows: Array) -> tuple[Array, Array]:
    """Of those at `rows`, in the world: (3, 4, Q), and each quad's place in `rows`."""
    skins = [skin_of(handle.definition) for handle in bodies.handle.take(rows)]
    owner = np.repeat(np.arange(len(rows)), np.array([own.shape[2] for own in skins], np.int64))
    skin = np.concatenate([np.zeros((3, 4, 0)), *skins], axis=2)
    turned = rotate(gather(bodies.axes, rows.take(owner)), skin)
    return turned + gather(bodies.origins(rows), owner)[:, None], owner
