"""Events, as programs see them. They stay arrays until they are read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from .values import Array, Vector

if TYPE_CHECKING:
    from .handles import BodyHandle
    from .joints.handle import JointHandle
    from .soft.handle import SoftBodyHandle
    from .surroundings.explosions.handle import ExplosionHandle

Kind = Literal[
    "contact_begin",
    "contact_end",
    "trigger_enter",
    "trigger_leave",
    "joint_break",
    "runaway",
    "fracture",
    "explosion",
    "tear",
]


@dataclass(frozen=True)
class Event:
    kind: Kind
    time: float  # s: the end of the tick that saw it
    body: BodyHandle | None  # one of a contact's two; the trigger; the joint's body; the runaway
    other: BodyHandle | None = None  # the other of a contact; the visitor; the joint's base
    point: Vector | None = None  # where a contact began, or was last; an explosion's centre; a tear
    normal: Vector | None = None  # there, from `body` to `other`
    impulse: float | None = None  # N s along the normal: of the hit; at the end, of all the contact
    joint: JointHandle | None = None
    soft_body: SoftBodyHandle | None = None  # the one that tore
    explosion: ExplosionHandle | None = None


@dataclass(frozen=True)
class Batch:
    """n events of one kind and time."""

    kind: Kind
    time: float
    bodies: Array  # (2, n): handles, or None
    contact: Array | None = None  # (7, n): point, normal and impulse; or (3, n), a point alone
    joints: Sequence[JointHandle | None] = ()
    soft_bodies: Sequence[SoftBodyHandle] = ()
    explosion: ExplosionHandle | None = None

    def __iter__(self) -> Iterator[Event]:
        for i, (body, other) in enumerate(self.bodies.T.tolist()):
            if self.contact is None:
                joint = self.joints[i] if self.joints else None
                yield Event(self.kind, self.time, body, other, joint=joint)
            elif len(self.contact) == 3:
                soft = self.soft_bodies[i] if self.soft_bodies else None
                point = tuple(self.contact[:, i].tolist())
                yield Event(
                    self.kind,
                    self.time,
                    body,
                    other,
                    point,
                    soft_body=soft,
                    explosion=self.explosion,
                )
            else:
                x, y, z, nx, ny, nz, impulse = self.contact[:, i].tolist()
                yield Event(self.kind, self.time, body, other, (x, y, z), (nx, ny, nz), impulse)


@dataclass(frozen=True)
class Report:
    """The events of one step."""

    batches: Sequence[Batch]

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return tuple(event for batch in self.batches for event in batch)
