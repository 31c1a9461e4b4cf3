"""Spreading array work over threads. NumPy lets go of the interpreter's lock inside its loops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

# Most calls are too short to pay for handing the lock over (docs/benchmarks.md).
DEFAULT_THREADS = 1


def spread(work: Callable[[Job], Result], jobs: Sequence[Job], threads: int | None) -> list[Result]:
    """The result of each job, in order. No job may write what another reads or writes."""
    count = threads or DEFAULT_THREADS
    if count == 1 or len(jobs) == 1:
        return [work(job) for job in jobs]
    return list(_pool(count).map(work, jobs))


@cache
def _pool(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, thread_name_prefix="rigidkit")
