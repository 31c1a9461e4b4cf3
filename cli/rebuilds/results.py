"""What became of one input of `rigidkit export`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ...exporter.findings import Finding, RigidKitError
from ..inputs import Input
from .ledger import Record


@dataclass(frozen=True)
class Result:
    path: Path
    outputs: tuple[Path, ...] = ()
    bodies: int = 0
    findings: tuple[Finding, ...] = ()
    content: str = ""
    error: RigidKitError | None = None
    skipped: bool = False  # nothing had changed, and all this is from its last export


def recorded(entry: Input, record: Record, *, skipped: bool) -> Result:
    outputs = tuple(entry.folder / name for name in record.outputs)
    told = record.bodies, record.findings, record.content
    return Result(entry.path, outputs, *told, skipped=skipped)


def failed(entry: Input, error: RigidKitError, findings: tuple[Finding, ...] = ()) -> Result:
    error.path = error.path or str(entry.path)
    return Result(entry.path, findings=findings, error=error)
