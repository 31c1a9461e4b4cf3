"""Findings: whatever was skipped, repaired, approximated or refused, with its remedy."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:  # a batch with nothing to do tells its findings without loading the engine
    from ..engine.values import Vector
    from .fixes import Fix

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Finding:
    """One thing that the user should know. It serves the panel, the terminal and the reports.

    An error means that the file gave no result, or failed its check; a warning, that the result
    may not be what the artist meant; a note, that RigidKit decided something for them.
    """

    code: str  # stable, in-lower-case-with-hyphens; docs/findings.md lists them all
    severity: Severity
    object: str | None  # None where it concerns the whole file
    message: str  # what was found and what was done about it, as a sentence
    remedy: str  # what to do, as a sentence
    position: Vector | None = None  # m: where in the level, if the object does not say it
    others: tuple[str, ...] = ()  # the objects that it involves, and that are not to blame
    fix: Fix | None = None  # of `object`


class RigidKitError(Exception):
    """Input that cannot be used, or output that cannot be written."""

    def __init__(
        self, code: str, message: str, remedy: str, *, path: str = "", object: str | None = None
    ) -> None:
        super().__init__(code, message, remedy)
        self.path = path  # the file at fault, where one is known
        self.finding = Finding(code, "error", object, message, remedy)

    def __str__(self) -> str:
        finding = self.finding
        parts = (self.path, finding.object, f"{finding.message} {finding.remedy}")
        return ": ".join(part for part in parts if part)


def unreadable(path: str | os.PathLike[str], error: OSError) -> RigidKitError:
    return RigidKitError(
        "file-unreadable",
        f"Cannot read it: {error.strerror or error}.",
        "Check the path, and that you may read it.",
        path=os.fspath(path),
    )
