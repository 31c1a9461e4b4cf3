"""Checkpoints of a run, in bounded memory. Any other tick is simulated again from one of them."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass

from ...engine import Snapshot
from ...engine.observation import size_of
from .playthrough import State

MOST_BYTES = 256 << 20  # a small share of any machine that runs Blender
MOST_CHECKPOINTS = 500  # each also holds Python objects, which its size leaves out


@dataclass(frozen=True)
class Checkpoint:
    tick: int
    snapshot: Snapshot
    state: State


class History:
    """Always keeps its first checkpoint and its last."""

    def __init__(self, first: Checkpoint, most_bytes: int = MOST_BYTES) -> None:
        self.checkpoints = [first]  # by tick
        self._most_bytes = most_bytes

    @property
    def size(self) -> int:
        return sum(size_of(checkpoint.snapshot) for checkpoint in self.checkpoints)

    def before(self, tick: int) -> Checkpoint:
        """The latest one that is not after `tick`."""
        return self.checkpoints[self._count_until(tick) - 1]

    def add(self, checkpoint: Checkpoint) -> None:
        kept = self.checkpoints
        kept.append(checkpoint)
        while len(kept) > 2 and (len(kept) > MOST_CHECKPOINTS or self.size > self._most_bytes):
            del kept[min(range(1, len(kept) - 1), key=self._loss)]

    def forget_after(self, tick: int) -> None:
        del self.checkpoints[self._count_until(tick) :]

    def _count_until(self, tick: int) -> int:
        return bisect_right(self.checkpoints, tick, key=lambda checkpoint: checkpoint.tick)

    def _loss(self, index: int) -> float:
        """The gap that it would leave, over its age: the recent past stays quickest to reach."""
        earlier, _, later = self.checkpoints[index - 1 : index + 2]
        return (later.tick - earlier.tick) / (self.checkpoints[-1].tick - earlier.tick)
