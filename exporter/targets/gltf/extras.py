"""Game properties, and the settings for which glTF has no word."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping

from ....engine import Body, Sphere, WorldSettings
from ....engine.definitions import is_ever_dynamic
from ...findings import Finding
from ...properties import Properties, Property, Reference
from ...scene import Placement, SceneBody
from ...tidying import NOISE
from .. import axes
from ..glb import Json
from .bodies import is_vertical

# Damping that takes more than this share of a speed each second shapes how a body moves. Blender's
# defaults take 4 % and 10 %, and a note for the whole file is enough for those.
STRONG_DAMPING = 0.3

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
    template: Json = {} if entry.enabled else {"enabled": False}
    template |= {"spawns_with": entry.spawns_with} if entry.spawns_with else {}
    if isinstance(entry, Placement):
        return template | ({"timers": timers} if timers else {})
    body = entry.body
    handovers = list(body.keyframes.handovers) if body.keyframes else []
    data = {"role": entry.role, "actor": entry.actor, "timers": timers, "handovers": handovers}
    own = {key: getattr(body, key) for key in _BODY_KEYS}
    stated = {key: value for key, value in data.items() if value}
    return template | stated | _unusual(own, _PLAIN_BODY)


def of_world(settings: WorldSettings) -> Json:
    """Vertical gravity is left out, for the bodies' `gravityFactor` has it."""
    data = _unusual(vars(settings), WorldSettings())
    data.pop("gravity", None)
    return data if is_vertical(settings) else {"gravity": axes.vector(settings.gravity), **data}


def strongly_damped(bodies: Iterable[Body]) -> Iterator[Finding]:
    for body in filter(is_ever_dynamic, bodies):
        share = -math.expm1(-max(body.linear_damping, body.angular_damping))
        if share > STRONG_DAMPING + NOISE:
            yield Finding(
                "gltf-drag",
                "warning",
                body.name,
                f"Damping takes up to {share:.0%} of its speed or spin each second. glTF has no "
                "damping, so it moves farther and faster than in the preview.",
                "Have the game read its damping from the physics extension's extras.",
            )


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
