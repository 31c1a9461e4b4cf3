"""What a run of the editor's benchmark finds, and whether the targets hold."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from report import table
from targets import Verdict

BAKE_SPEED = 30  # times Blender's, at least
PREVIEW_SHARE = 0.5  # of the engine's step, less than
GROWTH = 2  # from the small level to the large, at most
LEVEL_COSTS = {
    "panels": "drawing all panels",
    "move": "the overlay, at each move of a dragged object",
    "release": "the overlay, after the object is let go",
}


@dataclass
class Figures:
    """In CPU seconds. A part that was not run is empty."""

    bodies: int
    frames: int
    versions: list[str]
    bake: dict[str, float] = field(default_factory=dict)  # "rigidkit" and "blender"
    preview: dict[str, float] = field(default_factory=dict)  # "engine", and each kind of other work
    levels: list[dict[str, float]] = field(default_factory=list)  # "objects", and LEVEL_COSTS


def verdicts(found: Figures) -> Iterator[Verdict]:
    if found.bake:
        yield _bake(found)
    if found.preview:
        yield _preview(found)
    if found.levels:
        small, large = found.levels
        for key, cost in LEVEL_COSTS.items():
            target = f"{cost}: {large['objects']:,} objects cost at most {GROWTH}x what "
            ratio = large[key] / small[key]
            measured = f"{ratio:.2f}x ({_ms(large[key])} against {_ms(small[key])})"
            yield Verdict(f"{target}{small['objects']:,} do", measured, ratio <= GROWTH)


def report(found: Figures) -> str:
    rows = [(v.target, v.measured, "yes" if v.holds else "**no**") for v in verdicts(found)]
    return f"{table(('Target', 'Measured', 'Holds'), rows)}\n\n{'; '.join(found.versions)}."


def _bake(found: Figures) -> Verdict:
    ours, theirs = found.bake["rigidkit"], found.bake["blender"]
    target = f"keys for {found.bodies:,} bodies x {found.frames} frames at {BAKE_SPEED}x "
    measured = f"{theirs / ours:.1f}x ({ours:.2f} s against {theirs:.2f})"
    return Verdict(f"{target}Blender's speed", measured, theirs / ours >= BAKE_SPEED)


def _preview(found: Figures) -> Verdict:
    rest = dict(found.preview)
    step = rest.pop("engine")
    share = sum(rest.values()) / step
    target = f"a preview frame of {found.bodies:,} bodies adds under {PREVIEW_SHARE}x "
    parts = ", ".join(f"{name} {_ms(seconds)}" for name, seconds in rest.items())
    measured = f"{share:.2f}x ({parts}, against {_ms(step)})"
    return Verdict(f"{target}the engine's step", measured, share < PREVIEW_SHARE)


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:.2f} ms"
