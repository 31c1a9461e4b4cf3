"""The settings that lie beneath the scene's: the defaults, under rigidkit.toml."""

from __future__ import annotations

import time
from functools import lru_cache
from typing import Any

import bpy

from ..exporter.findings import RigidKitError
from ..exporter.pipeline import settings_for
from ..exporter.settings import Settings
from ..exporter.source import Source
from . import live
from .settings import GROUP
from .settings.scenes import RigidKitSceneSettings
from .units import metres_per_unit

# The settings that a scene may overrule, in the panel's order, with their units in rigidkit.toml.
WORLD_UNITS = {
    "tick_rate": "Hz",
    "sleep": "",
    "sleep_speed": "m/s",
    "sleep_time": "s",
    "penetration_tolerance": "m",
    "penetration_correction": "",
    "simulation_distance": "m",
    "length_scale": "m",
}
METRIC_UNITS = {
    "small": "m",
    "large": "m",
    "fast": "m/s",
    "tolerance": "m",
    "max_parts": "",
    "max_hull_vertices": "",
    "max_triangles": "",
}
SWITCHES = ("keep_addon_properties", "stretch_fast")
PLAYBACK_UNITS = {"playback_tolerance": "m"}
UNITS = dict.fromkeys(("auto", *SWITCHES), "") | METRIC_UNITS | WORLD_UNITS | PLAYBACK_UNITS


def project_settings() -> Settings:
    """Panels redraw at every move of the mouse, so the disk is asked once a second at most."""
    return _settings(bpy.data.filepath, int(time.monotonic()))


def inherited(name: str) -> Any:
    """One of them, by the name that it has in the scene's settings."""
    settings = project_settings()
    owners = (settings, settings.metrics, settings.world)
    return getattr(next(owner for owner in owners if hasattr(owner, name)), name)


def definition(name: str) -> Any:
    """Blender's record of the property, with its label, description and default."""
    group: Any = RigidKitSceneSettings
    return group.bl_rna.properties[name]


def is_stated(scene: Any, name: str) -> bool:
    return bool(scene.is_property_set(GROUP) and scene.rigidkit.is_property_set(name))


def is_auto(scene: Any) -> bool:
    return bool(in_force(scene, "auto"))


def state(scene: Any, name: str, value: Any) -> None:
    """Let the scene state a setting, which is given in metres; or with None, stop stating it."""
    if value is None:
        scene.rigidkit.property_unset(name)
    else:
        in_metres = UNITS[name] in ("m", "m/s")
        setattr(scene.rigidkit, name, value / metres_per_unit(scene) if in_metres else value)
    live.reconsider(scene)  # tagging the scene would outdate Blender's rigid body cache


def in_force(scene: Any, name: str) -> Any:
    return getattr(scene.rigidkit, name) if is_stated(scene, name) else inherited(name)


def toggle_override(scene: Any, name: str) -> None:
    """A number begins or ceases to be stated. A switch flips, and is stated while it differs."""
    beneath = inherited(name)
    if isinstance(beneath, bool):
        state(scene, name, (not beneath) if in_force(scene, name) == beneath else None)
    elif is_stated(scene, name):
        state(scene, name, None)
    else:
        state(scene, name, definition(name).default if beneath is None else beneath)


@lru_cache(maxsize=1)
def _settings(path: str, _second: int) -> Settings:
    try:
        return settings_for(Source(path=path))
    except RigidKitError:  # Export reports it; a panel must still draw
        return Settings()
