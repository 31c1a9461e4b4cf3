"""Keeps Python's cycle collector from slowing the work that builds a whole level."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# New objects between two collections, where Python's own are 700 or 2,000. They take some 50 MB,
# so a long fit that leaves cycles behind is still cleaned up after.
PATIENCE = 500_000


@contextmanager
def rare_collections() -> Iterator[None]:
    """For work that makes many objects and keeps them, which each collection would walk in vain.

    It serves as a decorator too. It may nest, and overlap with itself in another thread.
    """
    usual = gc.get_threshold()
    if not 0 < usual[0] < PATIENCE:  # collections are off, or rare already
        yield
        return
    gc.set_threshold(PATIENCE, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
