"""From arguments to an exit status, with every failure put into words."""

from __future__ import annotations

import traceback
from collections.abc import Sequence
from importlib import import_module

from ..exporter.findings import RigidKitError
from .arguments import UsageError, parse
from .reports import error_lines, file_entry, unexpected
from .terminal import Terminal
from .workers import scratch

DONE, FAILED, WRONG_USAGE = 0, 1, 2

# Each one's module, which is loaded only when it runs. Its `run` returns whether all went well, or
# raises what stopped it.
_COMMANDS = {
    "export": "export",
    "inspect": "inspection",
    "simulate": "simulation",
    "check": "check",
    "diff": "diff",
}


def dispatch(argv: Sequence[str], terminal: Terminal) -> int:
    try:
        options = parse(argv)
    except UsageError as error:
        terminal.say(*error.args)
        return WRONG_USAGE
    except SystemExit:  # argparse has printed the help or the version
        terminal.result()
        return DONE
    command = import_module(f".{_COMMANDS[options.command]}", __package__)
    scratch.sweep()
    try:
        succeeded = command.run(options, terminal)
    except ImportError:  # of what a command loads late; `run` tells how to mend it
        raise
    except Exception as error:
        failure = error if isinstance(error, RigidKitError) else unexpected(error)
        if options.verbose and failure is not error:
            terminal.say(*traceback.format_exc().splitlines())
        terminal.say(*error_lines(failure))
        if options.json:
            entry = file_entry(failure.path, [failure.finding])
            terminal.result_json({"files": [entry]} if "paths" in options else entry)
        return FAILED
    if terminal.lost_results:
        terminal.say(f"error: Cannot print the result: {terminal.lost_results.strerror}.")
        return FAILED
    return DONE if succeeded else FAILED
