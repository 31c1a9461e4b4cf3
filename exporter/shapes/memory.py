"""Results kept by the content of what they were made from, so that nothing is fitted twice."""

from __future__ import annotations

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from ...engine.values import Array

T = TypeVar("T")

ENTRY_BYTES = 2048  # what a key and a few primitives take, roughly


class Memory:
    """Holds about `capacity` bytes, and forgets first what was not asked for the longest."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._held = capacity, 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()  # the editor fits on a thread of its own

    def recall(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gave for an equal `key`, or gives now. If it raises, nothing is kept."""
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                known: T = self._entries[key][0]
                return known
        value = make()
        with self._lock:
            if key not in self._entries:
                self._entries[key] = value, (size := _size(value))
                self._held += size
            while self._held > self._capacity:
                self._held -= self._entries.popitem(last=False)[1][1]
        return value


FORGETFUL = Memory(0)


def fingerprint(*arrays: Array | None) -> bytes:
    """A key that stands for the arrays' content."""
    digest = hashlib.blake2b(digest_size=16)
    for array in arrays:
        digest.update(b"-" if array is None else f"{array.dtype.str}{array.shape}".encode())
        digest.update(b"" if array is None else np.ascontiguousarray(array).tobytes())
    return digest.digest()


def _size(value: object) -> int:
    """Only the arrays of hulls and meshes are ever large, and what states its own `nbytes`."""
    shapes = (collider.shape for collider in getattr(value, "colliders", ()))
    fields = (field for shape in shapes for field in vars(shape).values())
    arrays = sum(field.nbytes for field in fields if isinstance(field, np.ndarray))
    return ENTRY_BYTES + arrays + int(getattr(value, "nbytes", 0))
