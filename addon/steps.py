"""Long work on the main thread, as a generator that yields the share that it has done."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

T = TypeVar("T")


def part(steps: Generator[float, None, T], start: float, end: float) -> Generator[float, None, T]:
    """`steps`, as the part of some larger work from one share to another."""
    with closing(steps):
        while True:
            try:
                share = next(steps)
            except StopIteration as stop:
                result: T = stop.value
                return result
            yield start + share * (end - start)


def finished(steps: Generator[float, None, T], report: Callable[[float], None] | None = None) -> T:
    """Take all the steps at once."""
    with closing(steps):
        while True:
            try:
                share = next(steps)
            except StopIteration as stop:
                result: T = stop.value
                return result
            if report:
                report(share)
