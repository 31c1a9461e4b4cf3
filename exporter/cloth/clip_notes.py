"""What an artist should know about how a bake became a clip."""

from __future__ import annotations

from ..clip import Clip
from ..findings import Finding
from ..wording import counted, distance_text, error_text
from .blending import Seam
from .loops import FEWEST_FRAMES, Loop


def made(name: str, clip: Clip) -> Finding:
    frames, (targets, points, _) = len(clip.weights), clip.targets.shape
    size, raw = clip.targets.nbytes + clip.weights.nbytes, frames * points * 12
    error = distance_text(clip.error).removeprefix("under ")
    or_loop = "" if clip.loop else ", loop it,"
    return Finding(
        "cloth-clip",
        "note",
        name,
        f"Its clip has {counted(frames, 'frame')} from frame {clip.start_frame}, as "
        f"{counted(targets, 'morph target')} within {error}. They take "
        f"{size_text(size)}, {size / raw:.0%} of the raw frames.",
        f"For a smaller clip, raise its Tolerance{or_loop} or set Max Triangles.",
    )


def too_fine(name: str, tolerance: float, error: float) -> Finding:
    return Finding(
        "cloth-tolerance-missed",
        "warning",
        name,
        f"Its vertices lie too far from its origin for float32 to place them within "
        f"{distance_text(tolerance)}. The clip is within {distance_text(error)}.",
        "Set its origin nearer to the cloth, or raise its Tolerance.",
    )


def unplayable(name: str, frame: int) -> Finding:
    return Finding(
        "cloth-unplayable",
        "warning",
        name,
        f"At frame {frame}, its vertices or its transform are infinite, huge or not a number. It "
        "is exported at rest.",
        "Check its keyframes and drivers, raise the simulation's Quality Steps, and bake again.",
    )


def exploded(name: str, frame: int, stretch: int) -> Finding:
    return Finding(
        "cloth-exploded",
        "warning",
        name,
        f"Its simulation blows up: at frame {frame}, edges are over {stretch} times as long as "
        "they were modelled. The clip shows that.",
        "Raise the simulation's Quality Steps, or weaken the forces on it, and bake again.",
    )


def lead_in_found(name: str, count: int, frame: int, *, settled: bool) -> Finding:
    what = "It has settled by" if settled else "It is still settling halfway through, at"
    return Finding(
        "cloth-lead-in",
        "note",
        name,
        f"{what} frame {frame}, so its lead-in is {counted(count, 'frame')}.",
        "To choose for yourself, set Lead-In to Frames."
        if settled
        else "Simulate more frames, or start its cache before the timeline does.",
    )


def lead_in_too_long(name: str, count: int, frames: int) -> Finding:
    return Finding(
        "cloth-lead-in-too-long",
        "warning",
        name,
        f"Its lead-in of {counted(count, 'frame')} leaves none of the {frames:,} in its range. It "
        "is exported still, as it lies in the last.",
        "Shorten the lead-in, or lengthen the range and the cache.",
    )


def looped(name: str, loop: Loop, start: int, period: int | None, seam: Seam) -> Finding:
    """`start` is Blender's frame of the bake's first row."""
    whole = period and loop.length % period == 0
    cycles = (
        f", {counted(loop.length // period, 'cycle')} of its action" if period and whole else ""
    )
    facts = (
        f"It loops over frames {start + loop.first} to {start + loop.end - 1}{cycles}. The last "
        f"{counted(loop.blend, 'frame')} blend into the start, which moves a vertex by at "
        f"most {error_text(seam.size)}."
    )
    if seam.shows:
        return Finding(
            "cloth-loop-shows",
            "warning",
            name,
            f"{facts} The end is so unlike the start that this may show.",
            "Give it a lead-in, loop between the Best Frames of a longer range, or lengthen the "
            "Blend.",
        )
    remedy = "For a smaller seam, give it more frames in which to find the Best Frames."
    return Finding("cloth-loop", "note", name, facts, remedy)


def too_short_to_loop(name: str, count: int) -> Finding:
    return Finding(
        "cloth-not-looped",
        "warning",
        name,
        f"It has {counted(count, 'frame')} after its lead-in, and a loop needs {FEWEST_FRAMES}. "
        "It plays once.",
        "Lengthen the range and the cache, or shorten the lead-in.",
    )


def pins_leave(name: str, distance: float, period: int | None, length: int) -> Finding:
    short = period is not None and length < period
    return Finding(
        "cloth-pins-slip",
        "warning",
        name,
        "Its pinned vertices do not end the loop where they start it, so the blend takes them up "
        f"to {distance_text(distance)} from what holds them.",
        f"Give it at least the {period} frames of its action's cycle after the lead-in."
        if short
        else "Make the action cyclic, with a Cycles modifier or a repeated NLA strip, or turn "
        "Loop off.",
    )


def travels(name: str) -> Finding:
    return Finding(
        "cloth-loop-travels",
        "note",
        name,
        "It is carried along and does not come back. Its folds loop, while it follows its way "
        "through the timeline once.",
        "For a loop that the game moves, animate it in place, or parent it to a body.",
    )


def size_text(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 999_500 else f"{size / 1e3:.3g} kB"
