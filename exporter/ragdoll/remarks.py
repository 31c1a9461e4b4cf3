"""What an artist should know about a ragdoll."""

from __future__ import annotations

from collections.abc import Sequence

from ..assembly.digest import MOST_NAMES
from ..findings import Finding


def unusable(armature: str) -> Finding:
    return Finding(
        "ragdoll-unusable",
        "warning",
        armature,
        "It is to be a ragdoll, but has no bones, or it or its pose has no size. It gets no limbs.",
        "Give it bones, and a scale that is not zero.",
    )


def no_skin(armature: str) -> Finding:
    return Finding(
        "ragdoll-no-skin",
        "note",
        armature,
        "No mesh is weighted to its bones, so its limbs are as thick as their lengths suggest.",
        "Parent a mesh to it with weights, or set each limb's Thickness.",
    )


def bones_unused(armature: str, bones: Sequence[str]) -> Finding:
    return Finding(
        "ragdoll-bone-unused",
        "warning",
        armature,
        f"It has settings for bones that are gone or move no skin: {_listed(bones)}.",
        "Reset them in the Ragdoll panel, and edit bones that have weights.",
    )


def limits_widened(armature: str, bones: Sequence[str]) -> Finding:
    return Finding(
        "ragdoll-limits-widened",
        "note",
        armature,
        f"It starts beyond the limits of {_listed(bones)}, which were widened to hold that pose.",
        "Ease the pose at the first frame, or set those limits in the Ragdoll panel.",
    )


def overruled(name: str, armature: str) -> Finding:
    return Finding(
        "ragdoll-overrules",
        "warning",
        name,
        f'It belongs to the ragdoll "{armature}", so its rigid body or controller is not used.',
        "Remove that, or remove the ragdoll.",
    )


def skin_cut(armature: str) -> Finding:
    return Finding(
        "ragdoll-skin-cut",
        "note",
        armature,
        "Its skin is exported in stiff parts, one on each limb, with no bones and no actions.",
        "For a game that poses the bones from the limbs, set Skin to Whole.",
    )


def skin_whole(armature: str) -> Finding:
    return Finding(
        "ragdoll-skin-whole",
        "note",
        armature,
        "Its skin is exported apart from its limbs, and falls only if the game poses its bones.",
        "Pose each limb's bone in the game, or set Skin to On Limbs.",
    )


def _listed(names: Sequence[str]) -> str:
    rest = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
    return ", ".join(f'"{name}"' for name in names[:MOST_NAMES]) + rest
