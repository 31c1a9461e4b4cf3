"""Game properties, and the settings for which glTF has no word."""

from __future__ import annotations

from collections.abc import Mapping

from ....engine import Body, Sphere, WorldSettings
from ...properties import Properties, Property, Reference
from ...scene import Placement, SceneBody
from .. import axes
from ..glb import Json
from .bodies import is_vertical

_PLAIN_BODY = Body(Sphere(1))
# These keep their names and meanings in the native format.
_BODY_KEYS = (
    *("linear_damping", "angular_damping", "continuous", "ray_mask"),
    *("can_sleep", "asleep", "sleep_speed", "sleep_spin"),
)


def of_properties(properties: Properties) -> Json:
    """Plain values, as Blender's exporter writes them and as engines show them."""
    return {name: _plain(properties[name]) for name in sorted(properties)}


def of_entry(entry: SceneBody | Placement) -> Json:
    """Only what differs from the native format's defaults."""
    timers = sorted(name for name, item in entry.properties.items() if item.type == "timer")
    if isinstance(entry, Placement):
        return {"timers": timers} if timers else {}
    body = entry.body
    handovers = list(body.keyframes.handovers) if body.keyframes else []
    data = {"role": entry.role, "actor": entry.actor, "timers": timers, "handovers": handovers}
    own = {key: getattr(body, key) for key in _BODY_KEYS}
    return {key: value for key, value in data.items() if value} | _unusual(own, _PLAIN_BODY)


def of_world(settings: WorldSettings) -> Json:
    """Vertical gravity is left out, for the bodies' `gravityFactor` has it."""
    data = _unusual(vars(settings), WorldSettings())
    data.pop("gravity", None)
    return data if is_vertical(settings) else {"gravity": axes.vector(settings.gravity), **data}


def _unusual(values: Json, usual: object) -> Json:
    return {key: value for key, value in values.items() if value != getattr(usual, key)}


def _plain(item: Property) -> object:
    if isinstance(item.value, tuple):
        return [_plain(inner) for inner in item.value]
    if isinstance(item.value, Mapping):
        return of_properties(item.value)
    if isinstance(item.value, Reference):
        return {"kind": item.value.kind, "name": item.value.name}
    return item.value
