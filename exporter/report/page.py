"""The page, and each file's chapter in it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..checks.verdict import Verdict
from ..findings import Finding
from ..scene import Scene


@dataclass(frozen=True)
class Chapter:
    """One file's share of a report. It is made where the Scene is, and is far smaller."""

    path: str


def chapter(
    path: str, findings: Sequence[Finding], checked: tuple[Scene, Verdict] | None = None
) -> Chapter:
    """`findings` are all of the file's. One that could not be read has only its error."""
    return Chapter(path)


def page(chapters: Sequence[Chapter]) -> str:
    return ""
