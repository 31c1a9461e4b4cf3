"""An export's outcome, in words."""

from __future__ import annotations

from .exporting import Outcome


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def summary(outcome: Outcome) -> str:
    """One line, for the status bar."""
    names = " and ".join(file.name for file in outcome.files)
    warnings = sum(finding.severity == "warning" for finding in outcome.findings)
    tail = f", with {counted(warnings, 'warning')}" if warnings else ""
    bodies = counted(outcome.bodies, "body", "bodies")
    return f"Exported {bodies} to {names}{tail}" if names else f"Fitted {bodies}{tail}"
