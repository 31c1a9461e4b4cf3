"""From the game engine's settings to RigidKit's. Exporting an old file and Recover share this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from ...engine.values import ORIGIN, Vector
from ..findings import Finding
from ..source import GameSettings, RigidBody, ShapeType
from . import translating_notes as notes
from .game import GameObject, GameScene
from .translating_joints import JointMaker
from .translating_kinds import character, soft_body
from .translating_numbers import LEAST_MASS, MOST, Ranges
from .translation import MOVING, Loaded, Translated, Translation

USUAL_FORM_FACTOR = 0.4  # which leaves a shape's inertia as it is
LEAST_RADIUS = 1e-4  # that of RigidKit's setting
LEAST_INERTIA_SCALE = 0.001  # likewise
MOST_TICKS = 10000.0  # a second, likewise
# Of its carrier's mass, for a ghost that is welded on: too little to change how that moves.
RIDER_SHARE = 0.01

_UNLOCKED = (False, False, False), (False, False, False)

# What an object with a shape becomes. Only one with no parent moved by itself.
Place = Literal["free", "fixed", "part", "rider"]


def translate(objects: Sequence[Loaded], taken: Iterable[str], scene: GameScene) -> Translation:
    """`taken` are the names that no new object may have."""
    translator = _Translator(objects, taken, scene)
    translated = {item.name: translator.translated(item) for item in objects}
    return Translation(translated, tuple(translator.findings))


def world_of(old: GameScene, findings: list[Finding] | None = None) -> tuple[Vector, float]:
    """Gravity, and the tick rate."""
    ranged = Ranges(None, [] if findings is None else findings)
    gravity = ranged("gravity", old.gravity, -MOST)
    return (0.0, 0.0, 0.0 - gravity), ranged("tick rate", old.tick_rate, 1, MOST_TICKS)


class _Translator:
    def __init__(self, objects: Sequence[Loaded], taken: Iterable[str], scene: GameScene) -> None:
        self.findings: list[Finding] = []
        self._by_name = {item.name: item for item in objects}
        self._joints = JointMaker(taken)
        self._gravity = abs(world_of(scene, self.findings)[0][2])
        self._compounds = {self._root(item).name for item in objects if self._place(item) == "part"}

    def translated(self, item: Loaded) -> Translated:
        old, place = item.old, self._place(item)
        # The game engine knew no roles, so "none" keeps a group's name from giving one.
        has_geometry = place is not None or item.kind != "EMPTY"
        game = GameSettings(role="none" if has_geometry else None, template=not item.is_active)
        plain = Translated(game, properties=old.properties)
        if old.physics == "soft" and item.kind == "MESH":
            return soft_body(item, plain, self.findings)
        if place is None or not (item.shape or item.name in self._compounds):
            return plain
        shaped = self._shaped(item, plain, place)
        joints = self._joints.of(item)
        if place == "part":
            return replace(shaped, game=self._part(item, shaped), rigid_body=None, joints=joints)
        if place == "rider":
            root = self._root(item)
            self.findings.append(notes.rider(item.name, root.name))
            joints = (self._joints.weld(item, root.name), *joints)
        return replace(self._body(item, shaped, place), joints=joints)

    def _ancestors(self, item: Loaded) -> Iterator[Loaded]:
        """A template was no part of a parent that was there from the start."""
        while (parent := self._by_name.get(item.parent or "")) is not None:
            if parent.is_active and not item.is_active:
                return
            yield (item := parent)

    def _root(self, item: Loaded) -> Loaded:
        return [item, *self._ancestors(item)][-1]

    def _place(self, item: Loaded) -> Place | None:
        old, root = item.old, self._root(item)
        if old.physics == "soft" or not (item.shape or self._is_bare_root(item)):
            return None
        if root is item:
            return "free" if old.physics in MOVING else "fixed"
        if self._place(root) is None:
            return "fixed"
        if old.compound and root.old.compound:
            return "part"
        if root.old.physics not in MOVING:
            return "fixed"
        return "rider" if _is_ghost(old) else "part"

    def _is_bare_root(self, item: Loaded) -> bool:
        """UPBGE's bounds "Empty" make a body with no shape but its children's."""
        old = item.old
        return old.bounds == "empty" and old.physics != "none" and item.parent is None

    def _shaped(self, item: Loaded, plain: Translated, place: Place) -> Translated:
        """With a rigid body that states only the shape."""
        shape, game, display = item.shape, plain.game, None
        if shape is None:
            return replace(plain, rigid_body=RigidBody(shape="compound"))
        if shape == "mesh" and place == "rider":
            shape = "hull"  # a moving mesh would be split into parts, for a mere sensor
        if item.kind != "MESH" and shape != "sphere":
            # With no mesh to measure, the game engine took a half extent of one.
            stand_in: ShapeType = "box" if item.kind == "EMPTY" else "sphere"
            display = ("CUBE", 1.0) if item.kind == "EMPTY" else None
            if stand_in != shape:
                self.findings.append(notes.reshaped(item.name, shape, stand_in))
            shape = stand_in
        if shape == "sphere":
            radius = Ranges(item.name, self.findings)("radius", item.old.radius, LEAST_RADIUS)
            game = replace(game, bounds=False, shape="sphere", radius=radius)
            self.findings += notes.on_scale(item, radius)
        return replace(plain, game=game, rigid_body=RigidBody(shape=shape), empty_display=display)

    def _part(self, item: Loaded, shaped: Translated) -> GameSettings:
        root = self._root(item)
        if not (item.old.compound and root.old.compound):
            self.findings.append(notes.carried(item.name, root.name))
        shape = shaped.rigid_body.shape if shaped.rigid_body else None
        return replace(shaped.game, part=True, shape=shape)

    def _body(self, item: Loaded, shaped: Translated, place: Place) -> Translated:
        old, surface = item.old, item.old.surface or item.surface
        assert shaped.rigid_body is not None
        is_free, shape = place == "free", shaped.rigid_body.shape
        ranged = Ranges(item.name, self.findings)
        if_free = ranged if is_free else Ranges(item.name, [])  # every object has a mass
        mass = RIDER_SHARE * self._root(item).old.mass if place == "rider" else old.mass
        rigid_body = RigidBody(
            active=place != "fixed",
            shape=shape,
            mass=if_free("mass", mass, LEAST_MASS),
            friction=ranged("friction", surface.friction),
            restitution=ranged("elasticity", surface.elasticity, most=1),
            linear_damping=if_free("damping", old.damping, most=1),
            angular_damping=if_free("rotation damping", old.rotation_damping, most=1),
        )
        game = replace(
            shaped.game,
            actor=old.actor,
            ghost=_is_ghost(old),
            never_sleeps=old.never_sleeps,
            group=old.group,
            mask=old.mask,
        )
        if is_free and old.physics == "character":
            control = character(item, shape, self._gravity, self.findings)
            game = replace(game, ghost=False, control=control)
        elif is_free:
            # A fitted primitive need not lie about the origin, as the game engine's did.
            is_in_place = shape in ("hull", "mesh") or item.name in self._compounds
            # To Bullet, a body with no inertia cannot be turned.
            tumbles = old.physics == "rigid" and old.form_factor != 0
            scale = old.form_factor / USUAL_FORM_FACTOR if tumbles else 1.0
            game = replace(
                game,
                body_type="rigid" if tumbles else "dynamic",
                continuous=old.continuous,
                inertia_scale=ranged("inertia scale", scale, LEAST_INERTIA_SCALE),
                center_of_mass=ORIGIN if is_in_place else None,
            )
        elif place == "rider":  # its weld holds it up
            game = replace(game, center_of_mass=ORIGIN, silenced=frozenset({"trigger-falls"}))
        is_locked = is_free and old.physics != "character"
        locks = (old.lock_location, old.lock_rotation) if is_locked else _UNLOCKED
        return replace(shaped, game=game, rigid_body=rigid_body, locks=locks)


def _is_ghost(old: GameObject) -> bool:
    return old.ghost or old.physics == "sensor"
