"""Ropes, cloth and particles: immutable definitions, checked when they are made."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import values
from ..handles import BodyHandle
from ..values import ALL_BITS, ORIGIN, Array, Vector, settle
from .topology import edges_of


@dataclass(frozen=True, init=False)
class Pin:
    """Ties particles to a body, or to the world, where they lie when their soft body is added."""

    particles: tuple[int, ...]  # -1 is the last
    body: BodyHandle | str | None = None  # in the world, or its name; None: the world itself

    def __init__(self, particles: ArrayLike, body: BodyHandle | str | None = None) -> None:
        given = np.atleast_1d(particles)
        if given.ndim != 1 or given.dtype.kind not in "iu" or not len(given):
            raise ValueError(f"a pin's particles must be whole numbers, not {particles!r}")
        if not isinstance(body, BodyHandle | str | None) or body == "":
            raise ValueError(
                f"a pin's body must be a body in a world, its name or None, not {body!r}"
            )
        settle(self, particles=tuple(given.tolist()), body=body)


@dataclass(frozen=True, eq=False)
class SoftBody:
    """What all kinds have: V particles, and E `links` that keep them as far apart as they start.

    `stiffness` and `strength` are in N for a rope, and in N for each metre of width for cloth.
    """

    points: Array = field(repr=False)  # (V, 3) m, in the world; stored as float32
    _: KW_ONLY
    name: str = ""  # unique among a world's soft bodies, unless it is empty
    enabled: bool = True  # if not, it meets nothing and stands still until it is switched on
    pins: Sequence[Pin] = ()
    mass: float = 1.0  # kg in all
    radius: float = 0.01  # m: of a rope or a particle; half the thickness of cloth
    velocity: Vector = ORIGIN

    stiffness: float | None = None  # the pull that would double its length; None: no stretch
    max_stretch: float | None = None  # the share of its length at which it stops stretching
    strength: float | None = None  # the pull that tears it; None: none does

    damping: float = 0.5  # 1/s: the velocity decays as exp(-damping * t)
    drag: float = 1.0  # its drag coefficient, in air and in water
    gravity_scale: float = 1.0
    friction: float = 0.5
    group: int = 1  # it meets bodies as a body would
    mask: int = ALL_BITS
    can_sleep: bool = True

    def __post_init__(self) -> None:
        try:
            if not isinstance(self.name, str):
                raise ValueError("name must be a string")
            settle(self, points=values.frozen_points("points", self.points))
            settle(self, enabled=bool(self.enabled))
            self._check()
            self._check_numbers()
            self._check_links()
            self._check_pins()
        except ValueError as error:
            raise ValueError(f"{self._called}: {error}") from None

    @property
    def _called(self) -> str:
        """How an error names it."""
        kind = type(self).__name__
        return f"{kind} {self.name!r}" if self.name else kind

    @property
    def links(self) -> Array:
        """(E, 2): the particles that each link joins."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return False
        pairs = ((getattr(self, f.name), getattr(other, f.name)) for f in fields(self))
        return all(np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b for a, b in pairs)

    def __hash__(self) -> int:
        return hash((self.name, self.points.tobytes()))

    def _check(self) -> None:
        """Check the fields that the kind adds."""
        raise ValueError("choose a kind of soft body: Rope, Cloth or Particles")

    def _check_numbers(self) -> None:
        for check, names in (
            (values.positive, ("mass", "radius")),
            (_optional, ("stiffness", "max_stretch", "strength")),
            (_amount, ("damping", "drag", "friction")),
            (values.number, ("gravity_scale",)),
            (values.vector, ("velocity",)),
            (values.bits, ("group", "mask")),
        ):
            settle(self, **{name: check(name, getattr(self, name)) for name in names})
        settle(self, can_sleep=bool(self.can_sleep))

    def _check_links(self) -> None:
        first, second = self.points[self.links.T]
        if len(empty := self.links[(np.abs(first - second) < 1e-9).all(axis=1)]):
            a, b = empty[0].tolist()
            raise ValueError(f"points {a} and {b} are linked, but lie in one place: merge them")

    def _check_pins(self) -> None:
        pins = tuple(self.pins) if isinstance(self.pins, Sequence) else (None,)
        if not all(isinstance(pin, Pin) for pin in pins):
            raise ValueError(f"pins must be a list of Pin, not {self.pins!r}")
        settle(self, pins=pins)
        count = len(self.points)
        pinned = np.concatenate([np.zeros(0, np.int64), *(pin.particles for pin in self.pins)])
        if len(beyond := pinned[(pinned < -count) | (pinned >= count)]):
            raise ValueError(f"a pin names particle {beyond[0]}, but there are only {count}")
        if (times := np.bincount(pinned % count, minlength=1)).max() > 1:
            raise ValueError(f"particle {times.argmax()} is pinned twice")


