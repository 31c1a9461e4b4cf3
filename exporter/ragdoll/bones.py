"""The tie between a limb and its bone."""

from __future__ import annotations

from dataclasses import dataclass

from ...engine.values import IDENTITY, ORIGIN, Quaternion, Vector


@dataclass(frozen=True)
class Bone:
    armature: str  # its name in the Scene
    name: str
    position: Vector = ORIGIN  # of its head, in the body's frame
    rotation: Quaternion = IDENTITY  # likewise; the bone runs along its own Y
    followers: tuple[str, ...] = ()  # the bones that keep their start pose against this one
