"""Ragdolls: a tree of capsules, spelt out as ordinary bodies and joints."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from . import values
from .definitions import Body, Material
from .handles import BodyHandle
from .joints.definitions import ConeTwist, Fixed, Generic, Hinge, Joint
from .joints.parts import Limit, Motor, checked_limit
from .mass import with_mass_properties
from .maths import TINY, cross, dot, frame_around, length, unit, unit_or_x
from .shapes import Capsule, Sphere
from .turns import quaternion_of_axes
from .values import ALL_BITS, ORIGIN, Array, Quaternion, Vector, settle

if TYPE_CHECKING:
    from .world import World

DENSITY = 1000.0  # kg/m³: flesh just about floats
# Flesh flattens where it lies. A true capsule would roll on, and keep the whole figure awake.
FLESH = Material(0.8, rolling_friction=0.05)
STANDARD_GRAVITY = 9.81  # m/s²; stiffness is a share of the weight on Earth, wherever it is
_PROBES = 33  # along a capsule, to find an overlap to a 64th of its length


@dataclass(frozen=True)
class Limb:
    """A capsule between two points of the world, and how it hangs from its parent.

    It points from its `pivot` to its middle. With `bend` its joint is a hinge, and else a cone
    with a twist. Angles count from the pose in which it is given.
    """

    name: str
    start: Vector  # the centres of its caps
    end: Vector
    radius: float
    _: KW_ONLY
    parent: str | None = None  # an earlier limb's name
    pivot: Vector | None = None  # of its joint; None: `start`
    axis: Vector = (1.0, 0.0, 0.0)  # of the hinge, or of the cone's first swing
    bend: Limit | None = None
    swing: float | tuple[float, float] = math.pi / 4  # half angles: about `axis`, and across it
    aim: Vector | None = None  # the middle of the cone; None: where the limb points
    twist: Limit = (-math.pi / 8, math.pi / 8)
    weight: float = 1.0  # how many times its volume counts, as the mass is shared out

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name):
            raise ValueError(f"a limb needs a name, not {self.name!r}")
        try:
            settle(self, pivot=self.start if self.pivot is None else self.pivot)
            for name in ("start", "end", "pivot", "axis", *("aim",) * (self.aim is not None)):
                settle(self, **{name: values.vector(name, getattr(self, name))})
            for name in ("radius", "weight"):
                settle(self, **{name: values.positive(name, getattr(self, name))})
            for name in ("bend", "twist"):
                settle(self, **{name: checked_limit(name, getattr(self, name))})
            if not any(self.axis) or self.aim == ORIGIN:
                raise ValueError("neither axis nor aim may be zero")
        except ValueError as error:
            raise ValueError(f"limb {self.name!r}: {error}") from None

    @property
    def middle(self) -> Vector:
        x, y, z = ((a + b) / 2 for a, b in zip(self.start, self.end, strict=True))
        return x, y, z

    @property
    def volume(self) -> float:
        section = math.pi * self.radius * self.radius
        return section * (math.dist(self.start, self.end) + 4 / 3 * self.radius)


@dataclass(frozen=True)
class Ragdoll:
    """Limbs that form a tree, its root first. `bodies` lie in the order of `limbs`.

    Each limb but the root has a joint of its own name. Two limbs that start inside each other get
    one more, which holds nothing and only keeps them from colliding.
    """

    limbs: Sequence[Limb]
    _: KW_ONLY
    name: str = ""  # its bodies and joints are then called "name/limb"
    mass: float | None = None  # kg, shared by volume; None: that of as much water
    stiffness: float = 0.1  # the share of its weight, held out level, that a joint's friction bears
    material: Material = FLESH
    velocity: Vector = ORIGIN
    group: int = 1
    mask: int = ALL_BITS
    asleep: bool = False  # holds its pose until something touches it
    bodies: tuple[Body, ...] = field(init=False, compare=False, repr=False)
    joints: tuple[Joint, ...] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        settle(self, limbs=tuple(self.limbs))
        _check_tree(self.limbs)
        settle(self, stiffness=values.number("stiffness", self.stiffness, least=0))
        shares = [limb.volume * limb.weight for limb in self.limbs]
        density = DENSITY if self.mass is None else values.positive("mass", self.mass) / sum(shares)
        masses = {limb.name: density * each for limb, each in zip(self.limbs, shares, strict=True)}
        settle(self, bodies=tuple(self._body(limb, masses[limb.name]) for limb in self.limbs))
        held = (self._joint(limb, self._friction(limb, masses)) for limb in self.limbs[1:])
        settle(self, joints=(*held, *self._truces()))

    def add_to(self, world: World) -> dict[str, BodyHandle]:
        """Returns its bodies by their limbs' names. Ragdolls in one world need different names."""
        if taken := [body.name for body in self.bodies if body.name in world]:
            raise ValueError(f"this world already has a body named {taken[0]!r}: name the ragdoll")
        pairs = zip(self.limbs, self.bodies, strict=True)
        handles = {limb.name: world.add(body) for limb, body in pairs}
        for joint in self.joints:
            world.add(joint)
        return handles

    def _named(self, limb: str | None) -> str:
        return f"{self.name}/{limb}" if self.name else str(limb)

    def _body(self, limb: Limb, mass: float) -> Body:
        height = math.dist(limb.start, limb.end)
        along = _direction(limb.start, limb.end) if height else _column((0, 0, 1))
        body = Body(
            Capsule(limb.radius, height) if height else Sphere(limb.radius),
            material=self.material,
            name=self._named(limb.name),
            position=limb.middle,
            rotation=_rotation(_across(along, _column(limb.axis)), along),
            velocity=self.velocity,
            mass=mass,
            group=self.group,
            mask=self.mask,
            asleep=self.asleep,
        )
        return with_mass_properties(body)

    def _friction(self, limb: Limb, masses: dict[str, float]) -> float:
        """N m, from the moment about its pivot of the limb and of all that hangs from it."""
        borne, moment = {limb.name}, 0.0
        for other in self.limbs:
            if other is limb or other.parent in borne:
                borne.add(other.name)
                lever = max(math.dist(other.middle, limb.pivot or limb.start), other.radius)
                moment += masses[other.name] * lever
        return self.stiffness * STANDARD_GRAVITY * moment

    def _joint(self, limb: Limb, friction: float) -> Joint:
        name, base, pivot = self._named(limb.name), self._named(limb.parent), limb.pivot
        if limb.bend == (0, 0):
            return Fixed(name, base, name=name, position=pivot)
        if limb.bend is not None:
            brake = Motor(0, friction) if friction else None
            return Hinge(
                name, base, name=name, position=pivot, axis=limb.axis, limit=limb.bend, motor=brake
            )
        rotation, base_rotation = _cone_frames(limb)
        return ConeTwist(
            name,
            base,
            name=name,
            position=pivot,
            rotation=rotation,
            base_rotation=base_rotation,
            swing=limb.swing,
            twist=limb.twist,
            friction=friction,
        )

    def _truces(self) -> Iterator[Joint]:
        for first, second in combinations(self.limbs, 2):
            if second.parent != first.name and _gap(first, second) < 0:
                body, base = self._named(second.name), self._named(first.name)
                yield Generic(body, base, name=f"{body} in {first.name}")


