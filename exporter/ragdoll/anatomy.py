"""Which limbs are legs, arms and trunk, and which way a figure faces, from its rest pose.

Limbs that have a mirror image are legs and arms. Together they point down, the ones that reach the
ground are legs, and feet stick out ahead.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from ...engine.maths import TINY
from ...engine.values import Array
from .choosing import Limbs
from .skeleton import Skeleton

Part = Literal["trunk", "head", "thigh", "shin", "upper arm", "forearm", "paw"]

# These are shares of the figure's size.
MIRROR_SLACK = 0.02  # by which a limb may miss its twin's image
GROUND = 0.1  # a leg ends this near to the lowest point
SOLE = 0.03  # the height of what counts as a foot's underside
TOES = 0.005  # feet that stick out less say nothing of the front

_PARTS: dict[bool, tuple[Part, Part]] = {True: ("thigh", "shin"), False: ("upper arm", "forearm")}


@dataclass(frozen=True, eq=False)
class Anatomy:
    """Directions are unit vectors, and all is at rest."""

    parts: list[Part]  # of the L limbs
    directions: Array  # (L, 3): from each limb's joint to the next, or through its flesh
    outward: Array  # (L, 3): away from the figure's middle; zero for the trunk
    up: Array
    front: Array


def anatomy_of(skeleton: Skeleton, limbs: Limbs, axes: Array, flip: bool) -> Anatomy:
    """`axes`, (3, 3), has the armature's own as its rows."""
    heads, owners = skeleton.heads[limbs.bones], limbs.of_bone[skeleton.owners]
    middles = np.array([skeleton.points[owners == limb].mean(axis=0) for limb in range(len(heads))])
    side, is_paired = _mirror(heads, limbs, axes, MIRROR_SLACK * skeleton.size)
    depths = [0] * len(heads)  # 1 for the first limb of a leg or an arm, and so on
    for limb, parent in enumerate(limbs.parents[1:], 1):
        depths[limb] = depths[parent] + 1 if depths[parent] or is_paired[limb] else 0
    tops = [limb for limb, depth in enumerate(depths) if depth == 1]
    flesh = {top: skeleton.points[skeleton.flesh_under(limbs.bones[top])] for top in tops}

    up = _up(sum(((heads[top] - flesh[top]).sum(axis=0) for top in tops), np.zeros(3)), side, axes)
    lowest = min(((flesh[top] @ up).min() for top in tops), default=0.0)
    legs = [top for top in tops if (flesh[top] @ up).min() < lowest + GROUND * skeleton.size]
    front = _front([flesh[top] for top in legs], side, up, axes, skeleton.size)
    front = -front if flip else front
    if len(legs) > 2:  # a foreleg folds as an arm does
        middle = (heads[legs] @ front).mean()
        legs = [top for top in legs if heads[top] @ front < middle]

    signs = np.sign((middles - middles[0]) @ side) * np.array(depths, bool)
    directions = [_direction(limb, limbs, heads, middles) for limb in range(len(heads))]
    parts = [_part(limb, limbs, depths[limb], legs) for limb in range(len(heads))]
    return Anatomy(parts, np.array(directions), np.outer(signs, side), up, front)


def normalised(vector: Array) -> Array:
    result: Array = vector / (np.linalg.norm(vector) + TINY)
    return result


def _mirror(heads: Array, limbs: Limbs, axes: Array, slack: float) -> tuple[Array, Array]:
    """The normal of the plane that gives most limbs a twin, and which have one, (L,)."""
    planes = [(axes[0], heads[0])]
    for first, second in combinations(range(len(heads)), 2):
        if limbs.parents[first] == limbs.parents[second]:
            ends = heads[first], heads[second]
            planes.append((normalised(ends[0] - ends[1]), (ends[0] + ends[1]) / 2))

    def judged(normal: Array, origin: Array) -> tuple[int, Array, Array]:
        offsets = (heads - origin) @ normal
        images = heads - 2 * np.outer(offsets, normal)
        is_match = np.linalg.norm(images[:, None] - heads, axis=2) <= slack
        has_image = is_match.any(axis=1)
        return int(has_image.sum()), normal, has_image & ~is_match.diagonal()

    return max((judged(*plane) for plane in planes), key=lambda each: each[0])[1:]


def _up(evidence: Array, side: Array, axes: Array) -> Array:
    """The armature's axis that is nearest to `evidence`: its Z, or in many imports its Y."""
    options = np.concatenate([axes[::-1], -axes])
    options = options[np.abs(options @ side) < 0.8]
    best = options[(options @ evidence).argmax()]
    return normalised(best - side * (best @ side))


def _front(legs: list[Array], side: Array, up: Array, axes: Array, size: float) -> Array:
    """With no toes to go by: -Y, as is usual in Blender, or +Z in a figure that is Y up."""
    ahead, toes = np.cross(side, up), 0.0
    for points in legs:
        heights = points @ up - (points @ up).min()
        is_sole = heights < SOLE * size
        is_ankle = ~is_sole & (heights < GROUND * size)
        if is_ankle.any():
            sole, ankle = points[is_sole] @ ahead, points[is_ankle] @ ahead
            toes += (sole.mean() - np.median(ankle)) / len(legs)
    evidence = toes if abs(toes) > TOES * size else (axes[2] - axes[1]) @ ahead
    return -ahead if evidence < 0 else ahead


def _direction(limb: int, limbs: Limbs, heads: Array, middles: Array) -> Array:
    children = limbs.children(limb)
    return normalised((heads[children[0]] if len(children) == 1 else middles[limb]) - heads[limb])


def _part(limb: int, limbs: Limbs, depth: int, legs: list[int]) -> Part:
    if depth == 0:
        return "trunk" if limbs.children(limb) else "head"
    if depth > 2:
        return "shin" if limbs.children(limb) else "paw"  # a hock, or a foreleg's knee
    top = limb if depth == 1 else limbs.parents[limb]
    return _PARTS[top in legs][depth - 1]
