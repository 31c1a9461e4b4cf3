"""Pieces of the level that are dynamic, and that only their neighbours keep from falling."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..findings import Finding
from .masses import was_left_active
from .subject import Subject

BEARING = 0.5  # the least upward share of a normal that carries weight: a slope of 60 degrees


def wedged(subject: Subject, known: Sequence[Finding]) -> Iterator[Finding]:
    """For after the trial, which tells of those that do fall. In another engine these may."""
    scene, up = subject.scene, subject.layout.up
    excused = {name for each in known for name in (each.object, *each.others)}
    excused |= {str(each.body) for each in scene.controllers}
    excused |= {str(pin.body) for soft in scene.soft_bodies for pin in soft.body.pins}
    sides = defaultdict(list)
    for contact in subject.contacts:
        lift = float(up @ contact.normal)
        if abs(lift) > BEARING:
            excused.add(contact.body if lift > 0 else contact.other)
        elif subject.bodies[contact.other].body.motion == "static":
            sides[contact.body].append(contact.other)
    for name, neighbours in sides.items():
        body = subject.bodies[name].body
        is_held = body.asleep or any(body.lock_position) or not body.gravity_scale
        if name not in excused and not is_held and was_left_active(subject, subject.bulks[name]):
            yield Finding(
                "wedged",
                "warning",
                name,
                "It is dynamic and has nothing under it. Only friction at its sides holds it up.",
                "If it is a part of the level, make its rigid body Passive.",
                others=tuple(neighbours),
            )
