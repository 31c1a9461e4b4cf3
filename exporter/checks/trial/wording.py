"""Figures as the trial's findings say them."""

from __future__ import annotations

from collections.abc import Sized

from ...shapes.wording import counted, distance_text


def figure(value: float) -> str:
    """Two digits, or all before the point: "0.25", "14", "2,400"."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.2g}"


def length_text(metres: float) -> str:
    """Such as "4 mm", "23 cm" or "1.5 m"."""
    return f"{figure(metres * 100)} cm" if 0.01 <= metres < 0.995 else distance_text(metres)


def along_with(others: Sized) -> str:
    """Such as ", as do 3 more bodies", or nothing."""
    if not len(others):
        return ""
    verb = "does" if len(others) == 1 else "do"
    return f", as {verb} {counted(len(others), 'more body', 'more bodies')}"