@dataclass(frozen=True, eq=False)
class Bendable(SoftBody):
    """What ropes and cloth share: they resist being bent further than they are at rest."""

    _: KW_ONLY
    bend_stiffness: float = 0.05  # from 0, limp, to 1
    max_bend: float | None = None  # rad between a link and the next, beyond their angle at rest

    def _check(self) -> None:
        settle(self, bend_stiffness=_amount("bend_stiffness", self.bend_stiffness))
        settle(self, max_bend=_optional("max_bend", self.max_bend))
        if self.bend_stiffness > 1:
            raise ValueError(f"bend_stiffness must lie between 0 and 1, not {self.bend_stiffness}")
        if self.max_bend is not None and self.max_bend > math.pi + 1e-6:
            raise ValueError(f"max_bend is in radians and at most pi, not {self.max_bend:g}")


@dataclass(frozen=True, eq=False)
class Rope(Bendable):
    """A chain of particles, each linked to the next. At rest it is straight."""

    _: KW_ONLY
    length: float | None = None  # m at rest; None: that of the line through its points

    def _check(self) -> None:
        super()._check()
        settle(self, length=_optional("length", self.length))
        if len(self.points) < 2:
            raise ValueError(f"it needs at least 2 points, not {len(self.points)}")

    @cached_property
    def links(self) -> Array:
        return _frozen(np.arange(len(self.points) - 1)[:, None] + np.arange(2))


@dataclass(frozen=True, eq=False)
class Cloth(Bendable):
    """A sheet of triangles, whose edges are its links. At rest it has the shape of its points."""

    triangles: Array = field(repr=False)  # (T, 3) indices into `points`

    def _check(self) -> None:
        super()._check()
        settle(self, triangles=_indices("triangles", self.triangles, 3, len(self.points)))
        if not len(self.triangles):
            raise ValueError("it needs at least one triangle")

    @cached_property
    def links(self) -> Array:
        return _frozen(edges_of(self.triangles)[0])


@dataclass(frozen=True, eq=False)
class Particles(SoftBody):
    """Free particles of equal mass. Its links are `springs`, which themselves touch nothing.

    Here `stiffness` is that of each spring in N/m, and `strength` is in N.
    """

    springs: Array = field(default_factory=lambda: np.zeros((0, 2), np.int32), repr=False)  # (E, 2)
    _: KW_ONLY
    stiffness: float | None = 100.0

    def _check(self) -> None:
        if not len(self.points):
            raise ValueError("it needs at least one point")
        settle(self, springs=_indices("springs", self.springs, 2, len(self.points)))

    @property
    def links(self) -> Array:
        return self.springs


def _amount(what: str, value: Any) -> float:
    return values.number(what, value, least=0)


def _optional(what: str, value: Any) -> float | None:
    return None if value is None else values.positive(what, value)


def _indices(what: str, given: Any, width: int, count: int) -> Array:
    indices = np.asarray(given)
    if not indices.size:
        return _frozen(np.zeros((0, width)))
    if indices.ndim != 2 or indices.shape[1] != width or indices.dtype.kind not in "iu":
        raise ValueError(f"{what} must be whole numbers of the shape (N, {width})")
    if indices.min() < 0 or indices.max() >= count:
        raise ValueError(f"{what} must index its {count} points")
    if len(repeats := indices[(indices == np.roll(indices, 1, axis=1)).any(axis=1)]):
        raise ValueError(f"one of its {what} names a point twice: {repeats[0].tolist()}")
    return _frozen(indices)


def _frozen(indices: Array) -> Array:
    result = np.array(indices, np.int32, order="C")
    result.flags.writeable = False
    return result
