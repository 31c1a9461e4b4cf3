"""Colliders that are far from their meshes."""

from __future__ import annotations

from collections.abc import Iterator

from ..findings import Finding
from .subject import Subject


def stray_colliders(subject: Subject) -> Iterator[Finding]:
    yield from ()
