"""Keeps a fault that hundreds of objects share from hiding all the others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ..findings import Finding

MOST_LINES = 3  # for one code and severity
MOST_NAMES = 8  # in the line that stands for the rest


def digest(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The findings, each once and grouped by code."""
    return tuple(finding for alike in _by_code(findings) for finding in alike)


def folded(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """For printing: many of a kind become one that names them."""
    return tuple(line for alike in _by_code(findings) for line in _fold(alike))


def _by_code(findings: Iterable[Finding]) -> Iterable[list[Finding]]:
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in dict.fromkeys(findings):
        groups[finding.code, finding.severity].append(finding)
    return groups.values()


def _fold(findings: list[Finding]) -> list[Finding]:
    if len(findings) <= MOST_LINES:
        return findings
    by_text: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        by_text[finding.message, finding.remedy].append(finding)
    groups = list(by_text.values())
    if len(groups) > MOST_LINES:  # they differ in a figure: one example serves for all
        groups = [findings]
    return [_one_line(group) for group in groups]


def _one_line(findings: list[Finding]) -> Finding:
    first = findings[0]
    others = [name for name in dict.fromkeys(each.object for each in findings) if name]
    others = [f'"{name}"' for name in others if name != first.object]
    if not others:
        return first
    names = ", ".join(others[:MOST_NAMES]) + (", ..." if len(others) > MOST_NAMES else ".")
    count = "1 more object" if len(others) == 1 else f"{len(others)} more objects"
    return replace(first, message=f"{first.message} Likewise {count}: {names}")
