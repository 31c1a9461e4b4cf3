"""Heavy bodies that hang from light ones, or rest on them."""

from __future__ import annotations

from collections.abc import Iterator

from ..findings import Finding
from .subject import Subject


def extreme_ratios(subject: Subject) -> Iterator[Finding]:
    yield from ()
