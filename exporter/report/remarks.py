"""The findings: the gravest first, and those of one kind together."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

from ..findings import Finding, Severity
from ..wording import counted
from .markup import Content, Html, aside, fold, listed, name, tag

MOST_OF_A_KIND = 500  # nobody reads on beyond these
_SHORT_LIST = 8  # entries that show before the rest is unfolded
_SEVERITIES: tuple[Severity, ...] = get_args(Severity)


def gravity(finding: Finding) -> int:
    """The gravest has the lowest."""
    return _SEVERITIES.index(finding.severity)


def place_text(position: Iterable[float]) -> str:
    return f"({', '.join(f'{value:z.2f}' for value in position)}) m"


def tally(findings: Sequence[Finding]) -> Html:
    counts = Counter(finding.severity for finding in findings)
    chips = [
        tag("span", counted(counts[severity], severity), class_=f"chip {severity}")
        for severity in _SEVERITIES
        if counts[severity]
    ]
    return listed(chips or [tag("span", "no findings", class_="copies")], " ")


def grouped(findings: Sequence[Finding]) -> list[list[Finding]]:
    """By severity and code, in the order in which the report has them."""
    groups = defaultdict(list)
    for finding in sorted(findings, key=gravity):
        groups[finding.severity, finding.code].append(finding)
    return list(groups.values())


def remarks(
    findings: Sequence[Finding], anchors: Mapping[str, str], pins: Mapping[Finding, int]
) -> Iterator[Content]:
    """`pins` are the numbers of those that the picture of the level shows."""
    groups = grouped(findings)
    grave = [_group(group, anchors, pins) for group in groups if group[0].severity != "note"]
    notes = [_group(group, anchors, pins) for group in groups if group[0].severity == "note"]
    yield grave or tag("p", "No errors and no warnings.", class_="clear")
    if notes:
        count = sum(finding.severity == "note" for finding in findings)
        yield fold(f"{counted(count, 'note')} on what RigidKit decided or could not judge", notes)


def _group(
    group: Sequence[Finding], anchors: Mapping[str, str], pins: Mapping[Finding, int]
) -> Html:
    first, shown = group[0], group[:MOST_OF_A_KIND]
    shared = all(finding.remedy == first.remedy for finding in shown)
    alike = defaultdict(list)
    for finding in shown:
        told = finding.message, finding.remedy, finding.position, finding.others
        alike[told].append(finding)
    items = [_item(same, anchors, pins, not shared) for same in alike.values()]
    title = (
        tag("span", first.severity.title(), class_=f"chip {first.severity}"),
        tag("code", first.code),
        tag("span", f"{len(group):,} times", class_="copies") if len(group) > 1 else None,
    )
    rest, cut = items[_SHORT_LIST:], len(group) - len(shown)
    return tag(
        "div",
        tag("h4", title),
        tag("ul", items[:_SHORT_LIST]),
        fold(f"{len(rest):,} more", tag("ul", rest)) if rest else None,
        aside(f"And {cut:,} more of this kind, which rigidkit check --json lists.")
        if cut
        else None,
        _remedy(first) if shared else None,
        class_=f"finding {first.severity}",
    )


def _item(
    same: Sequence[Finding], anchors: Mapping[str, str], pins: Mapping[Finding, int], remedy: bool
) -> Html:
    """Findings that differ only in their object."""
    first = same[0]
    blamed = [
        (
            tag("span", str(pins[finding]), class_="number") if finding in pins else None,
            name(finding.object or "This file", anchors.get(finding.object or "")),
        )
        for finding in same
    ]
    details: list[Content] = []
    if first.position:
        details.append(f"At {place_text(first.position)}")
    if first.others:
        others = listed(name(other, anchors.get(other)) for other in first.others[:_SHORT_LIST])
        more = len(first.others) - _SHORT_LIST
        details.append(("Involves ", others, f" and {more:,} more" if more > 0 else None))
    rest = blamed[_SHORT_LIST:]
    return tag(
        "li",
        tag("b", listed(blamed[:_SHORT_LIST])),
        fold(f"and {len(rest):,} more", listed(rest)) if rest else None,
        tag("p", first.message),
        aside(listed(details, " · ")) if details else None,
        _remedy(first) if remedy else None,
    )


def _remedy(finding: Finding) -> Html:
    return tag("p", finding.remedy, class_="remedy")
