"""Presets of the reference metrics, for kinds of game."""

from __future__ import annotations

from typing import Any

from ...exporter.settings import Metrics
from ..project import METRIC_UNITS, state
from ..read.physics import read_layer

PROJECT = "PROJECT"  # the scene states none
# Each has a label, a description and the metrics, in metres.
PRESETS = {
    "HUMAN": ("On Foot", "Rooms and streets, with props that a person can lift", Metrics()),
    "TABLETOP": (
        "Tabletop",
        "Dice, toys and things in the hand, seen from close by",
        Metrics(small=0.03, large=0.5, fast=3.0),
    ),
    "VEHICLES": (
        "Vehicles",
        "Wide worlds that are crossed at speed, where 10 cm go unnoticed",
        Metrics(small=1.5, large=12.0, fast=40.0, tolerance=0.1, max_parts=16),
    ),
    "MOBILE": (
        "Mobile",
        "A world on foot, with few and simple shapes for slow devices",
        Metrics(small=1.0, tolerance=0.08, max_parts=8, max_hull_vertices=16, max_triangles=2000),
    ),
}


def apply(scene: Any, key: str) -> None:
    for name in METRIC_UNITS:
        state(scene, name, None if key == PROJECT else getattr(PRESETS[key][2], name))


def preset_of(scene: Any) -> str | None:
    """None if the scene's metrics are its own."""
    stated = read_layer(scene).metrics
    if not stated:
        return PROJECT
    # Six digits, as Blender stores them in single precision and in its own unit.
    rounded = {name: float(f"{value:.6g}") for name, value in stated.items()}
    return next((key for key, (*_, one) in PRESETS.items() if _stated(one) == rounded), None)


def _stated(metrics: Metrics) -> dict[str, float]:
    return {name: value for name, value in vars(metrics).items() if value is not None}
