"""The settings that steer an export, and how their layers combine."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..engine import WorldSettings

Role = Literal["terrain", "prop", "actor", "collectible", "projectile", "trigger", "water"]
# What a game gets of a simulated body: the body, or its motion, on a node or on a bone of a skin.
Playback = Literal["physics", "nodes", "skin"]

# What a budget can limit, by its key in `rigidkit.toml`.
TOTALS = {
    "bodies": "Bodies",
    "dynamic_bodies": "Dynamic bodies",
    "colliders": "Colliders",
    "hull_vertices": "Hull vertices",
    "collision_triangles": "Collision triangles",
    "visual_triangles": "Visual triangles",
    "joints": "Joints",
    "pieces": "Fracture pieces",
    "particles": "Soft body particles",
}


@dataclass(frozen=True)
class Metrics:
    """The reference metrics: what small, large and fast mean in this game.

    Sizes are an object's longest side.
    """

    small: float = 0.5  # m
    large: float = 4.0  # m
    fast: float = 20.0  # m/s
    tolerance: float | None = None  # m; None: 2 % of the object's diagonal, at most 5 cm
    max_parts: int = 32
    max_hull_vertices: int = 32
    max_triangles: int | None = None  # in a triangle mesh; None: any number


@dataclass(frozen=True)
class Checks:
    """How a level is checked."""

    seconds: float = 10.0  # of simulation
    strict: bool = False  # a warning fails the check, too
    silence: tuple[str, ...] = ()  # codes


@dataclass(frozen=True)
class Layer:
    """What one place says: `rigidkit.toml`, a .blend's scene, or the command line.

    Whatever is None or left out falls through to the layer below.
    """

    metrics: Mapping[str, Any] = field(default_factory=dict)  # by the names of Metrics' fields
    roles: Mapping[Role, tuple[str, ...]] = field(default_factory=dict)  # collection patterns
    auto: bool | None = None
    keep_addon_properties: bool | None = None
    stretch_fast: bool | None = None
    legacy: bool | None = None  # read the game engine's settings; None: if it is a game
    world: Mapping[str, Any] = field(default_factory=dict)  # by those of WorldSettings' fields
    playback: Playback | None = None
    playback_tolerance: float | None = None
    checks: Mapping[str, Any] = field(default_factory=dict)  # by those of Checks' fields
    budgets: Mapping[str, int] = field(default_factory=dict)  # by the keys of TOTALS


@dataclass(frozen=True)
class Settings:
    """The outcome of all layers."""

    metrics: Metrics = field(default_factory=Metrics)
    roles: Mapping[Role, tuple[str, ...]] = field(default_factory=dict)  # beside the usual names
    auto: bool = False  # the factory chooses every shape, and untagged meshes are level geometry
    keep_addon_properties: bool = False
    stretch_fast: bool = False  # fast bodies get a shape as long as a tick's travel
    world: WorldSettings = field(default_factory=WorldSettings)  # but gravity is the .blend's
    playback: Playback = "physics"  # where neither an object nor its collections say
    playback_tolerance: float = 0.001  # m that any point of a played body may stray at any frame
    checks: Checks = field(default_factory=Checks)
    budgets: Mapping[str, int] = field(default_factory=dict)

    def under(self, layer: Layer) -> Settings:
        """These settings, overruled by whatever `layer` says."""
        plain = ("auto", "keep_addon_properties", "stretch_fast", "playback", "playback_tolerance")
        stated = {name: getattr(layer, name) for name in plain if getattr(layer, name) is not None}
        metrics, world = replace(self.metrics, **layer.metrics), replace(self.world, **layer.world)
        stated["roles"] = {**self.roles, **layer.roles}
        stated["budgets"] = {**self.budgets, **layer.budgets}
        stated["checks"] = replace(self.checks, **layer.checks)
        return replace(self, metrics=metrics, world=world, **stated)
