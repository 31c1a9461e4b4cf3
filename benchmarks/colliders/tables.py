"""The shape benchmark's results in Markdown."""

from __future__ import annotations

from statistics import median

from colliders.scores import OURS, RECORDED, Score, Scores, verdicts
from report import table

# Each column of figures, and its format.
FIGURES = {
    "Parts": "g",
    "CoACD's parts": "g",
    "Numbers": ",.0f",
    "CoACD's numbers": ",.0f",
    "Ours with indices": ",.0f",
    "CPU s": ".2f",
    "Tolerance": ".2%",
    "Error over tolerance": ".2f",
    "As we report it": ".2f",
}
PEER_COLUMNS = ("Prop", "Tool", "Parts", "Numbers", "CPU s", "Error")


def report(found: Scores) -> str:
    answers = {True: "yes", False: "**no**", None: "not measured"}
    targets = [(v.target, v.measured, answers[v.holds]) for v in verdicts(found)]
    parts = [table(("Target", "Measured", "Holds"), targets)]
    if pairs := found.pairs(RECORDED):
        figures = [_figures(*pair) for pair in pairs]
        rows = [
            (ours.prop, *_formatted(row), ", ".join(f"{n} {k}" for k, n in ours.kinds.items()))
            for (ours, _), row in zip(pairs, figures, strict=True)
        ]
        medians = tuple(map(median, zip(*figures, strict=True)))
        rows.append(("**Median**", *_formatted(medians), ""))
        parts.append(table(("Prop", *FIGURES, "Shapes"), rows))
    if compared := {score.prop for score in found.scores if score.tool not in (OURS, RECORDED)}:
        scores = (s for s in found.scores if s.prop in compared and s.tool != RECORDED)
        parts.append(table(PEER_COLUMNS, map(_peer_cells, scores)))
    return "\n\n".join([*parts, f"At most {found.max_parts} parts. {'; '.join(found.versions)}."])


def _figures(ours: Score, coacd: Score) -> tuple[float, ...]:
    return (
        *(ours.parts, coacd.parts),
        *(ours.measures, coacd.measures, ours.numbers),
        *(ours.seconds, coacd.error),
        *(ours.error / coacd.error, (ours.own_error or 0) / coacd.error),
    )


def _formatted(figures: tuple[float, ...]) -> list[str]:
    return [format(figure, spec) for figure, spec in zip(figures, FIGURES.values(), strict=True)]


def _peer_cells(score: Score) -> tuple[str, ...]:
    if score.failure:
        return score.prop, score.tool, score.failure.replace("|", "\\|"), "", "", ""
    figures = f"{score.parts}", f"{score.measures:,}", f"{score.seconds:.2f}", f"{score.error:.2%}"
    return score.prop, score.tool, *figures
