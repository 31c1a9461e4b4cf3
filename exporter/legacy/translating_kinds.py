"""The game engine's characters and soft bodies, as RigidKit's characters and cloth."""

from __future__ import annotations

import math
from dataclasses import replace

from ...engine.controllers.character.definition import STEEPEST
from ..controls.character import CharacterControl, Figure
from ..findings import Finding
from ..soft.settings import Hold, SoftSettings
from ..source import ShapeType
from . import translating_notes as notes
from .game import GameCharacter, GameSoft
from .stored import unusable
from .translating_joints import pinned_vertices
from .translating_numbers import LEAST_MASS, Ranges, within
from .translation import PIN_GROUP, Loaded, Translated

# m/s², whatever the scene's gravity: the game engine left Bullet's character at its default.
CHARACTER_PULL = 3 * 9.8
LEAST_GRAVITY = 0.01  # m/s²: a scene with less is meant to be weightless
CLOTH_RADIUS = 0.01  # m, as of any new cloth: the old margin of 0.25 would keep it afloat


def character(
    item: Loaded, shape: ShapeType, gravity: float, findings: list[Finding]
) -> CharacterControl:
    figure: Figure = "capsule"
    if shape in ("sphere", "cylinder"):
        figure = shape
    elif shape != "capsule":
        findings.append(notes.reshaped(item.name, shape, figure))
    if gravity < LEAST_GRAVITY:
        message = "It fell even in a scene with no gravity, but here a character floats in one."
        findings.append(unusable(item.name, message))
    old, ranged = item.old.character or GameCharacter(), Ranges(item.name, findings)
    return CharacterControl(
        shape=figure,
        gravity_scale=within(CHARACTER_PULL / gravity) if gravity >= LEAST_GRAVITY else 1.0,
        step_height=ranged("step height", old.step_height),
        jump_height=within(ranged("jump speed", old.jump_speed) ** 2 / (2 * CHARACTER_PULL)),
        slope_limit=min(ranged("slope", old.max_slope or math.pi / 4), STEEPEST),
    )


def soft_body(item: Loaded, plain: Translated, findings: list[Finding]) -> Translated:
    old, pins, ranged = item.old, pinned_vertices(item), Ranges(item.name, findings)
    holders = [name for joint, name in zip(old.joints, item.targets, strict=True) if joint.enabled]
    holder = max(holders, key=holders.count, default=None)
    given = old.soft or GameSoft()
    bending = 1.0 if given.shape_matching else given.stiffness * given.bending
    soft = SoftSettings(
        "cloth",
        mass=ranged("mass", old.mass, LEAST_MASS),
        radius=CLOTH_RADIUS,
        bend_stiffness=ranged("stiffness", bending, most=1),
        friction=ranged("friction", given.friction),
        pin_group=PIN_GROUP if pins else "",
        pins=Hold("body", holder) if holder else Hold("world"),
    )
    findings.append(notes.softened(item.name, len(set(holders)) > 1))
    game = replace(plain.game, never_sleeps=old.never_sleeps, group=old.group, mask=old.mask)
    return replace(plain, game=game, soft=soft, pins=pins)
