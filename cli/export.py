"""`rigidkit export`.

What this imports at the top must not load NumPy: a batch in which nothing has changed is over
sooner than that would be.
"""

from __future__ import annotations

import time
from argparse import Namespace
from collections.abc import Generator, Sequence
from contextlib import closing

from .batches import in_order, shard_line, share
from .inputs import Claims, Input, gather
from .rebuilds import ledger
from .rebuilds.results import Result, failed, recorded
from .rebuilds.skipping import Recipes, unchanged
from .reports import error_lines, file_entry, finding_lines, finding_of, name_list
from .terminal import Terminal


def run(options: Namespace, terminal: Terminal) -> bool:
    began = time.monotonic()
    batch = gather(options.paths, options.output)  # whole, so that all shards see the same clashes
    inputs = share(batch, options.shard)
    if options.shard:
        terminal.say(shard_line(options.shard, len(inputs), len(batch)))
    results: list[Result] = []
    told: set[str] = set()
    with closing(_export(inputs, batch, options, terminal)) as arrivals:
        for result in in_order(arrivals):
            results.append(result)
            _tell(result, told, options, terminal)
    if options.json:
        terminal.result_json({"files": [_entry(result) for result in results]})
    if len(results) > 1:
        terminal.say(_summary(results, time.monotonic() - began, options.verbose))
    return not any(result.error for result in results)


def _export(
    inputs: Sequence[Input], batch: Sequence[Input], options: Namespace, terminal: Terminal
) -> Generator[tuple[int, Result], None, None]:
    for folder in {entry.folder for entry in inputs if not entry.error}:
        ledger.sweep(folder)
    recipes = Recipes(options)
    changed = {}
    for index, entry in enumerate(inputs):
        if entry.error:
            yield index, failed(entry, entry.error)
            continue
        recipe = recipes.of(entry)  # even under --force: it must be known before a worker reads
        if not options.force and (record := unchanged(entry, recipe)):
            yield index, recorded(entry, record, skipped=True)
        else:
            changed[index] = entry
    if changed:
        from .rebuilds.building import build

        claims = Claims(entry for entry in batch if not entry.error)
        yield from build(changed, claims, recipes, options, terminal)


def _tell(result: Result, told: set[str], options: Namespace, terminal: Terminal) -> None:
    if result.error:
        # A bad rigidkit.toml or an unwritable folder stops many files, and is told once.
        if str(result.error) not in told:
            terminal.say(*error_lines(result.error))
        told.add(str(result.error))
    elif not options.json:
        outputs = name_list([str(path) for path in result.outputs], options.verbose) or "no file"
        state = " (unchanged)" if result.skipped else ""
        terminal.result(f"{result.path}: {result.content} -> {outputs}{state}")
    if lines := finding_lines(result.findings, options.verbose):
        terminal.say(f"In {result.path}:", *(f"  {line}" for line in lines))


def _entry(result: Result) -> dict[str, object]:
    findings = list(result.findings)
    if result.error:
        findings.append(finding_of(result.error, result.path))
    outputs = [str(path) for path in result.outputs]
    details = {"bodies": result.bodies, "outputs": outputs, "skipped": result.skipped}
    return file_entry(result.path, findings, **details)


def _summary(results: Sequence[Result], seconds: float, verbose: bool) -> str:
    """Such as "Exported 2 of 9 files in 1.4 s; 6 unchanged, 1 failed.", and which need a look."""
    lost = [str(result.path) for result in results if result.error]
    warned = [
        str(result.path)
        for result in results
        if not result.error and any(each.severity == "warning" for each in result.findings)
    ]
    others = {"unchanged": sum(result.skipped for result in results), "failed": len(lost)}
    rest = ", ".join(f"{count:,} {state}" for state, count in others.items() if count)
    exported = f"{len(results) - sum(others.values()):,} of " if rest else ""
    line = f"Exported {exported}{len(results):,} files in {seconds:,.1f} s{rest and '; '}{rest}."
    if warned:
        line += f" With warnings: {name_list(warned, verbose)}."
    return f"{line} Failed: {name_list(lost, verbose)}" if lost else line
