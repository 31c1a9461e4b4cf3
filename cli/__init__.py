"""The commands.

Their own process never imports bpy: files are opened by `workers`, so that a crash in Blender
costs one file, and its chatter stays out of the results.

commands                    from arguments to an exit status
arguments, values           the options, and what each takes
export, rebuilds/           `rigidkit export`
inspection, descriptions/   `rigidkit inspect`
simulation                  `rigidkit simulate`
check, judging              `rigidkit check`
diff, revisions             `rigidkit diff`, and the files that git hands it
inputs, batches             which files a command takes, and in what order
opening                     the Scene of one of them
reports, terminal           findings as words and as JSON, and the streams that they go to
locks                       between commands that run at the same time
"""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from .terminal import Terminal, discard

INTERRUPTED = 130  # what shells take for Ctrl+C, so that a loop around the command stops too


def main() -> NoReturn:
    """The `rigidkit` command."""
    sys.exit(run(sys.argv[1:]))


def run(argv: Sequence[str]) -> int:
    """Run one command, and return its exit status. `blender --command rigidkit` calls this."""
    terminal = Terminal()
    try:
        with _interruptible():
            # Imported here, where Ctrl+C during NumPy's slow import is caught like any other.
            from .commands import dispatch

            return dispatch(argv, terminal)
    except KeyboardInterrupt:
        terminal.say("Interrupted. Every file that was written is whole.")
        return INTERRUPTED
    except ImportError as error:
        terminal.say(f"error: {error}. Install RigidKit again, with its dependencies.")
        return 1
    finally:
        if "bpy" in sys.modules and sys.argv[-len(argv) - 2 :][:1] in (["--command"], ["-c"]):
            # Blender's version line still waits in C's buffer, and would spoil --json at exit.
            discard(sys.stdout)


@contextmanager
def _interruptible() -> Iterator[None]:
    """Let Ctrl+C, which Blender would swallow, and a polite kill unwind, so that workers end."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main_thread else ()
    earlier = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
