"""Findings that the artist has heard, and wants to hear no more."""

from __future__ import annotations

from collections.abc import Iterable

from .findings import Finding
from .settings import Settings
from .source import Source


def audible(
    findings: Iterable[Finding], settings: Settings, source: Source | None
) -> tuple[Finding, ...]:
    own = {item.name: item.game.silenced for item in source.objects} if source else {}
    return tuple(
        finding
        for finding in findings
        if finding.code not in settings.checks.silence
        and finding.code not in own.get(finding.object or "", ())
    )