def _check_tree(limbs: Sequence[Limb]) -> None:
    if not limbs or not all(isinstance(limb, Limb) for limb in limbs):
        raise ValueError(f"a ragdoll needs a list of at least one Limb, not {limbs!r}")
    if limbs[0].parent is not None:
        raise ValueError(f"limb {limbs[0].name!r} is the first, so it can have no parent")
    seen = {limbs[0].name}
    for limb in limbs[1:]:
        if limb.name in seen:
            raise ValueError(f"two limbs are named {limb.name!r}")
        if limb.parent not in seen:
            raise ValueError(f"limb {limb.name!r} needs an earlier parent, not {limb.parent!r}")
        seen.add(limb.name)


def _cone_frames(limb: Limb) -> tuple[Quaternion, Quaternion]:
    """The limb's and the parent's. The shortest turn lies between them, so the twist is zero."""
    along = _direction(limb.pivot or limb.start, limb.middle)
    aim = along if limb.aim is None else unit(_column(limb.aim))
    side = _across(aim, _column(limb.axis))
    turned = side - (aim + along) * dot(side, along) / (1 + dot(aim, along) + TINY)
    return _rotation(_across(along, turned), along), _rotation(side, aim)


def _gap(first: Limb, second: Limb) -> float:
    """m between two capsules; negative where they overlap."""
    origin = _column(second.start)
    span, shares = _column(second.end) - origin, np.arange(_PROBES) / (_PROBES - 1)
    probes = _column(first.start) * (1 - shares) + _column(first.end) * shares - origin
    nearest = span * np.clip((probes * span).sum(axis=0) / (dot(span, span) + TINY), 0, 1)
    return float(length(probes - nearest).min()) - first.radius - second.radius


def _column(vector: Vector) -> Array:
    return np.array(vector, np.float64)[:, None]


def _direction(start: Vector, end: Vector) -> Array:
    return unit_or_x(_column(end) - _column(start))


def _across(direction: Array, wanted: Array) -> Array:
    """The unit vector nearest to `wanted` that is square to `direction`; any, if none is."""
    rest: Array = wanted - direction * dot(wanted, direction)
    is_sound = length(rest)[0] > 1e-6 * length(wanted)[0]
    return unit(rest) if is_sound else frame_around(direction)[:, 0]


def _rotation(x: Array, z: Array) -> Quaternion:
    axes = np.stack([x, cross(z, x), z], axis=1)
    return values.quaternion("a rotation", quaternion_of_axes(axes)[:, 0])
