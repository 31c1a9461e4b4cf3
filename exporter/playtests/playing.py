"""Running a level's playtests."""

from __future__ import annotations

from collections.abc import Callable

from ..checks.subject import Subject
from ..findings import Finding
from .statement import Played


def play(subject: Subject, progress: Callable[[float], None]) -> tuple[list[Played], list[Finding]]:
    return [], []
