"""All the advice on a Source's cloth."""

from __future__ import annotations

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from ...findings import Finding
from ...source import Source
from .contact import on_contact
from .garment import on_garment
from .neighbours import Neighbours
from .setup import ClothSetup

# The editor assembles the whole scene after each edit, and most edits leave a cloth alone.
_GIVEN: WeakKeyDictionary[ClothSetup, tuple[Finding, ...]] = WeakKeyDictionary()


def cloth_advice(source: Source) -> Iterator[Finding]:
    """Once for each cloth, whose instances all play one simulation."""
    cloths = {it.cloth_setup: it.original or it.name for it in source.objects if it.cloth_setup}
    if not cloths:
        return
    neighbours = Neighbours(source)
    for setup, name in cloths.items():
        if setup not in _GIVEN:
            _GIVEN[setup] = tuple(_on_setup(setup, name))
        yield from _GIVEN[setup]
        yield from neighbours.advice(setup, name)


def _on_setup(setup: ClothSetup, name: str) -> Iterator[Finding]:
    yield from on_garment(setup, name)
    for obstacle in setup.obstacles if setup.free.any() else ():
        yield from on_contact(setup, obstacle, name)
