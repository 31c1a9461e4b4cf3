"""Totals against their budgets, and the trial run over time."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from ...engine.values import Array
from ..checks.verdict import Motion, Total
from ..wording import counted
from .markup import Content, Html, aside, name, row, table, tag

_MOST_SAMPLES = 200  # in a plot: one for every few pixels
_SLOWEST_AXIS = 0.1  # m/s: on a finer one, a level at rest would seem to shake


def totals(all_totals: Sequence[Total]) -> Iterator[Content]:
    limited = any(total.budget is not None for total in all_totals)
    titles = ("Total", "Amount", "Budget", "Used") if limited else ("Total", "Amount")
    rows = (
        row(total.label, f"{total.amount:,}", *(_against_budget(total) if limited else ()))
        for total in all_totals
    )
    yield table(titles, rows, "totals")
    if not limited:
        yield aside("No budget is set. State them under [budgets] in rigidkit.toml.")


def _against_budget(total: Total) -> tuple[Content, Content]:
    amount, budget = total.amount, total.budget
    if budget is None:
        return "none", None
    share = min(amount / budget, 1.0) if budget else float(amount > 0)
    over = amount > budget
    bar = tag("svg", tag("rect", width=f"{share:.1%}", height="100%"), aria_hidden="true")
    words = f"{amount - budget:,} over" if over else f"{100 * amount // max(budget, 1)} %"
    return f"{budget:,}", tag("div", bar, words, class_="bar error" if over else "bar pass")


def motion(run: Motion, anchors: Mapping[str, str]) -> Iterator[Content]:
    sound = np.flatnonzero(np.isfinite(run.speeds))
    if len(sound) < 2:
        yield aside("Nothing moved, so there is no plot.")
        return
    times, speeds = np.array(run.times), np.array(run.speeds)
    top, left = sound[speeds[sound].argmax()], run.awake[-1]
    peak = (name(run.fastest[top], anchors.get(run.fastest[top])), " is the fastest, with ")
    if left:
        ending = f"{counted(left, 'body is', 'bodies are')} still awake after {times[-1]:.3g} s."
    else:
        quiet = times[np.flatnonzero([1, *run.awake])[-1]]
        ending = f"No body in the level is awake after {quiet:.3g} s."
    yield tag(
        "p",
        (peak, f"{speeds[top]:,.2f} m/s at {times[top]:.2f} s. ") if speeds[top] else None,
        ending,
    )
    yield _plot(
        "Speed of the fastest body, in m/s",
        times,
        speeds,
        _SLOWEST_AXIS,
        lambda at: f"{run.fastest[at]} {speeds[at]:,.2f} m/s",
    )
    yield _plot(
        "Bodies awake", times, np.array(run.awake), 4, lambda at: f"{run.awake[at]:,} awake"
    )


def _plot(
    title: str, times: Array, values: Array, least: float, told: Callable[[int], str]
) -> Html:
    """It is laid out in percent, so that its words keep their size on any screen."""
    sound = np.flatnonzero(np.isfinite(values))
    shares = np.array_split(sound, min(len(sound), _MOST_SAMPLES))
    kept = sorted({sound[0], sound[-1], *(share[values[share].argmax()] for share in shares)})
    levels = _ticks(max(values[kept].max(), least), whole=values.dtype.kind == "i")
    end = max(times[-1], 1e-9)
    xs, ys = 100 * times[kept] / end, 100 - 100 * values[kept] / levels[-1]
    marks: list[Content] = []
    for level in levels:
        y = f"{1 - level / levels[-1]:.2%}"
        marks.append(tag("line", x2="100%", y1=y, y2=y))
        marks.append(tag("text", f"{level:,g}", x=-8, y=y, dy=4, text_anchor="end"))
    for time in _ticks(end):
        if time <= end * 1.001:
            x = f"{time / end:.2%}"
            marks.append(tag("text", f"{time:g} s", x=x, y="100%", dy=18, text_anchor="middle"))
    line = " ".join(f"{x:.2f},{y:.2f}" for x, y in zip(xs, ys, strict=True))
    edges = np.concatenate([[0], (xs[1:] + xs[:-1]) / 2, [100]]).round(2)
    tips = (
        tag("rect", tag("title", f"{times[at]:.2f} s: {told(at)}"), x=x, width=to - x, height=100)
        for at, x, to in zip(kept, edges[:-1], edges[1:], strict=True)
    )
    area = tag("polygon", points=f"{xs[0]:.2f},100 {line} {xs[-1]:.2f},100")
    curve = (area, tag("polyline", points=line), tips)
    marks.append(tag("svg", curve, viewBox="0 0 100 100", preserveAspectRatio="none"))
    drawing = tag("svg", marks, role="img", aria_label=f"{title}, over time")
    return tag("figure", tag("figcaption", title), drawing, class_="plot")


def _ticks(top: float, whole: bool = False) -> list[float]:
    """Up to five round steps from zero, of which the last reaches `top`."""
    power = 10.0 ** math.floor(math.log10(top / 5))
    step = next(factor * power for factor in (1, 2, 5, 10) if 5.0001 * factor * power >= top)
    step = max(step, 1) if whole else step
    return [index * step for index in range(math.ceil(top / step - 1e-9) + 1)]
