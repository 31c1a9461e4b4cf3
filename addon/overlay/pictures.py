"""What the overlay shows of a set of bodies and joints. It needs neither Blender nor a GPU."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np

from ...engine import Body, Collider, Controller, Surrounding, Vehicle
from ...engine.definitions import is_ever_dynamic
from ...engine.joints.definitions import Joint
from ...engine.values import ORIGIN, Array
from ...exporter.scene import SceneBody
from ...exporter.shapes import FitError
from ...exporter.soft.entry import SceneSoftBody
from ...exporter.wires.curves import joined
from ...exporter.wires.glyphs import Glyph, glyph_of
from ...exporter.wires.marks import chassis_marks, dummy_mark, wheel_mark
from ...exporter.wires.outlines import outline_of
from ...exporter.wires.signs import cracks
from . import palette
from .sheets import Sheet, dots, loose_page, strokes
from .signs import carried_signs, loose_signs

# Opacity, and the factor on the width of lines.
UNSEEN, PLAIN, STRONG = (0.0, 1.0), (0.7, 1.0), (1.0, 1.8)
LEAST_ERROR = 1e-4  # m: a smaller one is not worth a mark
GLYPH_SHARE = 0.25  # a joint's size, as a share of the diagonal of the smaller of its bodies
BARE_SIZE = 1.0  # m: the diagonal that a body with no collider is taken to have


@dataclass(frozen=True)
class Focus:
    """What the artist looks at, by the names of objects."""

    visible: frozenset[str] | None = None  # None: all
    selected: frozenset[str] = frozenset()
    only_selected: bool = False


@dataclass(frozen=True, eq=False)
class _Outline:
    strokes: Array
    diagonal: float  # m


# Copies of a prop share their outline, and a preview or a local view finds them all made.
_in_use: WeakValueDictionary[tuple[Collider, ...], _Outline] = WeakValueDictionary()


class Picture:
    """Each change costs only as much as it touches."""

    def __init__(self) -> None:
        self.bodies = Sheet()  # "colliders", "cracks", "centers", "errors", "wheels" and "signs"
        self.joints = Sheet()  # "joints" and "frames": each one's body side, then its base side
        self.signs = loose_page({})  # "signs" and "pins" that lie in the world
        self.entries: dict[str, SceneBody] = {}
        self.glyphs: dict[str, tuple[Joint, Glyph]] = {}
        self.focus = Focus()
        self._outlines: dict[str, _Outline] = {}
        self._bodies_of: dict[str, set[str]] = defaultdict(set)  # by the name of an object
        self._vehicles: list[Vehicle] = []
        self._wheels: dict[str, Array] = {}  # their strokes, by the name of a chassis or a wheel
        self._carried: dict[str, Array] = {}  # the signs that go with each body
        self._signed: tuple[object, ...] = ()  # all that the signs were made from

    def put(self, entry: SceneBody) -> None:
        """Add a body, or replace the one of its name."""
        self._forget(entry.name)
        self.entries[entry.name] = entry
        for name in _objects(entry):
            self._bodies_of[name].add(entry.name)
        self._outlines[entry.name] = _outline(entry.body.colliders)
        self._put_layers(entry)
        page, slot = self.bodies.place_of(entry.name)
        error = entry.error or FitError()
        page.errors[slot] = *(error.where or ORIGIN), error.bulge, error.sink
        self.move(entry)
        self._style_body(entry)

    def move(self, entry: SceneBody) -> None:
        """For a body of which only the pose is new."""
        self.entries[entry.name] = entry
        self.bodies.move(entry.name, entry.body.position, entry.body.rotation)

    def remove(self, name: str) -> None:
        if name in self.entries:
            self._forget(name)
            self.bodies.remove(name)
            del self._outlines[name]

    def put_joint(self, joint: Joint, *, tied: bool = True) -> None:
        """Without `tied`, the line of a rod or a rope is left to the caller."""
        if any(end is not None and end not in self.entries for end in (joint.body, joint.base)):
            self.remove_joint(joint.name)
            return
        ends = self._ends(joint)
        size = GLYPH_SHARE * min(self._outlines[end.name].diagonal for end in ends)
        glyph = glyph_of(joint, {end.name: end.body.position for end in ends}, size)
        self.glyphs[joint.name] = joint, glyph
        axes = [strokes(*pair) for pair in zip(glyph.frame[:, None], palette.AXES, strict=True)]
        ties = [glyph.tie[None]] if tied and glyph.is_tied else []
        white = strokes(joined([glyph.needles, *ties]), palette.POINTER)
        self.joints.put((joint.name, "body"), {"frames": np.concatenate(axes), "joints": white})
        self.joints.put((joint.name, "base"), {"joints": strokes(glyph.limits)})
        self._style_joint(joint)

    def remove_joint(self, name: str) -> None:
        if self.glyphs.pop(name, None):
            self.joints.remove((name, "body"))
            self.joints.remove((name, "base"))

    def put_vehicles(self, controllers: Iterable[Controller]) -> None:
        """Show the ray-cast wheels of these, in place of any others. Their bodies come first."""
        vehicles = [each for each in controllers if isinstance(each, Vehicle)]
        if list(map(id, vehicles)) == list(map(id, self._vehicles)):
            return
        before, self._vehicles = self._wheels, vehicles
        self._wheels = {
            name: strokes(mark, palette.JOINT)
            for vehicle in vehicles
            for name, mark in self._marks(vehicle)
        }
        for name in (before.keys() | self._wheels.keys()) & self.entries.keys():
            self._put_layers(self.entries[name])

    def put_signs(
        self, surroundings: Sequence[Surrounding], soft_bodies: Sequence[SceneSoftBody], up: Array
    ) -> None:
        """Show these, in place of any others. Their bodies and the focus come first."""
        holders = [self.entries.get(str(name)) for each in surroundings for name in each._bodies]
        given = *surroundings, *soft_bodies, *holders, self.focus, tuple(up)
        # Kept even if equal: a focus compares at once with itself, and name by name with its twin.
        signed, self._signed = self._signed, given
        if given == signed:
            return
        before = self._carried
        self._carried = carried_signs(surroundings, self.entries, up)
        self.signs = loose_signs(surroundings, soft_bodies, self._shows)
        for name in (before.keys() | self._carried.keys()) & self.entries.keys():
            self._put_layers(self.entries[name])

    def look_at(self, focus: Focus) -> None:
        before, self.focus = self.focus, focus
        if focus is before or focus == before:  # Python 3.13 would compare every name
            return
        names: Iterable[str] = self.entries
        if before.only_selected == focus.only_selected and before.visible and focus.visible:
            differing = (before.visible ^ focus.visible) | (before.selected ^ focus.selected)
            names = {body for name in differing for body in self._bodies_of.get(name, ())}
        for entry in (self.entries[name] for name in names):
            self._style_body(entry)
            if entry.fracture:
                self._put_layers(entry)
        for joint, _ in self.glyphs.values():
            self._style_joint(joint)

    def emphasis(self, entry: SceneBody) -> tuple[float, float]:
        # A body that was made of no object cannot be hidden.
        return self._emphasis({*_objects(entry)}, can_hide=bool(entry.sources))

    def _emphasis(self, objects: set[str], *, can_hide: bool = True) -> tuple[float, float]:
        focus = self.focus
        if can_hide and focus.visible is not None and focus.visible.isdisjoint(objects):
            return UNSEEN
        if not focus.selected.isdisjoint(objects):
            return STRONG
        return UNSEEN if focus.only_selected else PLAIN

    def _shows(self, name: str) -> bool:
        return self._emphasis({*_with_instancers(name)}) != UNSEEN

    def _put_layers(self, entry: SceneBody) -> None:
        layers = _layers(entry, self._outlines[entry.name])
        if entry.name in self._wheels:
            layers["wheels"] = self._wheels[entry.name]
        if entry.name in self._carried:
            layers["signs"] = self._carried[entry.name]
        if entry.fracture and self.emphasis(entry) == STRONG:
            layers["cracks"] = strokes(cracks(entry.fracture.pieces), palette.CRACK)
        self.bodies.put(entry.name, layers)

    def _marks(self, vehicle: Vehicle) -> Iterator[tuple[str, Array]]:
        chassis = self.entries.get(str(vehicle.body))
        if chassis is None or vehicle.tires[0].joint is not None:
            return
        yield chassis.name, chassis_marks(vehicle)
        for tire in vehicle.tires:
            if tire.body is not None and (wheel := self.entries.get(str(tire.body))):
                yield wheel.name, wheel_mark(vehicle, tire, chassis.body, wheel.body)

    def _forget(self, name: str) -> None:
        if (entry := self.entries.pop(name, None)) is not None:
            for holder in _objects(entry):
                self._bodies_of[holder].discard(name)

    def _style_body(self, entry: SceneBody) -> None:
        self.bodies.style(entry.name, palette.color_of(entry.body), *self.emphasis(entry))

    def _ends(self, joint: Joint) -> list[SceneBody]:
        return [self.entries[str(end)] for end in (joint.body, joint.base) if end in self.entries]

    def _style_joint(self, joint: Joint) -> None:
        """It stands out as much as the stronger of its bodies, or because it is selected."""
        own = STRONG if joint.name in self.focus.selected else UNSEEN
        emphasis = max([own, *map(self.emphasis, self._ends(joint))])
        for side in ("body", "base"):
            self.joints.style((joint.name, side), palette.JOINT, *emphasis)


def _layers(entry: SceneBody, outline: _Outline) -> dict[str, Array]:
    body, error = entry.body, entry.error
    layers = {"colliders": strokes(dummy_mark(body)) if _is_dummy(body) else outline.strokes}
    if body.center_of_mass is not None and is_ever_dynamic(body):
        # The stroke's length tells the shader the body's size, which the mark must not outgrow.
        x, y, z = body.center_of_mass
        layers["centers"] = strokes(np.array([[(x, y, z), (x + outline.diagonal, y, z)]]))
    if error is not None and error.where is not None and error.worst >= LEAST_ERROR:
        layers["errors"] = dots(np.array([error.where]), palette.ERROR)
    return layers


def _is_dummy(body: Body) -> bool:
    return not (body.colliders or body.gravity_scale)


def _outline(colliders: tuple[Collider, ...]) -> _Outline:
    outline = _in_use.get(colliders)
    if outline is None:
        segments = outline_of(colliders)
        size = np.linalg.norm(np.ptp(segments, axis=(0, 1))) if len(segments) else BARE_SIZE
        outline = _in_use[colliders] = _Outline(strokes(segments), float(size))
    return outline


def _objects(entry: SceneBody) -> Iterator[str]:
    """The names that its objects may have in the view layer. An instance goes by its instancer."""
    yield from (source.name for source in entry.sources)
    if entry.bone:
        yield from _with_instancers(entry.bone.armature)
        # What is cut from a skin is named after the limb, and then that skin.
        yield from (part.name.removeprefix(f"{entry.name}/") for part in entry.sources[1:])
    elif entry.sources and entry.sources[0].instancer:
        yield from _with_instancers(entry.sources[0].instancer)


def _with_instancers(name: str) -> Iterator[str]:
    while name:  # "outer/inner", where instances are nested
        yield name
        name = name.rpartition("/")[0]
