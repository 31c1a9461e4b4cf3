"""What an artist should know of how their cloth was read."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ....exporter.findings import Finding
from ..text import listed, name_of
from .caches import CacheState


def simulated(name: str, cache: CacheState) -> Finding:
    reason = "Its bake cannot be played now" if cache.kind == "baked" else cache.text
    return Finding(
        "cloth-simulated",
        "note" if cache.kind == "none" else "warning",
        name,
        f"{reason}, so frames {cache.start} to {cache.last} were simulated for the "
        "export, on a copy.",
        "To see the same motion in Blender and to export faster, bake it under Physics > Cache.",
    )


def empty_range(name: str, cache: CacheState) -> Finding:
    return Finding(
        "cloth-range-empty",
        "warning",
        name,
        f"Its Range holds no simulated frame, so it is exported still, as at frame {cache.first}.",
        f"End the Range after frame {cache.first}, or turn it off.",
    )


def bodies_held(name: str, bodies: Iterable[Any]) -> Finding:
    return Finding(
        "cloth-ignores-bodies",
        "warning",
        name,
        f"It was simulated without the rigid body simulation, so {listed(map(name_of, bodies))} "
        "did not fall.",
        "Bake the cloth in Blender, or bake the bodies to keyframes.",
    )


def modifiers_left_out(name: str, modifiers: Iterable[str]) -> Finding:
    return Finding(
        "cloth-modifier-left-out",
        "warning",
        name,
        "A modifier after its simulation gives other vertices or faces from frame to frame, so "
        f"the clip is made without {listed(modifiers)}.",
        "Move it before the simulation. To simplify the clip, name a Decimate physics.",
    )


def unsteady(name: str) -> Finding:
    return Finding(
        "cloth-not-exported",
        "warning",
        name,
        "A modifier before its simulation gives other vertices or faces from frame to frame. "
        "Blender cannot simulate that, so it is exported at rest.",
        "Apply that modifier, or remove it.",
    )
