"""Findings on what reading a game decided, approximated or left behind."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..findings import Finding
from ..wording import counted
from .game import Game, GameCharacter
from .translation import Loaded

NOTICEABLE_SCALE = 0.05  # by which a sphere's object may be scaled before that is worth a word
_USUAL_MARGINS = 0.0, 0.04, 0.06  # none, and what new objects got in one version or another


def read_as_game(game: Game, library: str | None = None) -> Finding:
    major, minor = divmod(game.version[0], 100)
    maker = "UPBGE" if game.upbge else f"Blender {major}.{minor:02}"
    what = "The file" if library is None else f"The library '{library}'"
    return Finding(
        "read-as-game",
        "note",
        None,
        f"{what} has the game settings of {maker}, and its physics is read from those.",
        "To ignore them, pass --legacy no. To edit them, open it and press Recover.",
    )


def game_ignored() -> Finding:
    return Finding(
        "game-ignored",
        "note",
        None,
        "The file has both Blender's rigid bodies and the game engine's settings. Only the rigid "
        "bodies are read.",
        "To read the game's settings in their place, pass --legacy yes.",
    )


def no_game() -> Finding:
    return Finding(
        "no-game",
        "warning",
        None,
        "The file has no game engine settings to read, so --legacy yes changes nothing.",
        "Use the original: saving in Blender 2.80 or later erases them.",
    )


def left_behind(objects: Sequence[Loaded], scripts: int) -> Iterator[Finding]:
    olds = [item.old for item in objects]
    characters = [old.character for old in olds if old.character]
    soft_bodies = [old.soft for old in olds if old.soft]
    bodiless = [item.old for item in objects if not item.shape and item.old.bounds != "empty"]
    margins = [round(item.old.margin, 4) for item in objects if item.shape]
    counts = {
        "logic brick": sum(old.logic_bricks for old in olds),
        "script": scripts,
        "Python component": sum(old.components for old in olds),
        "navigation mesh setting": sum(old.physics == "navmesh" for old in olds),
        "occluder setting": sum(old.physics == "occluder" for old in olds),
        "anisotropic friction setting": sum(old.anisotropic for old in olds),
        "rolling friction setting": sum(
            bool(old.surface and old.surface.rolling_friction) for old in olds
        ),
        "switched-off joint": sum(not joint.enabled for old in olds for joint in old.joints),
        "bodiless joint": sum(joint.enabled for old in bodiless for joint in old.joints),
        "custom collision margin": sum(margin not in _USUAL_MARGINS for margin in margins),
        "speed limit": sum(bool(one) for old in olds for one in old.speed_limits + old.spin_limits),
        "fall speed limit": sum(one.fall_speed != GameCharacter.fall_speed for one in characters),
        "multiple jump": sum(one.max_jumps > 1 for one in characters),
        "soft body damping setting": sum(bool(one.damping) for one in soft_bodies),
        "soft body pressure setting": sum(bool(one.pressure) for one in soft_bodies),
        "hover spring": sum(old.hovers for old in olds),
        "obstacle setting": sum(old.obstacle for old in olds),
    }
    if found := [counted(count, what) for what, count in counts.items() if count]:
        yield Finding(
            "game-left-behind",
            "note",
            None,
            f"These have no counterpart, and are left behind: {', '.join(found)}.",
            "Rebuild the logic in your game engine. The game properties are exported for that.",
        )


def unit_ignored(unit: float) -> Finding:
    message = f"The Unit Scale of {unit:g} is ignored, as the game engine took a unit for a metre."
    remedy = "To apply it, press Recover and set it again."
    return Finding("game-unit-ignored", "note", None, message, remedy)


def unreadable(file: str, why: Finding) -> Finding:
    if why.code == "zstandard-missing":  # so it is from 3.0 or later, when only UPBGE had games
        message = f"If UPBGE saved '{file}', its game settings are not read. {why.message}"
        return Finding("game-unreadable", "note", None, message, why.remedy)
    message = f"Any game settings in '{file}' are not read. {why.message}"
    return Finding("game-unreadable", "warning", None, message, why.remedy)


def faces_changed(name: str) -> Finding:
    return Finding(
        "game-faces-changed",
        "warning",
        name,
        "Some of its faces had collision off, but it now has other faces, so all of them collide.",
        "Give those that should not a material with Collides unticked.",
    )


def unmatched(names: Sequence[str]) -> Finding:
    return Finding(
        "game-unmatched",
        "warning",
        None,
        f"The game settings of {counted(len(names), 'object')}, such as '{names[0]}', are not "
        "read, as the open file has nothing of that name.",
        "Unless they were deleted on purpose, revert the file, and press Recover before renaming.",
    )


def on_scale(item: Loaded, radius: float) -> Iterator[Finding]:
    scale = float(np.linalg.norm(item.matrix[:3, 0]))
    if abs(scale - 1) > NOTICEABLE_SCALE:
        message = f"Its sphere keeps its radius of {radius:g}, though its scale is {scale:.3g}."
        remedy = (
            "The game engine scaled it. For that size, press Recover and set its Radius to "
            f"{radius * scale:.3g}."
        )
        yield Finding("game-radius-unscaled", "note", item.name, message, remedy)


def reshaped(name: str, old: str, new: str) -> Finding:
    message = f"Its bounds were a {old}, which this kind of object cannot have. It gets a {new}."
    remedy = "If that does not suit it, press Recover and give it another collider."
    return Finding("game-reshaped", "warning", name, message, remedy)


def carried(name: str, carrier: str) -> Finding:
    return Finding(
        "game-child-carried",
        "note",
        name,
        f'It did not move by itself, but with its parent. So its shape is a part of "{carrier}", '
        "whose mass, flags and surface apply.",
        "To make it a body, press Recover, untick Part and give it a rigid body.",
    )


def rider(name: str, carrier: str) -> Finding:
    return Finding(
        "game-ghost-welded",
        "note",
        name,
        f'This ghost moved with its parent, so it is a light trigger, welded to "{carrier}".',
        "If the game does not need its overlaps, press Recover and remove its body and its weld.",
    )


def softened(name: str, has_several_holders: bool) -> Finding:
    pins = " All its pins hold to the body that held most." if has_several_holders else ""
    return Finding(
        "game-soft-body",
        "note",
        name,
        f"The soft body becomes cloth, which bends differently and keeps no volume.{pins}",
        "Press Recover, and tune it in the Soft Body panel.",
    )
