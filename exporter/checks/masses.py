"""Masses, densities and sizes that nothing has."""

from __future__ import annotations

from collections.abc import Iterator

from ..findings import Finding
from .subject import Subject


def absurd_bodies(subject: Subject) -> Iterator[Finding]:
    yield from ()
