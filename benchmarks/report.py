"""The benchmark's results in Markdown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from results import Result, Results
from targets import verdicts

METHOD = (
    "Times are CPU seconds for a simulated second, on one thread, with sleep off. In every engine "
    "they cover building its world, stepping, and storing each frame's poses, but not describing "
    "the scene (Blender's objects, RigidKit's definitions). "
    '"Stepping" leaves out the building and the first frame.'
)
COLUMNS = (
    "Scene",
    "Engine",
    "CPU s per s",
    "Stepping",
    "Speed against Blender",
    "Lost",
    "Peak overlap, mm",
    "Final overlap, mm",
    "Drift (median), mm",
    "Joint gap, mm",
    "Final speed, m/s",
    "Least of",
)


def report(found: Results) -> str:
    answers = {True: "yes", False: "**no**", None: "needs Blender"}
    targets = [(name, v.target, v.measured, answers[v.holds]) for name, v in verdicts(found)]
    parts = []
    if targets:
        parts.append(table(("Scene", "Target", "Measured", "Holds"), targets))
    if found.results:
        parts += [table(COLUMNS, (_cells(result, found) for result in found.results)), METHOD]
    parts += [f"{engine} was not run: {reason}." for engine, reason in found.absent.items()]
    return "\n\n".join([*parts, f"{'; '.join(found.versions)}."])


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [columns, ["---"] * len(columns), *rows])


def _cells(result: Result, found: Results) -> tuple[str, ...]:
    grade, ratio = result.grade, found.speed(result)
    if grade is None:
        blanks = ("",) * (len(COLUMNS) - 3)
        return result.scene, result.engine, f"cannot run: {result.refusal}", *blanks
    drift = f"{_millimetres(grade.drift)} ({_millimetres(grade.median_drift)})"
    return (
        result.scene,
        result.engine,
        f"{result.cost:.3f}",
        f"{result.stepping:.3f}",
        "" if ratio is None else f"{ratio:.2f}x",
        str(grade.lost),
        _millimetres(grade.peak_overlap),
        _millimetres(grade.final_overlap),
        "" if grade.drift is None else drift,
        _millimetres(grade.joint_gap),
        f"{grade.final_speed:.3f}",
        str(result.runs),
    )


def _millimetres(metres: float | None) -> str:
    return "" if metres is None else f"{1000 * metres:.1f}"
