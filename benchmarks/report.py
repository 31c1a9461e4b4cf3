"""The benchmark's results, and their table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from grading import Grade

BASELINE = "blender"
COLUMNS = (
    "Scene",
    "Engine",
    "CPU s per s",
    "Speed against Blender",
    "Lost",
    "Peak overlap, mm",
    "Final overlap, mm",
    "Drift (median), mm",
    "Joint gap, mm",
    "Final speed, m/s",
)


@dataclass(frozen=True)
class Result:
    """One engine on one scene: either a cost and a grade, or why it cannot run the scene."""

    scene: str
    engine: str
    cost: float | None = None  # CPU seconds for each simulated second
    grade: Grade | None = None
    refusal: str | None = None


def speed(result: Result, results: Sequence[Result]) -> float | None:
    """How many times as fast as Blender on the same scene, if both ran it."""
    for other in results:
        if (other.scene, other.engine) == (result.scene, BASELINE) and other.cost and result.cost:
            return other.cost / result.cost
    return None


def table(results: Sequence[Result]) -> str:
    """The results in Markdown."""
    rows = [COLUMNS, ("---",) * len(COLUMNS), *(_cells(result, results) for result in results)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cells(result: Result, results: Sequence[Result]) -> tuple[str, ...]:
    grade, ratio = result.grade, speed(result, results)
    if grade is None:
        blanks = ("",) * (len(COLUMNS) - 3)
        return result.scene, result.engine, f"cannot run: {result.refusal}", *blanks
    return (
        result.scene,
        result.engine,
        f"{result.cost:.3f}",
        "" if ratio is None else f"{ratio:.2f}x",
        str(grade.lost),
        _millimetres(grade.peak_overlap),
        _millimetres(grade.final_overlap),
        ""
        if grade.drift is None
        else f"{_millimetres(grade.drift)} ({_millimetres(grade.median_drift)})",
        _millimetres(grade.joint_gap),
        f"{grade.final_speed:.3f}",
    )


def _millimetres(metres: float | None) -> str:
    return "" if metres is None else f"{1000 * metres:.1f}"
