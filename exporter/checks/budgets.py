"""What a level costs, against what the project allows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..findings import Finding
from .subject import Subject
from .verdict import Total


def totals_of(subject: Subject) -> tuple[Total, ...]:
    return ()


def exceeded(subject: Subject, totals: Sequence[Total]) -> Iterator[Finding]:
    yield from ()
