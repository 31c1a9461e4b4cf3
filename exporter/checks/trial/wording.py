"""Figures as the trial's findings say them."""

from __future__ import annotations

from collections.abc import Sized

from ...wording import counted, length_text, number_text

_DIGITS = 2  # another engine would not agree on a third


def figure(value: float) -> str:
    return number_text(value, _DIGITS)


def rough_length(metres: float) -> str:
    return length_text(metres, _DIGITS)


def along_with(others: Sized) -> str:
    """Such as ", as do 3 more bodies", or nothing."""
    if not len(others):
        return ""
    verb = "does" if len(others) == 1 else "do"
    return f", as {verb} {counted(len(others), 'more body', 'more bodies')}"
