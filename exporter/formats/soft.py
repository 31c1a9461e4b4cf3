"""Ropes, cloths and particles in a document."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from types import MappingProxyType
from typing import Any

from ...engine import Cloth, Particles, Pin, Rope, SoftBody
from ...engine.values import ALL_BITS, ORIGIN, Array
from ..scene import Scene
from ..soft.entry import SceneSoftBody, Surface
from ..spelling import quote
from ..visual import Visual
from .arrays import FLOATS, INDICES, Rows
from .common import AMOUNT, ENABLED, FLAG, LENGTH, NUMBER, SPAWNS_WITH, TEXT, VECTOR
from .faults import Fault
from .kinds import ListOf, Nullable
from .properties import Group
from .records import Field, Record, Tagged
from .scalars import Index, Integer, Number

_BITS = Integer(most=ALL_BITS)
_LIMIT = Nullable(LENGTH)

_PIN = Record(
    Pin,
    Field("particles", ListOf(Integer(least=-(2**31), most=2**31 - 1))),
    Field("body", Nullable(TEXT), None, core=True),
)

# A soft body's record is flat, but the Scene splits it: these are the engine's,
_PHYSICS = (
    Field("name", TEXT),
    ENABLED,
    Field("mass", LENGTH, 1.0, core=True),
    Field("radius", LENGTH, 0.01, core=True),
    Field("velocity", VECTOR, ORIGIN),
    Field("stiffness", _LIMIT, None),
    Field("max_stretch", _LIMIT, None),
    Field("strength", _LIMIT, None),
    Field("damping", AMOUNT, 0.5),
    Field("drag", AMOUNT, 1.0),
    Field("gravity_scale", NUMBER, 1.0),
    Field("friction", AMOUNT, 0.5),
    Field("group", _BITS, 1),
    Field("mask", _BITS, ALL_BITS),
    Field("can_sleep", FLAG, True),
    Field("pins", ListOf(_PIN), ()),
    Field("points", Rows(FLOATS, 3)),
)
_BENDING = Field("bend_stiffness", Number(0, 1), 0.05), Field("max_bend", _LIMIT, None)


def _of_surface(name: str) -> Callable[[SceneSoftBody], Any]:
    return lambda entry: getattr(entry.surface, name, None)


# and these are the SceneSoftBody's around it.
_GAME = (
    Field("visual", Nullable(Index("meshes")), None, core=True),
    Field("riders", Nullable(Rows(INDICES, 1)), None, get=_of_surface("riders")),
    Field("smoothing", Nullable(Rows(INDICES, 1)), None, get=_of_surface("smoothing")),
    SPAWNS_WITH,
    Field("properties", Group(), MappingProxyType({}), core=True),
)


def _kind(kind: type[SoftBody], *own: Field) -> tuple[type, Record]:
    def build(**fields: Any) -> SceneSoftBody:
        visual, riders, smoothing, head, properties = (fields.pop(entry.key) for entry in _GAME)
        body = kind(**fields)
        surface = visual and _surface(body, visual, riders, smoothing)
        return SceneSoftBody(body, surface, properties, head)

    physics = (replace(each, get=attrgetter(f"body.{each.key}")) for each in (*_PHYSICS, *own))
    return kind, Record(build, *physics, *_GAME)


def _surface(body: SoftBody, visual: Visual, riders: Array, smoothing: Array) -> Surface:
    vertices = len(visual.positions)
    for key, numbers, bound in (
        ("riders", riders, len(body.points)),
        ("smoothing", smoothing, vertices),
    ):
        if numbers is None or len(numbers) != vertices:
            raise Fault(f"expected a value for each of its visual's {vertices} vertices").inside(
                key
            )
        if numbers.max(initial=-1) >= bound:
            raise Fault(f"expected numbers below {bound}").inside(key)
    return Surface(visual, riders, smoothing)


class _ByBody(Tagged):
    def tag(self, value: Any) -> str:
        return super().tag(value.body)


SOFT_BODY = _ByBody(
    rope=_kind(Rope, *_BENDING, Field("length", _LIMIT, None)),
    cloth=_kind(Cloth, *_BENDING, Field("triangles", Rows(INDICES, 3))),
    particles=_kind(Particles, Field("springs", Rows(INDICES, 2))),
)


def check_pins(scene: Scene) -> None:
    """Raises Fault for a pin on a body that the Scene lacks."""
    if not scene.soft_bodies:
        return
    names = {None, *(entry.name for entry in scene.bodies)}
    for index, entry in enumerate(scene.soft_bodies):
        for place, pin in enumerate(entry.body.pins):
            if pin.body not in names:
                fault = Fault(f"no body is named {quote(pin.body)}").inside("body").inside(place)
                fault.owner = entry.name or None
                raise fault.inside("pins").inside(index).inside("soft_bodies")
