"""What the artist is told about bodies that became animation."""

from __future__ import annotations

from ..findings import Finding
from ..wording import counted, distance_text


def recorded(pieces: int, frames: int, keys: int, tolerance: float) -> Finding:
    return Finding(
        "playback-recorded",
        "note",
        None,
        f"{counted(pieces, 'body', 'bodies')} became animation with no collider: "
        f"{counted(keys, 'key')} over {counted(frames, 'frame')}, "
        f"within {distance_text(tolerance)} of the simulation.",
        "For fewer keys, raise the playback tolerance.",
    )


def no_timeline() -> Finding:
    return Finding(
        "playback-no-timeline",
        "warning",
        None,
        "The timeline is one frame long, so there is nothing to play. All bodies stay physical.",
        "Set the scene's end frame to where the motion ends.",
    )


def all_still() -> Finding:
    return Finding(
        "playback-still",
        "warning",
        None,
        "None of the bodies that became animation moves within the timeline.",
        "Give one a Velocity, or let something hit them. Preview shows what will be played.",
    )


def broke(name: str, pieces: int, frames: int) -> Finding:
    return Finding(
        "playback-broken",
        "note",
        name,
        f"It breaks after {counted(frames, 'frame')}, so its {counted(pieces, 'piece')} are played "
        "in its place. Until then they move as one.",
        "To have the game break it, set its Playback to Physics.",
    )


def unbroken(name: str) -> Finding:
    return Finding(
        "playback-unbroken",
        "note",
        name,
        "Nothing breaks it within the timeline, so it is played whole, with no pieces.",
        "If it should break, lower its Threshold or hit it harder.",
    )


def unfinished(name: str, speed: float) -> Finding:
    return Finding(
        "playback-unfinished",
        "warning",
        name,
        f"It still moves at {speed:.2g} m/s on the last frame, where its animation stops.",
        "Lengthen the timeline, or give it something to land on.",
    )


def ran_away(name: str, seconds: float) -> Finding:
    return Finding(
        "playback-runaway",
        "warning",
        name,
        f"Its simulation broke down after {seconds:.2g} s, so it stands still from there on.",
        "Look for an extreme mass, size or velocity, on it and on what it touches.",
    )


def has_cloth(name: str) -> Finding:
    return Finding(
        "playback-cloth",
        "warning",
        name,
        "It stays physical, since it is cloth or carries cloth, which goes only with a body.",
        "Set its Playback to Physics, or bake it to keyframes.",
    )


def not_rigid(name: str) -> Finding:
    return Finding(
        "playback-not-rigid",
        "note",
        name,
        "It deforms or has moving parts, so it is a node of its own beside the skinned mesh.",
        "Set its Playback to Nodes.",
    )


def joint_played(name: str) -> Finding:
    return Finding(
        "playback-joint",
        "note",
        name,
        "The joint shaped the animation, and is not exported itself.",
        "To keep it, set the Playback of its bodies to Physics.",
    )


def controller_played(name: str) -> Finding:
    return Finding(
        "playback-controller",
        "note",
        name,
        "Its controller shaped the animation, and is not exported itself.",
        "To keep it, set the body's Playback to Physics.",
    )


def surrounding_played(name: str, *, is_felt: bool) -> Finding:
    """It `is_felt` if the game still has bodies that it might have moved."""
    return Finding(
        "playback-surrounding",
        "warning" if is_felt else "note",
        name,
        "Its force field, explosion or water shaped the animation, and is not exported itself.",
        "To keep it, set the body's Playback to Physics, or give it an object of its own.",
    )


def skin_left(armature: str) -> Finding:
    return Finding(
        "playback-skin-left",
        "warning",
        armature,
        "Its limbs became animation, which does not move a whole skin. The figure will not fall.",
        "Set its Skin to On Limbs, or its Playback to Physics.",
    )


def leader_played(name: str, piece: str) -> Finding:
    return Finding(
        "playback-leader",
        "warning",
        name,
        f'It stays physical, but no longer follows "{piece}", as that became animation.',
        "Give both the same Playback.",
    )


def let_go(name: str, piece: str) -> Finding:
    return Finding(
        "playback-let-go",
        "warning",
        name,
        f'It stays physical, but its joint to "{piece}" is gone, as that became animation.',
        "Give both the same Playback.",
    )


def met(name: str, piece: str) -> Finding:
    return Finding(
        "playback-met",
        "warning",
        name,
        f'It meets "{piece}" in the simulation. In the game it will not: that has no collider.',
        "Give both the same Playback, or keep them apart.",
    )
