"""What the commands that take many files share: a machine's part of them, and their order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from .inputs import Input
from .rebuilds.stamps import digest_of_name

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Shard:
    """One of `count` parts of a batch.

    A file's own name decides its part, so it stays there on every machine, and whatever files come
    or go. Machines that run different versions must agree too: this rule can never change.
    """

    number: int  # from 1
    count: int

    def __str__(self) -> str:
        return f"{self.number}/{self.count}"

    def holds(self, entry: Input) -> bool:
        name = entry.below or entry.path.name
        return int(digest_of_name(name), 16) % self.count == self.number - 1


def share(inputs: Sequence[Input], shard: Shard | None) -> list[Input]:
    return [entry for entry in inputs if shard is None or shard.holds(entry)]


def shard_line(shard: Shard, taken: int, total: int) -> str:
    return f"Shard {shard} has {taken:,} of the batch's {total:,} file{'s' * (total != 1)}."


def in_order(arrivals: Iterable[tuple[int, _Item]]) -> Iterator[_Item]:
    """By their indices, each as soon as those before it have come, whatever --jobs is."""
    early: dict[int, _Item] = {}
    due = 0
    for index, item in arrivals:
        early[index] = item
        while due in early:
            yield early.pop(due)
            due += 1
