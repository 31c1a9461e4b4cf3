"""`rigidkit diff`: what differs between two files, for a person, a program or git."""

from __future__ import annotations

import os
import sys
import tempfile
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from ..exporter.diff.changes import Difference
from ..exporter.diff.comparing import compare
from ..exporter.diff.words import ARROW
from ..exporter.findings import Finding, RigidKitError, unreadable
from ..exporter.scene import Scene
from .inputs import needs_blender
from .opening import Opened, open_scenes
from .reports import error_lines, file_entry, finding_lines, name_list
from .revisions import Revision, at_home, revisions
from .terminal import Terminal

# An object's name says enough. These may bear the name of one.
_LABELLED = frozenset({"joint", "controller", "surrounding"})


class _NoProgress(Terminal):
    """Under git, it would name temporary files, and write over the pager."""

    def announce(self, line: str) -> None:
        pass

    def status(self, line: str) -> None:
        pass


def run(options: Namespace, terminal: Terminal) -> bool:
    if options.git is None:
        _tell(options.files, open_scenes(options.files, options, terminal), options, terminal)
    elif len(options.git) == 1:
        terminal.result(f"rigidkit diff {options.git[0]}", "It has a merge conflict.")
    else:
        _for_git(revisions(options.git), options, terminal)
    return True


def _for_git(pair: Sequence[Revision], options: Namespace, terminal: Terminal) -> None:
    """A file that cannot be read is no failure here, or git would show none after it."""
    paths = [revision.path for revision in pair]
    if not options.json:
        terminal.result(f"rigidkit diff a/{paths[0].as_posix()} b/{paths[1].as_posix()}")
    with tempfile.TemporaryDirectory(prefix="rigidkit-", ignore_cleanup_errors=True) as scratch:
        names: dict[Path, str] = {}
        try:
            for side, revision in zip("ab", pair, strict=True):
                if revision.content:
                    file = _readable(revision.content, revision.path, Path(scratch, side))
                    names[file] = f"{side}/{revision.path.as_posix()}"
            opened = open_scenes(list(names), options, _NoProgress())
        except RigidKitError as error:
            # Or it is about a rigidkit.toml, which was found through a link.
            error.path = names.get(Path(error.path)) or os.path.realpath(error.path)
            if options.json:
                terminal.result_json(file_entry(error.path, [error.finding]))
            else:
                terminal.result(*error_lines(error))
            return
    if len(opened) == 1:
        nothing = Scene(opened[0][0].settings), ()
        opened.insert(1 if pair[0].content else 0, nothing)
    _tell(paths, opened, options, terminal)


def _readable(content: Path, path: Path, scratch: Path) -> Path:
    try:
        return at_home(content, path, scratch) if needs_blender(path) else content
    except OSError as error:
        raise unreadable(path, error) from None


def _tell(
    paths: Sequence[Path], opened: Sequence[Opened], options: Namespace, terminal: Terminal
) -> None:
    (old, old_findings), (new, new_findings) = opened
    differences = compare(old, new)
    if options.json:
        terminal.result_json(
            {
                "ok": True,
                "same": not differences,
                "old": file_entry(paths[0], old_findings),
                "new": file_entry(paths[1], new_findings),
                "differences": list(map(_entry, differences)),
            }
        )
        return
    terminal.result(*map(_printable, _lines(differences, options.verbose)))
    if needs_blender(paths[0]):  # an export has no findings to compare with
        terminal.say(*finding_lines(_fresh(old_findings, new_findings), options.verbose))


def _fresh(old: Sequence[Finding], new: Sequence[Finding]) -> list[Finding]:
    """Warnings that the change has brought. One may say why a body is gone."""
    known = {(finding.code, finding.object) for finding in old}
    return [f for f in new if f.severity != "note" and (f.code, f.object) not in known]


def _lines(differences: Sequence[Difference], verbose: bool) -> list[str]:
    """Things of which the same is said share a line."""
    if not differences:
        return ["No differences."]
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    for difference in differences:
        label = f" ({difference.kind})" if difference.kind in _LABELLED else ""
        names[label, difference.text(verbose)].append(difference.name)
    lines = [f"{name_list(each, verbose)}{label}: {text}" for (label, text), each in names.items()]
    counts = Counter(difference.status for difference in differences)
    totals = (f"{count:,} {status}" for status, count in sorted(counts.items()))
    return [*lines, f"{', '.join(totals)}."]


def _printable(line: str) -> str:
    """A pipe on Windows has no arrow."""
    has_arrow = ARROW.encode(getattr(sys.stdout, "encoding", None) or "utf-8", "ignore")
    return line if has_arrow else line.replace(ARROW, "->")


def _entry(difference: Difference) -> dict[str, object]:
    return {
        "kind": difference.kind,
        "name": difference.name,
        "status": difference.status,
        "text": difference.text(),
        "changes": list(map(asdict, difference.changes)),
    }
