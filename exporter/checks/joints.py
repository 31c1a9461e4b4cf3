"""Joints that cannot hold as they start."""

from __future__ import annotations

from collections.abc import Iterator

from ..findings import Finding
from .subject import Subject


def broken_joints(subject: Subject) -> Iterator[Finding]:
    yield from ()
