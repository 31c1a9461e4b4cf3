"""Findings and errors, in words and as JSON."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, get_args

from ..exporter.findings import Finding, RigidKitError, Severity

SHORT_LIST = 5  # entries shown of a long list: enough to see the pattern


def error_lines(error: RigidKitError) -> list[str]:
    finding = error.finding
    parts = ("error", error.path, finding.object, finding.message)
    return [": ".join(part for part in parts if part), f"  {finding.remedy}"]


def finding_of(error: RigidKitError, path: object) -> Finding:
    """As a finding of the file at `path`, which need not be the one at fault."""
    elsewhere = "" if error.path in ("", str(path)) else f"{error.path}: "
    return replace(error.finding, message=elsewhere + error.finding.message)


def finding_lines(findings: Iterable[Finding], verbose: bool) -> list[str]:
    """The gravest first. Findings of one kind stand together, and share their remedy."""
    groups: dict[tuple[int, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[get_args(Severity).index(finding.severity), finding.code].append(finding)
    return [line for _, group in sorted(groups.items()) for line in _group_lines(group, verbose)]


def _group_lines(group: Sequence[Finding], verbose: bool) -> list[str]:
    objects: dict[tuple[str, str], list[str]] = defaultdict(list)
    for finding in group:
        objects[finding.remedy, finding.message] += [finding.object] if finding.object else []
    shown = list(objects)[: None if verbose else SHORT_LIST]
    lines = []
    for remedy in dict.fromkeys(remedy for remedy, _ in shown):
        for message in (message for other, message in shown if other == remedy):
            parts = (group[0].severity, name_list(objects[remedy, message], verbose), message)
            lines.append(": ".join(part for part in parts if part))
        lines.append(f"  {remedy} [{group[0].code}]")
    if hidden := sum(len(objects[key]) or 1 for key in list(objects)[len(shown) :]):
        lines.append(f"  And {hidden:,} more of this kind, which --verbose lists.")
    return lines


def name_list(names: Sequence[str], verbose: bool) -> str:
    if verbose or len(names) <= SHORT_LIST:
        return ", ".join(names)
    return f"{', '.join(names[:SHORT_LIST])} and {len(names) - SHORT_LIST:,} more"


def file_entry(path: object, findings: Sequence[Finding], **details: object) -> dict[str, Any]:
    """What `--json` says of one file, in every command."""
    return {
        "path": str(path),
        "ok": all(finding.severity != "error" for finding in findings),
        **details,
        "findings": list(map(_finding_entry, findings)),
    }


def _finding_entry(finding: Finding) -> dict[str, Any]:
    always = ("code", "severity", "object", "message", "remedy")
    stated = (key for key in ("position", "others") if getattr(finding, key))
    return {key: getattr(finding, key) for key in (*always, *stated)}


def unexpected(error: Exception, path: str = "") -> RigidKitError:
    if isinstance(error, MemoryError):
        return RigidKitError(
            "out-of-memory", "Memory ran out.", "Close other programs, or lower --jobs.", path=path
        )
    from ..engine.population import WorldFullError  # a batch with nothing to do loads no engine

    if isinstance(error, WorldFullError):
        problem, _, remedy = str(error).rpartition("; ")
        message = f"It is too large to simulate. There is no room for {problem}."
        return RigidKitError("world-full", message, f"{remedy.capitalize()}.", path=path)
    return RigidKitError(
        "internal-error",
        f"RigidKit ran into a fault of its own ({type(error).__name__}: {error}).",
        "Please report it, with what the same command prints under --verbose.",
        path=path,
    )
