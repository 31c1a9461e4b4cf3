"""The bones that have flesh, as one tree.

A rig's own tree serves its controls. Rigify hangs an arm from a twin of the shoulder that deforms
nothing, and many rigs hang a foot from an IK target on the floor.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...engine.maths import TINY
from ...engine.values import Array
from ..source import SourceObject
from .flesh import Flesh
from .rig import Rig

SAME_PLACE = 1e-3  # of the figure's size: one bone was put there as a copy of the other
TRUNK = 0.25  # a family of bones with more of the skin is no mere leg
STRAY = 5e-4  # a bone with less of the skin has only a slip of the brush


@dataclass(frozen=True, eq=False)
class Skeleton:
    """B bones and N points of flesh at rest, in metres about the armature's origin."""

    heads: Array  # (B, 3)
    tails: Array
    motions: Array  # (B, 4, 4): from rest to the start pose
    points: Array  # (N, 3)
    normals: Array
    owners: Array  # (N,) bones
    size: float  # the longest side of the figure
    parents: dict[int, int]  # of the bones that have flesh, each after its own; the root's is -1
    hosts: Array  # (B,): the bone with flesh that each goes with, itself if it can; -1 for none

    def flesh_under(self, bone: int) -> Array:
        """(N,) bool: the points of the bone, and of all that hang from it."""
        return np.isin(self.owners, list(_family(bone, self.parents)))


def skeleton_of(armature: SourceObject, rig: Rig, flesh: Flesh) -> Skeleton:
    linear = np.eye(4)
    linear[:3, :3] = armature.matrix[:3, :3]
    rest = linear @ rig.rest
    motions = linear @ rig.pose @ np.linalg.inv(rest)
    heads = rest[:, :3, 3]
    tails = heads + rest[:, :3, 1] * rig.lengths[:, None]

    counts = np.bincount(flesh.bones, minlength=len(heads))
    fleshy = np.flatnonzero(counts > STRAY * len(flesh.bones)).tolist()
    kept = np.isin(flesh.bones, fleshy)
    owners = flesh.bones[kept]
    back = np.linalg.pinv(motions)[owners]
    points = np.einsum("nij,nj->ni", back[:, :3, :3], flesh.points[kept]) + back[:, :3, 3]
    normals = np.einsum("nji,nj->ni", motions[owners, :3, :3], flesh.normals[kept])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + TINY
    # Along the armature's own axes, so that turning the figure changes nothing.
    own_axes = linear[:3, :3] / np.linalg.norm(linear[:3, :3], axis=0)
    size = float(np.ptp(points @ own_axes, axis=0).max())

    tips = tails.copy()
    tips[fleshy] = [2 * points[owners == bone].mean(axis=0) - heads[bone] for bone in fleshy]
    kin = _Kin(rig, heads, tails, tips, fleshy, SAME_PLACE * size)
    parents = kin.tree(counts / counts.sum(), points.mean(axis=0))
    hosts = kin.hosts(_top(parents))
    return Skeleton(heads, tails, motions, points, normals, owners, size, parents, hosts)


def distances_to_segments(point: Array, starts: Array, ends: Array) -> Array:
    """All three are (3,) or (n, 3)."""
    spans, offsets = ends - starts, point - starts
    shares = (offsets * spans).sum(axis=-1) / ((spans * spans).sum(axis=-1) + TINY)
    result: Array = np.linalg.norm(offsets - spans * shares.clip(0, 1)[..., None], axis=-1)
    return result


@dataclass(frozen=True)
class _Kin:
    rig: Rig
    heads: Array
    tails: Array
    tips: Array  # where the flesh ends. An imported bone's tail may point anywhere
    fleshy: list[int]
    slack: float  # m

    def tree(self, shares: Array, middle: Array) -> dict[int, int]:
        """One family is the trunk, and each other joins it where it is nearest.

        That is the one with much of the skin or, in a rig of loose bones, the one at its `middle`.
        """
        stated = {bone: self._stated_parent(bone) for bone in self.fleshy}
        families = [_family(top, stated) for top, parent in stated.items() if parent < 0]
        found = {bone for family in families for bone in family}
        families += [{bone: -1} for bone in stated if bone not in found]  # twins, in a cycle
        families.sort(key=lambda family: float(np.linalg.norm(self.heads[_top(family)] - middle)))
        families.sort(key=lambda family: -max(shares[list(family)].sum(), TRUNK))
        tree = families.pop(0)
        while families:
            joins = [self._nearest(self.heads[_top(each)], list(tree)) for each in families]
            family = families.pop(first := joins.index(min(joins)))
            tree |= family | {_top(family): joins[first][1]}
        return tree

    def hosts(self, root: int) -> Array:
        """A helper goes with the flesh above it, or else the nearest. Those over the root stay."""
        hosts, fleshy = np.full(len(self.heads), -1, np.int64), set(self.fleshy)
        for bone in set(range(len(hosts))) - set(self._ancestors(root)):
            above = (each for each in (bone, *self._ancestors(bone)) if each in fleshy)
            middle = (self.heads[bone] + self.tails[bone]) / 2
            host = next(above, None)
            hosts[bone] = self._nearest(middle, self.fleshy)[1] if host is None else host
        hosts[self.fleshy] = self.fleshy
        return hosts

    def _stated_parent(self, bone: int) -> int:
        for above in self._ancestors(bone):
            if above in self.fleshy:
                return above
            apart = np.abs(self.heads[self.fleshy] - self.heads[above]).max(axis=1)
            apart += np.abs(self.tails[self.fleshy] - self.tails[above]).max(axis=1)
            if apart.min() <= self.slack and (twin := self.fleshy[apart.argmin()]) != bone:
                return twin
        return -1

    def _ancestors(self, bone: int) -> Iterator[int]:
        while (bone := self.rig.parents[bone]) >= 0:
            yield bone

    def _nearest(self, point: Array, bones: list[int]) -> tuple[float, int]:
        distances = distances_to_segments(point, self.heads[bones], self.tips[bones])
        return float(distances.min()), bones[distances.argmin()]


def _top(family: dict[int, int]) -> int:
    return next(iter(family))


def _family(top: int, parents: dict[int, int]) -> dict[int, int]:
    """`top` and all under it, each after its parent."""
    children, order = defaultdict(list), [top]
    for child, parent in parents.items():
        children[parent].append(child)
    for bone in order:  # grows as it goes
        order += children[bone]
    return {bone: parents[bone] for bone in order}
