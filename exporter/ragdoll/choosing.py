"""Which bones become limbs. Shapes decide it and names do not, so any rig in any language will do.

From the tips inward, a bone starts a limb once enough has gathered below it. So fingers end up in
the hand, a neck and collar bones in the chest, and a spine of any number of bones in a few limbs.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...engine.values import Array
from .skeleton import SAME_PLACE, Skeleton, distances_to_segments

# Of the figure's size. A person's collar bone is 0.08, a hand 0.1 and a forearm 0.15.
LEAST_LENGTH = 0.09
COLLAR = 0.75  # a link that is shorter beside the next limb only carries it, as a collar bone does
LEAST_SKIN = 0.01  # of the whole. A person's hand has 0.025, and a finger 0.003
# The length of the mean normal of the skin that a bone carries: 0 for a tube, 0.5 for half a ball
# and 1 for a flat patch. A patch, such as a jaw, a breast or a cape, only lies on another limb.
MOST_FLATNESS = 0.4
_FAR = 0.98  # the quantile of its points that stands for a limb's tip, past which lie only wisps


@dataclass(frozen=True, eq=False)
class Limbs:
    """L limbs, each after its parent."""

    bones: list[int]  # the one that each starts with
    parents: list[int]  # -1 for the root
    of_bone: Array  # (B,): the limb that each bone goes with, or -1

    def children(self, limb: int) -> list[int]:
        return [child for child, parent in enumerate(self.parents) if parent == limb]


def choose(skeleton: Skeleton, stated: Mapping[int, bool]) -> Limbs:
    """`stated` are the artist's choices, by bone."""
    root = next(iter(skeleton.parents))
    starts = {root}
    joints: dict[int, list[int]] = {bone: [] for bone in skeleton.parents}  # nearest starts below
    for bone, parent in reversed(list(skeleton.parents.items())[1:]):
        if stated[bone] if bone in stated else _matters(skeleton, bone, joints):
            starts.add(bone)
        joints[parent] += [bone] if bone in starts else joints[bone]
    return _without_slivers(skeleton, _limbs(skeleton, starts), stated)


def _matters(skeleton: Skeleton, bone: int, joints: Mapping[int, list[int]]) -> bool:
    under = skeleton.flesh_under(bone)
    flatness = np.linalg.norm(skeleton.normals[under].mean(axis=0))
    if under.mean() < LEAST_SKIN or flatness > MOST_FLATNESS or _only_twists(skeleton, bone):
        return False
    reach, below = _reach(skeleton, bone, joints[bone]), joints[bone]
    if len(below) == 1 and len(joints[below[0]]) == 1:
        return reach >= max(
            LEAST_LENGTH * skeleton.size, COLLAR * _reach(skeleton, below[0], joints[below[0]])
        )
    return reach >= LEAST_LENGTH * skeleton.size


def _reach(skeleton: Skeleton, bone: int, joints: list[int]) -> float:
    """m from its head to the next `joints`, or with none to the tip of its flesh."""
    ends = skeleton.heads[joints] if joints else skeleton.points[skeleton.flesh_under(bone)]
    return float(np.quantile(np.linalg.norm(ends - skeleton.heads[bone], axis=1), _FAR))


def _only_twists(skeleton: Skeleton, bone: int) -> bool:
    """Whether it starts part of the way along a longer bone that starts with its parent."""
    heads, tails, slack = skeleton.heads, skeleton.tails, SAME_PLACE * skeleton.size
    parent, head = skeleton.parents[bone], heads[bone]
    beside = [each for each, above in skeleton.parents.items() if above == parent and each != bone]
    spanning = np.linalg.norm(heads - heads[parent], axis=1) <= slack
    ends = np.concatenate([tails[spanning], heads[beside]])
    is_along = distances_to_segments(head, heads[parent], ends) <= slack
    # A tail that overshoots a joint a little, as importers leave them, spans nothing.
    left, whole = (np.linalg.norm(ends - each, axis=1) for each in (head, heads[parent]))
    is_inside = (left > whole / 4) & (left < whole - slack)
    return bool((is_along & is_inside).any())


def _limbs(skeleton: Skeleton, starts: set[int]) -> Limbs:
    """Bones above every start go with the first."""
    bones = [bone for bone in skeleton.parents if bone in starts]
    limb_of = {-1: 0}
    for bone, parent in skeleton.parents.items():
        limb_of[bone] = bones.index(bone) if bone in starts else limb_of[parent]
    parents = [-1, *(limb_of[skeleton.parents[bone]] for bone in bones[1:])]
    of_bone = [limb_of[host] if host >= 0 else -1 for host in skeleton.hosts.tolist()]
    return Limbs(bones, parents, np.array(of_bone, np.int64))


def _without_slivers(skeleton: Skeleton, limbs: Limbs, stated: Mapping[int, bool]) -> Limbs:
    """A limb with next to no skin of its own is given up, such as a root bone on the floor."""
    shares = np.bincount(limbs.of_bone[skeleton.owners]) / len(skeleton.owners)
    pairs = zip(limbs.bones, shares.tolist(), strict=True)
    kept = {bone for bone, share in pairs if stated.get(bone, share >= LEAST_SKIN / 2)}
    return _limbs(skeleton, kept) if kept else limbs
