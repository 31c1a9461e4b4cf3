"""Running the level, and judging the run."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...findings import Finding
from ..subject import Subject
from ..verdict import Motion


def run_trial(
    subject: Subject, known: Sequence[Finding], progress: Callable[[float], None]
) -> tuple[Motion, list[Finding]]:
    """What follows from a `known` finding is not told again."""
    return Motion(), []
