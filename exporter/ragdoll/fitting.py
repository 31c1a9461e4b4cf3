"""From an armature and its meshes to the engine's limbs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...engine import Limb
from ...engine.values import Array, vector
from ..findings import Finding
from ..rotations import nearest_axes
from ..source import SourceObject
from . import remarks
from .anatomy import anatomy_of, normalised
from .capsules import fit_capsule
from .choosing import Limbs, choose
from .flesh import bare_flesh, flesh_of
from .limits import jointed, range_of
from .rig import BoneSettings, Limits, Rig
from .skeleton import Skeleton, skeleton_of


@dataclass(frozen=True, eq=False)
class Fit:
    limbs: list[Limb]  # in the world, and named as their bones
    limits: list[Limits | None]  # of each, as the artist would state them; None for the root
    choice: Limbs


def fit_limbs(
    armature: SourceObject, rig: Rig, meshes: Sequence[SourceObject], findings: list[Finding]
) -> Fit:
    flesh = flesh_of(armature, rig, meshes)
    if flesh is None:
        findings.append(remarks.no_skin(armature.name))
    skeleton = skeleton_of(armature, rig, flesh or bare_flesh(armature, rig))
    stated = _stated(armature.name, rig, skeleton, findings)
    choice = choose(skeleton, {b: s.is_limb for b, s in stated.items() if s.is_limb is not None})
    axes = np.array([normalised(axis) for axis in armature.matrix[:3, :3].T])
    anatomy = anatomy_of(skeleton, choice, axes, rig.settings.flip)
    start = _StartPose(skeleton, choice, armature.matrix[:3, 3])

    fit, widened = Fit([], [], choice), []
    for index, (bone, parent) in enumerate(zip(choice.bones, choice.parents, strict=True)):
        own = stated.get(bone, BoneSettings(rig.names[bone]))
        above = fit.limbs[parent].name if index else None
        limb, limits = start.limb(index, anatomy.directions[index], own, above), None
        if index:
            span = range_of(anatomy, index, parent, own.limits)
            limb, is_wider = jointed(limb, span, start.turns[index], start.turns[parent])
            limits = span.limits
            widened += [own.name] * is_wider
        fit.limbs.append(limb)
        fit.limits.append(limits)
    if widened:
        findings.append(remarks.limits_widened(armature.name, widened))
    return fit


def _stated(
    name: str, rig: Rig, skeleton: Skeleton, findings: list[Finding]
) -> dict[int, BoneSettings]:
    fleshy = {rig.names[bone]: bone for bone in skeleton.parents}
    if idle := [each.name for each in rig.settings.bones if each.name not in fleshy]:
        findings.append(remarks.bones_unused(name, idle))
    return {fleshy[each.name]: each for each in rig.settings.bones if each.name in fleshy}


class _StartPose:
    """The figure in the world, at the start frame."""

    def __init__(self, skeleton: Skeleton, choice: Limbs, origin: Array) -> None:
        self._choice, self._size = choice, skeleton.size
        motions = skeleton.motions
        self._points = _moved(motions[skeleton.owners], skeleton.points) + origin
        self._pivots = _moved(motions, skeleton.heads)[choice.bones] + origin
        self._owners = choice.of_bone[skeleton.owners]
        self.turns = nearest_axes(motions[choice.bones, :3, :3], np.eye(3))  # (L, 3, 3), from rest

    def limb(self, index: int, direction: Array, own: BoneSettings, parent: str | None) -> Limb:
        joints = self._pivots[[index] * bool(parent) + self._choice.children(index)]
        points = self._points[self._owners == index]
        rod = fit_capsule(points, self.turns[index] @ direction, joints, self._size)
        return Limb(
            own.name,
            vector("start", rod.start),
            vector("end", rod.end),
            rod.radius * own.thickness,
            parent=parent,
            pivot=vector("pivot", self._pivots[index]),
            weight=own.weight,
        )


def _moved(motions: Array, points: Array) -> Array:
    result: Array = np.einsum("nij,nj->ni", motions[:, :3, :3], points) + motions[:, :3, 3]
    return result
