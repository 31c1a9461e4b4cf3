"""The findings that the tab lists: the live model's, the last export's and the last check's."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any, NamedTuple, get_args

from ...exporter.findings import Finding, Severity
from ...exporter.silencing import audible
from .. import live
from ..exporting import Outcome, last_outcome
from ..remembering import remembered
from .results import Edits, Result, last_result

MOST_OF_A_KIND = 50  # Blender visits each row of a list at each redraw, seen or not


class Listing(NamedTuple):
    rows: list[Finding]  # the gravest first
    counts: Counter[str]  # of all findings, by severity
    left_out: int
    checked: frozenset[Finding]  # those that the last check came upon
    edits: Edits  # since that check
    silenced: list[tuple[str, str]]  # objects and codes

    def is_outdated(self, finding: Finding) -> bool:
        return finding in self.checked and self.edits.outdate(finding)


def listing(scene: Any) -> Listing:
    model, exported = live.model(scene), (last_outcome(scene) or Outcome()).late
    given = model, model.basis, model.findings, exported, last_result(scene)
    found: Listing = remembered("findings", _listing, *given)
    return found


def _listing(
    model: live.Model,
    basis: live.Basis,
    current: tuple[Finding, ...],
    exported: tuple[Finding, ...],
    result: Result | None,
) -> Listing:
    source = model.source()
    checked = result.verdict.findings if result else ()
    told = (*current, *audible((*exported, *checked), basis.settings, source))
    # That there are no bodies yet is where everyone starts, and the top of the tab says so.
    findings = [one for one in dict.fromkeys(told) if one.code != "no-bodies"]
    kinds: dict[tuple[int, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        kinds[get_args(Severity).index(finding.severity), finding.code].append(finding)
    rows = [finding for kind in sorted(kinds) for finding in kinds[kind][:MOST_OF_A_KIND]]
    own = (item for item in source.objects if item.instancer is None)
    is_known = basis.setting.scene_uid != 0  # or else the model has yet to read the scene
    return Listing(
        rows,
        Counter(one.severity for one in findings),
        len(findings) - len(rows),
        frozenset(checked),
        result.edits(source, basis.settings) if result and is_known else Edits(),
        [(item.name, code) for item in own for code in sorted(item.game.silenced)],
    )
