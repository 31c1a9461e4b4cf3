"""Bodies that start inside one another, or buried."""

from __future__ import annotations

from collections.abc import Iterator

from ..findings import Finding
from .subject import Subject


def overlaps(subject: Subject) -> Iterator[Finding]:
    yield from ()
