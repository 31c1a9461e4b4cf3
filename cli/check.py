"""`rigidkit check`."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, get_args

from ..exporter.findings import Finding, Severity
from ..exporter.formats.atomic import check_writable, write_all
from ..exporter.report.page import chapter, page
from ..exporter.wording import counted
from .batches import in_order, shard_line, share
from .inputs import Input, gather_unwritten, needs_blender
from .judging import judge_export
from .reports import error_lines, file_entry, finding_lines, finding_of, name_list
from .terminal import Terminal
from .workers.jobs import Outcome, job_for
from .workers.pool import Pool


def run(options: Namespace, terminal: Terminal) -> bool:
    if options.html:
        check_writable(options.html.parent)
    batch = gather_unwritten(options.paths)
    inputs = share(batch, options.shard)
    if options.shard:
        terminal.say(shard_line(options.shard, len(inputs), len(batch)))
    results: list[tuple[Path, Outcome]] = []
    with closing(_check(inputs, options, terminal)) as arrivals:
        for entry, outcome in zip(inputs, in_order(arrivals), strict=True):
            results.append((entry.path, outcome))
            _tell(entry.path, outcome, options, terminal)
    if options.html:
        _write_report(options.html, results)
        terminal.say(f"The report is {options.html}")
    if options.json:
        terminal.result_json({"files": [_entry(*result) for result in results]})
    failed = [str(path) for path, outcome in results if not _passed(outcome)]
    if len(results) > 1:
        names = f" Failed: {name_list(failed, options.verbose)}" if failed else ""
        terminal.say(f"{len(results) - len(failed):,} of {len(results):,} files passed.{names}")
    return not failed


def _check(
    inputs: Sequence[Input], options: Namespace, terminal: Terminal
) -> Generator[tuple[int, Outcome], None, None]:
    jobs = {}
    for index, entry in enumerate(inputs):
        job = job_for(entry.path, options, formats=())
        job = replace(job, with_cloth=False, check=True, report=options.html is not None)
        if entry.error:
            yield index, Outcome(error=entry.error)
        elif needs_blender(entry.path):
            jobs[index] = job
        else:
            terminal.announce(f"Checking {entry.path}")
            yield index, judge_export(job)
    with Pool(jobs, options.jobs, terminal, options.verbose, options.timeout) as pool:
        yield from pool.outcomes()


def _passed(outcome: Outcome) -> bool:
    return outcome.verdict is not None and outcome.verdict.passed


def _findings(path: Path, outcome: Outcome) -> tuple[Finding, ...]:
    return (finding_of(outcome.error, path),) if outcome.error else outcome.findings


def _tell(path: Path, outcome: Outcome, options: Namespace, terminal: Terminal) -> None:
    if error := outcome.error:
        error.path = error.path or str(path)
        terminal.say(*error_lines(error))
        return
    if lines := finding_lines(outcome.findings, options.verbose):
        terminal.say(f"In {path}:", *(f"  {line}" for line in lines))
    if not options.json:
        terminal.result(f"{path}: {_summary(outcome)}")


def _summary(outcome: Outcome) -> str:
    """Such as "failed: 1 error, 2 warnings; 2 of 3 playtests passed"."""
    verdict = outcome.verdict
    assert verdict is not None
    counts = Counter(finding.severity for finding in outcome.findings)
    tallies = [counted(counts[kind], kind) for kind in get_args(Severity) if counts[kind]]
    parts = [", ".join(tallies) or "no findings"]
    if verdict.silenced:
        parts.append(f"{verdict.silenced:,} silenced")
    if tests := verdict.playtests:
        good = sum(test.passed for test in tests)
        parts.append(f"{good:,} of {counted(len(tests), 'playtest')} passed")
    return f"{'passed' if verdict.passed else 'failed'}: {'; '.join(parts)}"


def _entry(path: Path, outcome: Outcome) -> dict[str, Any]:
    details: dict[str, Any] = {}
    if verdict := outcome.verdict:
        details = {
            "silenced": verdict.silenced,
            "playtests": list(map(asdict, verdict.playtests)),
            "totals": {
                total.name: {"amount": total.amount, "budget": total.budget}
                for total in verdict.totals
            },
            "motion": asdict(verdict.motion),
            **outcome.facts,
        }
    return file_entry(path, _findings(path, outcome), **details) | {"ok": _passed(outcome)}


def _write_report(file: Path, results: Sequence[tuple[Path, Outcome]]) -> None:
    chapters = [
        outcome.chapter or chapter(str(path), _findings(path, outcome)) for path, outcome in results
    ]
    write_all({file: page(chapters).encode("utf-8", "backslashreplace")})
