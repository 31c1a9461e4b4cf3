"""What a character can stand on: ground within its slope limit, and the edge of such ground."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...maths import length, pick, unit
from ...table import Table
from ...values import Array
from .planes import ALONG, Planes, allowed
from .surroundings import Surroundings
from .walkers import NOBODY, Walkers

# A ledge is looked for this many radii beyond the point that is touched: the first finds the top of
# a rail, and the others what lies behind a bevel.
INSETS = np.array([0.02, 0.2, 0.5])

LEDGE_SAG = 3  # skins by which a ledge may lie lower than its edge, as when it slopes away
LEAST_SUPPORT = 0.02  # an edge holds a character up if its normal rises by this much


@dataclass
class Footing(Table):
    body: Array  # (n,) what each character stands on, or NOBODY
    point: Array  # (3, n) m
    level: Array  # (n,) m: the height from which a step is measured

    @property
    def found(self) -> Array:
        return np.not_equal(self.body, NOBODY)

    def where(self, condition: Array, other: Footing) -> Footing:
        """This for the characters that `condition` marks, and `other` for the rest."""
        columns = zip(vars(self).values(), vars(other).values(), strict=True)
        return Footing(*[np.where(condition, own, others) for own, others in columns])


def walkable(walkers: Walkers, planes: Planes) -> Array:
    """(K, n)"""
    return walkers.height(planes.normal) >= walkers.least_rise


def footing_of(walkers: Walkers, around: Surroundings, wanted: Array) -> Footing:
    """That of the characters that `wanted` marks, where they now are."""
    planes = around.touching()
    rise, level = walkers.height(planes.normal), walkers.height(planes.point)
    holds = rise >= walkers.least_rise
    if (edges := (rise > LEAST_SUPPORT) & (wanted > holds.any(axis=0))).any():
        # A round foot on a step's edge has a normal as steep as any wall's.
        ledge = ledges(walkers, around, edges, walkers.feet())
        wedged = length(allowed(planes.normal, -walkers.up)) <= ALONG
        holds |= (ledge > -np.inf) | (edges & wedged)
        level = np.maximum(level, ledge)
    best = (rise * holds).argmax(axis=0)
    body = np.where(holds.any(axis=0) & wanted, pick(planes.body, best), NOBODY)
    return Footing(body, pick(planes.point, best), pick(level, best))


def ledges(walkers: Walkers, around: Surroundings, asked: Array, base: Array) -> Array:
    """(K, n) m: the height of the walkable top of each plane that `asked` marks.

    It is minus infinity where there is none within a step above the height `base`, (n,).
    """
    planes, (place, who) = around.touching(), asked.nonzero()
    own, point = walkers.take(who), planes.point[:, place, who]
    top, edge = base.take(who) + own.step_height + own.skin, own.height(point)
    inward = unit(own.level(-planes.normal[:, place, who])) * own.radius
    origins = (point + own.up * (top - edge))[:, None] + inward[:, None] * INSETS[:, None]
    depth, normal = around.look_down(np.tile(who, len(INSETS)), origins.reshape(3, -1))
    height, rise = top - depth.reshape(len(INSETS), -1), own.height(normal.reshape(origins.shape))
    fits = (rise >= own.least_rise) & (height >= edge - LEDGE_SAG * own.skin)
    result = np.full(asked.shape, -np.inf)
    result[place, who] = pick(np.where(fits, height, -np.inf), fits.argmax(axis=0))
    return result
