"""Exporting the inputs that have changed, and recording what came of each."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...exporter.findings import RigidKitError
from ...exporter.formats.atomic import check_writable, unwritable, write_all
from ...exporter.outputs import placed
from ..inputs import Claims, Input
from ..terminal import Terminal
from ..workers.jobs import Outcome, job_for
from ..workers.pool import Pool
from . import ledger
from .results import Result, failed, recorded
from .skipping import Recipes, source_of
from .stamps import digest, status_of


def build(
    inputs: Mapping[int, Input],
    claims: Claims,
    recipes: Recipes,
    options: Namespace,
    terminal: Terminal,
) -> Iterator[tuple[int, Result]]:
    """Each input's key and result, as they finish."""
    if options.output:
        check_writable(options.output)
    refusals = {folder: _refusal(folder) for folder in {one.folder for one in inputs.values()}}
    jobs = {}
    for index, entry in inputs.items():
        if error := refusals[entry.folder]:
            yield index, failed(entry, error)
        else:
            job = job_for(entry.path, options, options.format, entry.stem)
            jobs[index] = replace(job, check=options.check, with_stamps=True)
    with Pool(jobs, options.jobs, terminal, options.verbose, options.timeout) as pool:
        for index, outcome in pool.outcomes():
            yield index, _result(inputs[index], outcome, claims, recipes.of(inputs[index]))


def _refusal(folder: Path) -> RigidKitError | None:
    try:
        check_writable(folder)
    except RigidKitError as error:
        return error
    return None


def _result(entry: Input, outcome: Outcome, claims: Claims, recipe: str) -> Result:
    if outcome.error:
        return failed(entry, outcome.error)
    if outcome.verdict and not outcome.verdict.passed:
        return failed(entry, _held_back(entry), outcome.findings)
    try:
        files = placed(outcome.contents, entry.folder, entry.stem)
        claims.claim(entry, list(files))
        with ledger.locked(entry.folder):
            if owner := ledger.rival(entry, list(files)):
                raise _taken(owner)
            record = _record(entry, outcome, files, recipe)
            _write(entry, record, files)
    except OSError as error:
        return failed(entry, unwritable(entry.folder, error))
    except RigidKitError as error:
        return failed(entry, error)
    return recorded(entry, record, skipped=False)


def _record(
    entry: Input, outcome: Outcome, files: Mapping[Path, bytes], recipe: str
) -> ledger.Record:
    outputs = {one.relative_to(entry.folder).as_posix(): digest(files[one]) for one in files}
    return ledger.Record(
        source=source_of(entry),
        owned=tuple(sorted({*outputs, *_left(entry)})),
        outputs=outputs,
        recipe=recipe,
        stamps=outcome.stamps,
        bodies=outcome.bodies,
        content=outcome.content,
        findings=outcome.findings,
    )


def _left(entry: Input) -> list[str]:
    """What earlier runs wrote under its name, and is still there."""
    earlier = ledger.read(entry.folder, entry.stem)
    return [name for name in earlier.owned if (entry.folder / name).exists()] if earlier else []


def _write(entry: Input, record: ledger.Record, files: Mapping[Path, bytes]) -> None:
    """The record arrives first, so no output is ever unowned. It holds only once they all have."""
    hidden = entry.folder / ledger.FOLDER
    place = ledger.place(entry.folder, entry.stem)
    own = {place: record.encode()}
    if not (hidden / ".gitignore").exists():
        own[hidden / ".gitignore"] = b"*\n"
    write_all({**own, **files}, drafts_in=hidden)
    with suppress(RigidKitError):  # without this, the next run is merely slower
        write_all({place: replace(record, status=status_of(files)).encode()})


def _held_back(entry: Input) -> RigidKitError:
    stale = " The outputs of an earlier export are still there." if _left(entry) else ""
    return RigidKitError(
        "check-failed",
        f"It failed its check, so nothing was written.{stale}",
        "Mend or silence what the check found, or export without --check.",
    )


def _taken(owner: Path) -> RigidKitError:
    return RigidKitError(
        "output-clash",
        f"Its outputs would take the place of those that another run made of {owner}.",
        "Rename one of the two, choose another folder with --output, or delete those outputs.",
    )
