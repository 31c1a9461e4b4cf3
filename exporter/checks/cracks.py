"""Cracks between the pieces of a floor."""

from __future__ import annotations

from collections.abc import Iterator

from ..findings import Finding
from .subject import Subject


def cracks(subject: Subject) -> Iterator[Finding]:
    yield from ()
