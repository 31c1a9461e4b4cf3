"""All that can be seen of a world after a tick, or between two."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np

from ...engine import World, observation
from ...engine.values import Array


class SoftState(NamedTuple):
    positions: Array  # (P, 3) m: of its particles
    torn: Array  # (E,) bool, by link


@dataclass(frozen=True, eq=False)
class Sight:
    """Of N bodies: the Scene's, and then its pieces. Nothing changes it."""

    positions: Array  # (N, 3) m
    rotations: Array  # (N, 4)
    in_play: Array  # (N,): not so for a whole that has broken, or a piece until then
    soft: tuple[SoftState, ...]  # in the order of the Scene's soft bodies


S = TypeVar("S", bound=Sight)


def sight_of(world: World) -> Sight:
    soft = tuple(SoftState(each.positions, each.torn) for each in world.soft_bodies)
    return Sight(*world.poses(), observation.in_play(world), soft)


def blended(before: Sight, after: S, share: float) -> S:
    """`after`, at this share of the way from `before`. Bodies turn the short way round."""
    left = (1 - share) * before.in_play[:, None]  # a new piece comes from nowhere
    sides = np.copysign(1.0, (before.rotations * after.rotations).sum(axis=1, keepdims=True))
    rotations = after.rotations + left * (before.rotations * sides - after.rotations)
    soft = (
        SoftState(end + (1 - share) * (start - end), torn)
        for (start, _), (end, torn) in zip(before.soft, after.soft, strict=True)
    )
    return replace(
        after,
        positions=after.positions + left * (before.positions - after.positions),
        rotations=rotations / np.linalg.norm(rotations, axis=1, keepdims=True),
        soft=tuple(soft),
    )
