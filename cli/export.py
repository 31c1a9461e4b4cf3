"""`rigidkit export`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from ..exporter.findings import Finding, RigidKitError
from ..exporter.formats.atomic import check_writable, write_all
from ..exporter.outputs import placed
from ..exporter.pipeline import DEFAULT_FORMATS
from .arguments import job_for
from .inputs import Claims, Input, gather
from .jobs import Outcome
from .pool import Pool, in_order
from .reports import error_lines, file_entry, finding_lines, finding_of, name_list
from .terminal import Terminal


@dataclass(frozen=True)
class _Result:
    path: Path
    outputs: tuple[Path, ...] = ()
    bodies: int = 0
    findings: tuple[Finding, ...] = ()
    content: str = ""
    error: RigidKitError | None = None


def run(options: Namespace, terminal: Terminal) -> bool:
    if options.output:
        check_writable(options.output)
    inputs = _refuse_unwritable(gather(options.paths, options.output))
    results: list[_Result] = []
    told: set[str] = set()
    with closing(_export(inputs, options, terminal)) as arrivals:
        for result in in_order(arrivals):
            results.append(result)
            _tell(result, told, options, terminal)
    if options.json:
        terminal.result_json({"files": [_entry(result) for result in results]})
    if len(results) > 1:
        terminal.say(_summary(results, options.verbose))
    return not any(result.error for result in results)


def _refuse_unwritable(inputs: Sequence[Input]) -> list[Input]:
    errors: dict[Path, RigidKitError] = {}
    for folder in {entry.folder for entry in inputs if not entry.error}:
        try:
            check_writable(folder)
        except RigidKitError as error:
            errors[folder] = error
    return [replace(entry, error=entry.error or errors.get(entry.folder)) for entry in inputs]


def _export(
    inputs: Sequence[Input], options: Namespace, terminal: Terminal
) -> Generator[tuple[int, _Result], None, None]:
    for index, entry in enumerate(inputs):
        if entry.error:
            yield index, _failed(entry, entry.error)
    sound = [index for index, entry in enumerate(inputs) if not entry.error]
    formats = list(dict.fromkeys(options.format or DEFAULT_FORMATS))
    jobs = [job_for(inputs[index].path, options, formats, inputs[index].stem) for index in sound]
    jobs = [replace(job, check=options.check) for job in jobs]
    claims = Claims(inputs[index] for index in sound)
    with Pool(jobs, options.jobs, terminal, options.verbose) as pool:
        for position, outcome in pool.outcomes():
            yield sound[position], _write(inputs[sound[position]], outcome, claims)


def _write(entry: Input, outcome: Outcome, claims: Claims) -> _Result:
    if outcome.error:
        return _failed(entry, outcome.error)
    if outcome.verdict and not outcome.verdict.passed:
        return replace(_failed(entry, _held_back()), findings=outcome.findings)
    try:
        files = placed(outcome.contents, entry.folder, entry.stem)
        claims.claim(entry, list(files))
        write_all(files)
    except RigidKitError as error:
        return _failed(entry, error)
    return _Result(entry.path, tuple(files), outcome.bodies, outcome.findings, outcome.content)


def _failed(entry: Input, error: RigidKitError) -> _Result:
    error.path = error.path or str(entry.path)
    return _Result(entry.path, error=error)


def _held_back() -> RigidKitError:
    return RigidKitError(
        "check-failed",
        "It failed its check, so nothing was written.",
        "Mend or silence what the check found, or export without --check.",
    )


def _tell(result: _Result, told: set[str], options: Namespace, terminal: Terminal) -> None:
    if result.error:
        # A bad rigidkit.toml or an unwritable folder stops many files, and is told once.
        if str(result.error) not in told:
            terminal.say(*error_lines(result.error))
        told.add(str(result.error))
    elif not options.json:
        outputs = name_list([str(path) for path in result.outputs], options.verbose) or "no file"
        terminal.result(f"{result.path}: {result.content} -> {outputs}")
    if lines := finding_lines(result.findings, options.verbose):
        terminal.say(f"In {result.path}:", *(f"  {line}" for line in lines))


def _entry(result: _Result) -> dict[str, object]:
    findings = list(result.findings)
    if result.error:
        findings.append(finding_of(result.error, result.path))
    outputs = [str(path) for path in result.outputs]
    return file_entry(result.path, findings, bodies=result.bodies, outputs=outputs)


def _summary(results: Sequence[_Result], verbose: bool) -> str:
    failed = [str(result.path) for result in results if result.error]
    if not failed:
        return f"Exported {len(results):,} files."
    exported = len(results) - len(failed)
    return f"Exported {exported:,} of {len(results):,} files. Failed: {name_list(failed, verbose)}"
