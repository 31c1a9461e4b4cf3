"""Sharing files out among workers that stay alive between them."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import TypeVar

from ..exporter.findings import RigidKitError
from .jobs import Job, Outcome, Progress, Started
from .process import Chatter, WorkerProcess
from .terminal import Terminal

_WAKE_INTERVAL = 0.2  # s: on Windows, Ctrl+C does not interrupt an endless wait
_Item = TypeVar("_Item")


@dataclass
class _Duty:
    index: int  # of the job in hand
    started: bool = False  # it has loaded Blender
    used: bool = False  # it has opened other files before


class Pool:
    """Runs `jobs`, at most `size` at a time. Leaving its `with` block ends every worker."""

    def __init__(self, jobs: Sequence[Job], size: int, terminal: Terminal, verbose: bool) -> None:
        self._jobs = jobs
        self._size = size
        self._terminal = terminal
        self._verbose = verbose
        self._waiting = deque(range(len(jobs)))
        self._workers: dict[WorkerProcess, _Duty] = {}
        self._events: SimpleQueue[tuple[WorkerProcess, object]] = SimpleQueue()

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self._workers:
            worker.stop()
        while not self._events.empty():
            self._overhear(self._events.get()[1])
        self._terminal.status("")

    def outcomes(self) -> Iterator[tuple[int, Outcome]]:
        """Each job's index and outcome, as they finish. Raises if Blender cannot start at all."""
        while self._waiting and len(self._workers) < self._size:
            self._hire(self._waiting.popleft())
        while self._workers:
            worker, message = self._next_event()
            self._overhear(message)
            duty = self._workers.get(worker)
            if duty is None:
                continue
            if isinstance(message, Started):
                duty.started = True
                if message.error:
                    raise message.error
            elif isinstance(message, Progress):
                share = message.done / max(message.total, 1)
                self._terminal.status(f"{self._label(duty.index, message.activity)}: {share:.0%}")
            elif isinstance(message, Outcome):
                finished = duty.index
                self._reassign(worker, duty)
                yield finished, message
            elif message is None:
                yield from self._replace(worker, duty)

    def _next_event(self) -> tuple[WorkerProcess, object]:
        while True:
            with suppress(Empty):
                return self._events.get(timeout=_WAKE_INTERVAL)

    def _overhear(self, message: object) -> None:
        if self._verbose and isinstance(message, Chatter):
            self._terminal.say(message.line)

    def _hire(self, index: int) -> None:
        try:
            worker = WorkerProcess(lambda sender, message: self._events.put((sender, message)))
        except OSError as error:
            raise _unusable(str(error)) from None
        self._workers[worker] = _Duty(index)
        self._give(worker, index)

    def _give(self, worker: WorkerProcess, index: int) -> None:
        self._terminal.announce(self._label(index))
        worker.give(self._jobs[index])

    def _reassign(self, worker: WorkerProcess, duty: _Duty) -> None:
        if self._waiting:
            duty.index, duty.used = self._waiting.popleft(), True
            self._give(worker, duty.index)
        else:
            worker.stop()
            del self._workers[worker]

    def _replace(self, worker: WorkerProcess, duty: _Duty) -> Iterator[tuple[int, Outcome]]:
        """Carry on after `worker` has died."""
        cause = worker.cause_of_death()
        del self._workers[worker]
        if not duty.started:
            raise _unusable(f"{cause}; {worker.last_words}" if worker.last_words else cause)
        if duty.used:  # an earlier file may have done the harm, so a fresh Blender decides
            self._hire(duty.index)
            return
        yield duty.index, Outcome(error=_crashed(cause))
        if self._waiting:
            self._hire(self._waiting.popleft())

    def _label(self, index: int, verb: str = "Reading") -> str:
        count = f"[{index + 1}/{len(self._jobs)}] " if len(self._jobs) > 1 else ""
        return f"{count}{verb} {self._jobs[index].path}"


def in_order(arrivals: Iterable[tuple[int, _Item]]) -> Iterator[_Item]:
    """By their indices, each as soon as those before it have come, whatever --jobs is."""
    early: dict[int, _Item] = {}
    due = 0
    for index, item in arrivals:
        early[index] = item
        while due in early:
            yield early.pop(due)
            due += 1


def _crashed(cause: str) -> RigidKitError:
    return RigidKitError(
        "blender-crashed",
        f"Blender crashed on this file ({cause}).",
        "Open it in Blender and save it again; --verbose shows what Blender printed.",
    )


def _unusable(cause: str) -> RigidKitError:
    return RigidKitError(
        "blender-unusable",
        f"Blender does not start ({cause}).",
        "Install it again; --verbose shows what it printed.",
    )
