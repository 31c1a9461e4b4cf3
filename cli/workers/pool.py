"""Sharing files out among workers that stay alive between them."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue

from ...exporter.findings import RigidKitError
from ...exporter.legacy.openers import WAYS, Version, advice
from ...exporter.meshfiles.kinds import is_mesh_file
from ..terminal import Terminal
from .jobs import Job, Loaded, Outcome, Progress, Started
from .process import Chatter, WorkerProcess

_WAKE_INTERVAL = 0.2  # s: on Windows, Ctrl+C does not interrupt an endless wait
_LONGEST_START = 300.0  # s that Blender gets to load, under a shorter time limit: on a cold disk


@dataclass
class _Duty:
    key: int  # of the job in hand
    deadline: float  # by time.monotonic
    started: bool = False  # it has loaded Blender
    used: bool = False  # it has opened other files before
    loaded: bool = False  # it has read this one


class Pool:
    """Runs `jobs`, at most `size` at a time. Leaving its `with` block ends every worker.

    A job gets `limit` seconds, from when a worker that has loaded Blender takes it.
    """

    def __init__(
        self,
        jobs: Mapping[int, Job],
        size: int,
        terminal: Terminal,
        verbose: bool,
        limit: float | None = None,
    ) -> None:
        self._limit = limit or math.inf
        self._jobs = dict(jobs)
        self._numbers = {key: number for number, key in enumerate(jobs, 1)}
        self._version: Version = (0, 0)  # of the workers' Blender
        self._size = size
        self._terminal = terminal
        self._verbose = verbose
        self._waiting = deque(jobs)
        self._workers: dict[WorkerProcess, _Duty] = {}
        self._events: SimpleQueue[tuple[WorkerProcess, object, float]] = SimpleQueue()

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self._workers:
            worker.stop()
        while not self._events.empty():
            self._overhear(self._events.get()[1])
        self._terminal.status("")

    def outcomes(self) -> Iterator[tuple[int, Outcome]]:
        """Each job's key and outcome, as they finish. Raises if Blender cannot start at all."""
        while self._waiting and len(self._workers) < self._size:
            self._hire(self._waiting.popleft())
        while self._workers:
            try:
                worker, message, moment = self._events.get(timeout=_WAKE_INTERVAL)
            except Empty:
                moment = time.monotonic()
            else:
                yield from self._hear(worker, message, moment)
            # By the message's own time: an outcome that waited its turn here was not late.
            for late in [one for one, duty in self._workers.items() if duty.deadline < moment]:
                yield from self._dismiss(late)

    def _hear(
        self, worker: WorkerProcess, message: object, moment: float
    ) -> Iterator[tuple[int, Outcome]]:
        self._overhear(message)
        duty = self._workers.get(worker)
        if duty is None:
            return
        if isinstance(message, Started):
            duty.started, duty.deadline = True, moment + self._limit
            if message.error:
                raise message.error
            self._version = message.version
        elif isinstance(message, Loaded):
            duty.loaded = True
        elif isinstance(message, Progress):
            share = message.done / max(message.total, 1)
            self._terminal.status(f"{self._label(duty.key, message.activity)}: {share:.0%}")
        elif isinstance(message, Outcome):
            finished = duty.key
            self._reassign(worker, duty)
            yield finished, message
        elif message is None:
            yield from self._replace(worker, duty)

    def _post(self, worker: WorkerProcess, message: object) -> None:
        self._events.put((worker, message, time.monotonic()))

    def _overhear(self, message: object) -> None:
        if self._verbose and isinstance(message, Chatter):
            self._terminal.say(message.line)

    def _hire(self, key: int) -> None:
        try:
            worker = WorkerProcess(self._post)
        except OSError as error:
            raise _unusable(str(error)) from None
        self._workers[worker] = _Duty(key, time.monotonic() + max(self._limit, _LONGEST_START))
        self._give(worker, key)

    def _give(self, worker: WorkerProcess, key: int) -> None:
        self._terminal.announce(self._label(key))
        worker.give(self._jobs[key])

    def _reassign(self, worker: WorkerProcess, duty: _Duty) -> None:
        if self._waiting:
            duty.key, duty.used, duty.loaded = self._waiting.popleft(), True, False
            duty.deadline = time.monotonic() + self._limit
            self._give(worker, duty.key)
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
            self._hire(duty.key)
            return
        job = self._jobs[duty.key]
        is_unread = not (duty.loaded or is_mesh_file(job.path))
        if is_unread and job.way != WAYS[-1]:
            self._jobs[duty.key] = replace(job, way=WAYS[WAYS.index(job.way) + 1])
            self._hire(duty.key)
            return
        remedy = advice(job.path, self._version) if is_unread else "Open it in Blender to see why."
        yield duty.key, Outcome(error=_crashed(cause, remedy))
        if self._waiting:
            self._hire(self._waiting.popleft())

    def _dismiss(self, worker: WorkerProcess) -> Iterator[tuple[int, Outcome]]:
        """Carry on without `worker`, whose time is up."""
        worker.stop()
        duty = self._workers.pop(worker)
        if not duty.started:
            raise _unusable("it hangs")
        if self._waiting:
            self._hire(self._waiting.popleft())
        yield duty.key, Outcome(error=_timed_out(self._limit))

    def _label(self, key: int, verb: str = "Reading") -> str:
        count = f"[{self._numbers[key]}/{len(self._jobs)}] " if len(self._jobs) > 1 else ""
        return f"{count}{verb} {self._jobs[key].path}"


def _crashed(cause: str, remedy: str) -> RigidKitError:
    return RigidKitError(
        "blender-crashed",
        f"Blender crashed on this file ({cause}).",
        f"{remedy} --verbose shows what Blender printed.",
    )


def _timed_out(limit: float) -> RigidKitError:
    return RigidKitError(
        "timed-out",
        f"It took longer than {limit:g} s, and was stopped.",
        "Raise --timeout, or open the file in Blender to see what is slow.",
    )


def _unusable(cause: str) -> RigidKitError:
    return RigidKitError(
        "blender-unusable",
        f"Blender does not start ({cause}).",
        "Install it again; --verbose shows what it printed.",
    )
