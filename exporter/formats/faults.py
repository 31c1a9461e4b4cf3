"""Values that break the format, and where in a document they lie."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from ..spelling import nearest, quote, suggest


class Fault(Exception):
    """A value that breaks the format. It learns its place on the way out of the document."""

    def __init__(self, problem: str, hint: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.hint = hint
        self.place = ""  # such as ".bodies[3].mass"
        self.owner: str | None = None  # the name of the body or placement that it lies in

    def inside(self, step: str | int) -> Fault:
        self.place = (f"[{step}]" if isinstance(step, int) else f".{step}") + self.place
        return self

    def __str__(self) -> str:
        place = self.place.removeprefix(".") or "the top level"
        return f"At {place}: {self.problem}."


def expected(what: str, found: object) -> Fault:
    return Fault(f"expected {what}, not {quote(found)}")


def missing(key: str) -> Fault:
    return Fault(f'the key "{key}" is missing')


def check_keys(data: Any, known: Collection[str], required: Iterable[str]) -> None:
    if not isinstance(data, dict):
        raise expected("a group of keys in { }", data)
    for key in data:
        if key not in known:
            raise Fault(f"the key {quote(key)} is unknown", suggest(key, known))
    for key in required:
        if key not in data:
            raise missing(key)


def check_first_key(data: Any, key: str) -> None:
    """For a key that decides which others are known."""
    if isinstance(data, dict) and key not in data:
        check_keys({typed: None for typed in data if nearest(typed, [key])}, [key], ())
    check_keys(data, data, [key])
