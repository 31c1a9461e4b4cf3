"""From Blender's flags and poses at every frame to a body's motion and its keyframes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...engine import Keyframes
from ...engine.definitions import Motion
from ...engine.values import LARGEST, Array
from ..findings import Finding
from ..rotations import nearest_axes, quaternion, unflipped
from ..source import Animation, RigidBody
from .thinning import needed_keys
from .tree import Node

# A scale counts as animated once it changes by this share, which is far above float32's noise.
NOTICEABLE_STRETCH = 1e-3
# The step that closes a loop is a jump if it is this many times the longest of the others.
LOOP_JUMP = 2.0


@dataclass(frozen=True, eq=False)
class Phases:
    """What moves a rigid body in each of F steps. Step k leads from frame k - 1 to frame k.

    Blender takes a step with the flags of the frame that it leads to. Step 0 stands for the start.
    """

    keyed: Array  # (F,) bool: it follows its keyframes
    free: Array  # (F,) bool: it is simulated. With neither, it stays where it is.
    stopped: bool  # it is told to stay where the simulation has taken it, which no key can say

    @property
    def start(self) -> Motion:
        if self.free[0]:
            return "dynamic"
        return "kinematic" if self.keyed.any() or self.free.any() else "static"

    @property
    def changes(self) -> Array:
        """The frames from which on it is free, or no longer free."""
        return np.flatnonzero(self.free[1:] != self.free[:-1])


def phases(rigid: RigidBody, animation: Animation) -> Phases:
    keyed = animation.animated
    asked = animation.enabled & ~keyed & rigid.active
    asked[0] = asked[min(1, len(asked) - 1)]
    free = asked[_latest(asked | keyed)] & ~np.append(False, keyed[1:])
    return Phases(keyed, free, stopped=bool((free != asked).any()))


def start_motion(rigid: RigidBody, animation: Animation | None) -> Motion:
    if animation is not None:
        return phases(rigid, animation).start
    if rigid.animated:
        return "kinematic"
    return "dynamic" if rigid.active and rigid.enabled else "static"


def keyframes_of(node: Node, frame_rate: float, findings: list[Finding]) -> Keyframes | None:
    """None for a body that has no use for any, as it never moves by keys or changes hands."""
    animation = node.source.animation
    if animation is None or (steps := _phases_of(node, animation)) is None:
        return None
    if steps.stopped:
        findings.append(_stop_ignored(node))
    if steps.start == "static" or steps.free.all():
        return None

    sound = (np.abs(animation.matrices) <= LARGEST).all(axis=(1, 2))
    if not sound.all():
        findings.append(_broken_frames(node, int((~sound).sum())))
        if not sound[0]:
            return None
    count = steps.changes[-1] + 1 if steps.free[-1] else len(sound)  # no key counts after that
    shown = _latest((steps.keyed | steps.free) & sound)[:count]
    positions, rotations = _poses(node, animation.matrices[shown], findings)

    loop = node.game.loop and not steps.free[-1]
    if loop:  # as the timeline plays it: one frame after the last comes the first
        positions, rotations = (np.vstack([rows, rows[:1]]) for rows in (positions, rotations))
        if _jumps(positions, rotations):
            findings.append(_loop_jumps(node))
    kept = needed_keys(positions, rotations)
    if len(kept) == 1 and not len(steps.changes):
        return None
    handovers = (steps.changes / frame_rate).tolist()
    times = kept / frame_rate
    return Keyframes(times, positions[kept], rotations[kept], loop=loop, handovers=handovers)


def _phases_of(node: Node, animation: Animation) -> Phases | None:
    """A controller decides the body's motion, whatever Blender's flags say."""
    rigid, control = node.source.rigid_body, node.game.control
    if control is None and not node.is_tide:
        return phases(rigid, animation) if rigid else None
    always = np.ones(len(animation.matrices), bool)
    follows = control is None or control.follows_keys
    return Phases(always, ~always, stopped=False) if follows else None


def _latest(wanted: Array) -> Array:
    """For each place, the last one up to it that is `wanted`; 0 before the first."""
    return np.maximum.accumulate(np.where(wanted, np.arange(len(wanted)), 0))


def _poses(node: Node, matrices: Array, findings: list[Finding]) -> tuple[Array, Array]:
    """The rigid poses that take the shape, with its first scale baked in, nearest to `matrices`."""
    linear, residue = matrices[:, :3, :3], node.frame.residue
    axes = nearest_axes(linear, residue)
    misfit = np.linalg.norm(axes @ residue - linear, axis=1)
    if (misfit > NOTICEABLE_STRETCH * np.linalg.norm(residue, axis=0)).any():
        findings.append(_scale_animated(node))
    return matrices[:, :3, 3], unflipped(np.array([quaternion(each) for each in axes]))


def _jumps(positions: Array, rotations: Array) -> bool:
    moves = np.linalg.norm(np.diff(positions, axis=0), axis=1)
    turns = np.arccos(np.abs((rotations[1:] * rotations[:-1]).sum(axis=1)).clip(max=1))
    unseen = 1e-3  # m, or rad
    return any(each[-1] > LOOP_JUMP * each[:-1].max(initial=0) + unseen for each in (moves, turns))


def _stop_ignored(node: Node) -> Finding:
    return Finding(
        "stop-ignored",
        "warning",
        node.name,
        "Dynamic is keyed off after it has been simulated. An export cannot stop a body at a place "
        "that is not known yet, so it stays dynamic.",
        "Stop it from the game's code, or key Animated on to move it to a keyed pose.",
    )


def _broken_frames(node: Node, count: int) -> Finding:
    return Finding(
        "broken-transform",
        "warning",
        node.name,
        f"In {count} of its frames its transform is infinite, huge or not a number. It keeps its "
        "last pose there.",
        "Check its keyframes, parents and drivers.",
    )


def _scale_animated(node: Node) -> Finding:
    return Finding(
        "scale-animated",
        "warning",
        node.name,
        "Its scale changes over time. It moves and turns as keyed, but keeps the size that it has "
        "at the start frame.",
        "Animate only the location and rotation of it and its parents.",
    )


def _loop_jumps(node: Node) -> Finding:
    return Finding(
        "loop-jumps",
        "warning",
        node.name,
        "Its motion loops, but ends far from where it starts. It rushes back within one frame, "
        "and flings whatever it meets.",
        "Key it back to its first pose at the end frame, or untick Loop.",
    )
