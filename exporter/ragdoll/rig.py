"""A ragdoll as the artist authored it: an armature, its settings, and the weights of its meshes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...engine.joints.parts import Limit
from ...engine.ragdolls import FLESH, Ragdoll

JointKind = Literal["cone", "hinge", "fixed"]


@dataclass(frozen=True)
class Limits:
    """How far a joint goes, in radians. Each kind reads only its own values."""

    kind: JointKind = "cone"
    swing: tuple[float, float] = (math.pi / 4, math.pi / 4)  # as it bends, and sideways
    twist: float = math.pi / 8  # each way
    bend: Limit = (0.0, math.pi / 2)  # from the rest pose
    roll: float = 0.0  # turns the way that it bends about the limb


@dataclass(frozen=True)
class BoneSettings:
    """What the artist has said of one bone. None leaves it to the fit."""

    name: str
    is_limb: bool | None = None
    limits: Limits | None = None
    thickness: float = 1.0  # times the fitted radius
    weight: float = 1.0  # times its share of the mass


@dataclass(frozen=True)
class RagdollSettings:
    mass: float | None = None  # kg; None: that of as much water
    stiffness: float = Ragdoll.stiffness
    friction: float = FLESH.friction
    asleep: bool = False
    flip: bool = False  # its front is where the fit takes its back to be
    cuts_skin: bool = True  # each limb draws its part; else the skin is exported whole
    bones: tuple[BoneSettings, ...] = ()


@dataclass(frozen=True, eq=False)
class Rig:
    """An armature that is to be a ragdoll. Its B bones are in its own coordinates."""

    names: tuple[str, ...]
    parents: tuple[int, ...]  # each before its children; -1 for none
    deforms: tuple[bool, ...]
    rest: NDArray[np.float64]  # (B, 4, 4): a bone's head is the origin, and its tail along Y
    pose: NDArray[np.float64]  # (B, 4, 4): the same at the start frame
    lengths: NDArray[np.float64]  # (B,), at rest
    settings: RagdollSettings = RagdollSettings()


@dataclass(frozen=True, eq=False)
class Skin:
    """What a ragdoll's bones do to one mesh of V vertices."""

    armature: str  # an object's name
    bones: tuple[str, ...]
    # (V, 4) each: indices into `bones`, one past the last for none, and weights that add up to 1.
    # None for a mesh that is parented to a bone, which is then the only one of `bones`.
    joints: NDArray[np.int32] | None = None
    weights: NDArray[np.float64] | None = None
