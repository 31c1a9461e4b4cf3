"""What passes between a command and its workers.

Both ends are this package, and only they hold the pipes, so messages are pickles.
"""

from __future__ import annotations

import pickle
from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from ...exporter.findings import Finding, RigidKitError
from ...exporter.legacy.openers import Version, Way
from ...exporter.meshfiles.kinds import Convention
from ...exporter.settings import Layer
from ..arguments import SWITCHES
from ..rebuilds.stamps import Stamp

if TYPE_CHECKING:
    from ...exporter.checks.verdict import Verdict
    from ...exporter.report.page import Chapter

# A Blender binary prints before our code runs; messages start after this line.
GREETING = b"rigidkit: messages follow\n"


@dataclass(frozen=True)
class Job:
    """One file to read. Workers write nothing, so a death leaves no partial output."""

    path: Path
    scene: str | None = None
    overrides: Layer = field(default_factory=Layer)
    formats: tuple[str, ...] = ("binary",)
    convention: Convention = field(default_factory=Convention)
    stem: str = ""  # of its outputs, which may name each other
    with_cloth: bool = True  # False leaves cloth at rest, where only the bodies matter
    check: bool = False  # first, and then make the formats only if it passes
    report: bool = False  # of that check, for --html
    with_stamps: bool = False  # of all that it reads, by which a later run can skip it
    way: Way = "open"  # the first that has not crashed Blender


@dataclass(frozen=True)
class Started:
    """A worker's first message."""

    error: RigidKitError | None = None  # why Blender cannot be loaded
    version: Version = (0, 0)  # of Blender


@dataclass(frozen=True)
class Loaded:
    """The file has been read. After a crash from here on, no other way to open it would help."""


@dataclass(frozen=True)
class Progress:
    done: float  # objects, with the share of the one that is being fitted
    total: int
    activity: str = "Fitting"


@dataclass(frozen=True)
class Outcome:
    """A worker's last message about a job."""

    contents: Mapping[str, bytes] = field(default_factory=dict)  # by what follows the stem
    bodies: int = 0
    findings: tuple[Finding, ...] = ()
    content: str = ""  # in words
    error: RigidKitError | None = None  # why there are no contents
    verdict: Verdict | None = None  # its findings are among `findings`
    facts: Mapping[str, object] = field(default_factory=dict)  # of a checked Scene, for --json
    chapter: Chapter | None = None
    stamps: tuple[Stamp, ...] = ()


def job_for(
    path: Path, options: Namespace, formats: Sequence[str] = ("binary",), stem: str = ""
) -> Job:
    """As the command line asks for it."""
    overrides = Layer(**{name: getattr(options, name) for name in (*SWITCHES, "playback")})
    if options.legacy:
        overrides = replace(overrides, legacy=options.legacy == "yes")
    if options.command in ("check", "export"):
        stated = {name: getattr(options, name, None) for name in ("strict", "seconds")}
        checks = {name: value for name, value in stated.items() if value is not None}
        overrides = replace(overrides, checks=checks)
    convention = Convention(options.up, options.unit)
    return Job(path, options.scene, overrides, tuple(formats), convention, stem)


def send(pipe: IO[bytes], message: Job | Started | Loaded | Progress | Outcome) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> object:
    """The next message, or None once the other end has gone."""
    try:
        return pickle.load(pipe)
    except (EOFError, OSError, pickle.UnpicklingError):
        return None
