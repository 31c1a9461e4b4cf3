"""What RigidKit aims for in each scene and study, and whether a run shows it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from results import BASELINE, OURS, Result, Results


@dataclass(frozen=True)
class Verdict:
    target: str
    measured: str
    holds: bool | None  # None: something that the target depends on was not measured


Check = Callable[[Result, Result | None], Verdict]  # of our result and Blender's


def _times_blender(least: float, ours: Result, blender: Result | None) -> Verdict:
    target = f"{least:g}x Blender's speed"
    if blender is None:
        return Verdict(target, "", None)
    speed = blender.cost / ours.cost
    return Verdict(target, f"{speed:.2f}x", speed >= least)


def _times_real_time(least: float, ours: Result, _blender: Result | None) -> Verdict:
    return Verdict(f"{least:g}x real time", f"{1 / ours.cost:.2f}x", 1 / ours.cost >= least)


def _length(
    measure: str, ours: Result, blender: Result | None, most: float = 0, times: float = 0
) -> Verdict:
    """A grade is at most `most` metres, or so many `times` Blender's if that is more."""
    bounds = [f"{1000 * most:g} mm"] * bool(most) + [f"{times:g}x Blender's"] * bool(times)
    target = f"{measure.replace('_', ' ')} at most {' or '.join(bounds)}"
    length = getattr(ours.grade, measure)
    if blender is None:
        return Verdict(
            target, f"{1000 * length:.1f} mm", length <= most or (None if times else False)
        )
    theirs = getattr(blender.grade, measure)
    measured = f"{1000 * length:.1f} mm (Blender: {1000 * theirs:.1f})"
    return Verdict(target, measured, length <= max(most, times * theirs if times else 0))


def _none_lost(ours: Result, blender: Result | None) -> Verdict:
    theirs = f" (Blender: {blender.grade.lost})" if blender else ""
    return Verdict("none lost", f"{ours.grade.lost}{theirs}", ours.grade.lost == 0)


_STANDS = partial(_length, "drift", most=0.01, times=2)
_PEAK = partial(_length, "peak_overlap", times=2)
_FINAL = partial(_length, "final_overlap", times=2)
_REAL_TIME = partial(_times_real_time, 8)

TARGETS: dict[str, tuple[Check, ...]] = {
    "pyr210": (partial(_times_blender, 2), _STANDS),
    "wall1000": (partial(_times_blender, 3), _STANDS),
    "pile1000": (partial(_times_blender, 2.5), _PEAK, _FINAL),
    "spheres1000": (partial(_times_blender, 4), _PEAK, _FINAL),
    "pile5000": (partial(_times_blender, 4), _FINAL),
    "hulls300": (partial(_times_blender, 1.5), _PEAK, _FINAL, _none_lost),
    "col20": (_REAL_TIME, partial(_length, "drift", most=0.03)),
    "heavy100": (_REAL_TIME, partial(_length, "drift", most=0.01)),
    "chain100": (_REAL_TIME, partial(_length, "joint_gap", most=0.005)),
    "tunnel150": (_REAL_TIME, _none_lost),
    "level": (partial(_times_blender, 1.5), _none_lost),
}


def verdicts(found: Results) -> Iterator[tuple[str, Verdict]]:
    """Each target of what was run, with the name of its scene or study."""
    for result in found.results:
        if result.engine == OURS and result.refusal:
            yield result.scene, Verdict("it runs", result.refusal, False)
        elif result.engine == OURS:
            for check in TARGETS.get(result.scene, ()):
                yield result.scene, check(result, found.find(result.scene, BASELINE))
    for name, figures in found.studies.items():
        for verdict in _study_verdicts(name, figures):
            yield name, verdict


def _study_verdicts(name: str, figures: dict[str, float]) -> Iterator[Verdict]:
    def ratio(first: str, second: str) -> tuple[str, float]:
        a, b = figures[first], figures[second]
        return f"{a / b:.2f}x ({a:.2f} s against {b:.2f})", a / b

    if name == "scaling":
        text, growth = ratio("cpu_10000", "cpu_1000")
        yield Verdict("10,000 bodies take at most 12x the time of 1,000", text, growth <= 12)
        if "peak_memory" in figures:
            megabytes = figures["peak_memory"] / 1e6
            yield Verdict("the whole process under 500 MB", f"{megabytes:.0f} MB", megabytes < 500)
    elif name == "asleep":
        text, growth = ratio("cpu_among", "cpu_alone")
        text += f", with {figures['sleepers']:,.0f} asleep"
        yield Verdict("10 awake among 10,000 take at most 2x the time of 10", text, growth <= 2)
    elif name == "threads":
        text = f"{ratio('wall_2', 'wall_1')[0]} the wall time of one"
        yield Verdict("two threads give the same bits", text, bool(figures["same_bits"]))
