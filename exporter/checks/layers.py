"""Bodies whose layers let them meet nothing."""

from __future__ import annotations

from collections.abc import Iterator

from ..findings import Finding
from .subject import Subject


def lonely_bodies(subject: Subject) -> Iterator[Finding]:
    yield from ()
