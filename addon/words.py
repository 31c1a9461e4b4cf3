"""Counts, measures and the outcome of an export or a check, in words."""

from __future__ import annotations

from collections import Counter
from typing import Any

import bpy

from ..exporter.findings import Finding
from ..exporter.wording import counted, error_text
from .exporting import Outcome


def measure(scene: Any, value: float, quantity: str) -> str:
    """Metres, kilograms or metres a second, in the scene's system of units."""
    if scene.unit_settings.system == "IMPERIAL":
        utilities: Any = bpy.utils
        return str(utilities.units.to_string("IMPERIAL", quantity, value, precision=3))
    if quantity == "LENGTH":
        return error_text(value)
    return f"{float(f'{value:.3g}'):,.12g} {'kg' if quantity == 'MASS' else 'm/s'}"


def line(finding: Finding) -> str:
    """As Blender's reports show one."""
    return ": ".join(filter(None, (finding.object, f"{finding.message} {finding.remedy}")))


def summary(outcome: Outcome) -> str:
    """One line, for the status bar."""
    few = " and ".join(file.name for file in outcome.files)
    names = few if 0 < len(outcome.files) <= 2 else counted(len(outcome.files), "file")
    warnings = sum(finding.severity == "warning" for finding in outcome.findings)
    tail = f", with {counted(warnings, 'warning')}" if warnings else ""
    return f"Exported {outcome.content} to {names}{tail}"


def verdict_text(counts: Counter[str], strict: bool) -> str:
    """Such as "The check failed, with 1 error and 2 warnings". `counts` are by severity."""
    grave = [counted(counts[kind], kind) for kind in ("error", "warning") if counts[kind]]
    tail = f", with {' and '.join(grave)}" if grave else ""
    failed = counts["error"] or (strict and counts["warning"])
    return f"The check {'failed' if failed else 'passed'}{tail}"
