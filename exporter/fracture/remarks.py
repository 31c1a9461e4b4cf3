"""What an artist should know about a fracture."""

from __future__ import annotations

from collections.abc import Iterator

from ...engine import Body
from ..findings import Finding
from ..wording import counted, distance_text
from .settings import MOST_PIECES
from .shards import Shattered

ROUGH = 2.0  # times what the hulls aim for: from here on, pieces are seen to rest on air


def on_cut(name: str, cut: Shattered, whole: Body) -> Iterator[Finding]:
    if whole.trigger or not whole.colliders:
        yield Finding(
            "fracture-untouchable",
            "note",
            name,
            "Nothing hits it, as it is a trigger or has no collider. Only a script can break it.",
            "To have impacts break it, make it solid.",
        )
    if cut.repairs.lidded:
        yield Finding(
            "fracture-closed",
            "note",
            name,
            f"Its mesh has {counted(cut.repairs.lidded, 'open part')}. For the pieces, the "
            "openings were closed with the inner material.",
            "If it is meant to be hollow, give it walls with a Solidify modifier.",
        )
    if cut.repairs.sheets:
        yield Finding(
            "fracture-thickened",
            "note",
            name,
            f"Its mesh has {counted(cut.repairs.sheets, 'sheet')} with no thickness. For the "
            f"pieces, up to {distance_text(cut.repairs.thickness)} was added behind.",
            "To choose the thickness, add a Solidify modifier.",
        )
    if cut.crumbs:
        yield Finding(
            "fracture-crumbs",
            "note",
            name,
            f"The cuts left {counted(cut.crumbs, 'crumb')}, too small to be bodies. Each stays on "
            "the piece beside it.",
            "Try another Seed if one is seen to hang in the air.",
        )
    if (gap := max(shard.gap for shard in cut.shards)) > ROUGH * cut.tolerance:
        yield Finding(
            "fracture-rough",
            "note",
            name,
            f"Some pieces are hollow, and their colliders stand off by {distance_text(gap)}.",
            "Break it into more pieces, or raise Max Parts.",
        )


def nothing_to_cut(name: str) -> Finding:
    return Finding(
        "fracture-empty",
        "warning",
        name,
        "It is Breakable, but shows no faces to cut into pieces. It stays whole.",
        "Give it a mesh that renders, or untick Breakable.",
    )


def too_many(name: str, count: int) -> Finding:
    return Finding(
        "fracture-too-fine",
        "warning",
        name,
        f"Its slices would make {count:,} pieces, and {MOST_PIECES:,} is the most. It stays whole.",
        "Lower its Slices.",
    )


def deforming(name: str) -> Finding:
    return Finding(
        "fracture-deforming",
        "warning",
        name,
        "It is Breakable, but an armature or a simulation bends its mesh. It stays whole.",
        "Apply or remove that modifier, or untick Breakable.",
    )


def no_body(name: str, owner: str | None) -> Finding:
    return Finding(
        "fracture-unused",
        "warning",
        name,
        f"It is Breakable, but is {f'a part of {owner}' if owner else 'no body'}, so that has no "
        "effect.",
        f"Make {owner} Breakable instead, or give it a role." if owner else "Give it a role.",
    )
