"""Bodies whose layers let them meet nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from ...engine import Body
from ...engine.definitions import is_ever_dynamic
from ...engine.maths import gather
from ..findings import Finding
from ..fixes import JoinLayer
from ..scene import SceneBody
from .subject import Subject

Filter = tuple[int, int]  # a group and a mask
FIRST_LAYER = 1  # where everything is until the artist moves it
RESTING = 0.05  # m: a body this near above a floor was set down on it


def lonely_bodies(subject: Subject) -> Iterator[Finding]:
    """Layers are how artists let things pass through each other, so only the plainly lost count.

    Scenery on a layer of its own may wait for what the game spawns, and a joint holds what hangs.
    """
    company = _Company(subject)
    floors = _dead_floors(subject, company)
    excused = {name for fallers in floors.values() for name in fallers}
    for entry in subject.scene.bodies:
        body = entry.body
        if not body.colliders or entry.name in excused or _was_told(entry):
            continue
        if not (body.group and body.mask):
            part = "mask" if body.group else "group"
            yield _lonely(entry, f"Its collision {part} has no layer, so it meets nothing.")
        elif fallers := floors.get(entry.name):
            message = (
                f'It shares no layer with anything that moves, so "{fallers[0]}" falls through it.'
            )
            yield _lonely(entry, message, tuple(fallers))
        elif entry.name in company.free and company.is_adrift(body):
            yield _lonely(entry, "It shares no layer with the level, so it falls through it all.")
        elif body.trigger and company.has_actor and not company.meets(body, "moving"):
            yield _lonely(entry, "It shares no layer with anything that moves, so it never fires.")


class _Company:
    """Who can meet whom, by kinds of filter: a level has few of them, however many bodies."""

    def __init__(self, subject: Subject) -> None:
        scene = subject.scene
        steered = {str(controller.body) for controller in scene.controllers}
        held = {end for joint in scene.joints for end in (joint.body, joint.base)}
        held |= {pin.body for soft in scene.soft_bodies for pin in soft.body.pins}
        self._counts: dict[str, Counter[Filter]] = {"moving": Counter(), "fixed": Counter()}
        self.free: set[str] = set()  # nothing but contact holds these up
        self.has_actor = any(entry.role == "actor" for entry in scene.bodies) or bool(steered)
        for entry in scene.bodies:
            body = entry.body
            if body.colliders and not body.trigger:
                is_loose = is_ever_dynamic(body) or entry.name in steered
                if not is_ever_dynamic(body) and (entry.name not in steered or body.keyframes):
                    self._counts["fixed"][_filter(body)] += 1
                if is_loose or body.motion == "kinematic":
                    self._counts["moving"][_filter(body)] += 1
                if is_loose and entry.name not in held and not body.lock_position[2]:
                    self.free.add(entry.name)
        for soft in scene.soft_bodies:
            self._counts["moving"][soft.body.group, soft.body.mask] += 1
        self._met = cache(self._filters_met)

    def meets(self, body: Body, kind: str) -> bool:
        return bool(self._met(_filter(body), kind))

    def is_adrift(self, body: Body) -> bool:
        """It meets nothing but its own kind, and there is something else to meet."""
        own = _filter(body)
        if self.meets(body, "fixed") or self._met(own, "moving") - {own}:
            return False
        return any(_is_sound(other) for other in self._counts["fixed"])

    def _filters_met(self, own: Filter, kind: str) -> set[Filter]:
        return {other for other in self._counts[kind] if own[0] & other[1] and own[1] & other[0]}


def _dead_floors(subject: Subject, company: _Company) -> dict[str, list[str]]:
    """The fixed bodies that stop nothing, each with those that start over it and need it."""
    dead = {
        entry.name
        for entry in subject.scene.bodies
        if entry.body.motion == "static" and not entry.body.trigger and entry.body.colliders
        if not company.meets(entry.body, "moving")
    }
    if not (dead and company.free):
        return {}
    layout = subject.layout
    rows = np.array(sorted(layout.rows[name] for name in company.free))
    center, down = gather(layout.bodies.center, rows), -layout.up
    hits = layout.cast(center, down)
    below = layout.reach(rows, np.repeat(down[:, None], len(rows), axis=1)) - down @ center
    floors: dict[str, list[str]] = {}
    for row, under, gap in zip(rows, hits.body, hits.distance - below, strict=True):
        body = subject.scene.bodies[row].body
        needs_it = abs(gap) < RESTING or not company.meets(body, "fixed")
        if under >= 0 and layout.names[under] in dead and needs_it and _is_sound(_filter(body)):
            floors.setdefault(layout.names[under], []).append(body.name)
    # Between one body and its floor, the one that left the first layer is the odd one.
    return {
        name: fallers
        for name, fallers in floors.items()
        if len(fallers) > 1 or not _is_on_first_layer(subject.bodies[name].body)
    }


def _filter(body: Body) -> Filter:
    return body.group, body.mask


def _is_sound(own: Filter) -> bool:
    return all(own)


def _is_on_first_layer(body: Body) -> bool:
    return bool(body.group & body.mask & FIRST_LAYER)


def _was_told(entry: SceneBody) -> bool:
    """As `no-collision-layer`, when the Scene was made."""
    rigid = entry.sources[0].rigid_body if entry.sources else None
    return rigid is not None and rigid.layers == 0 and not _is_sound(_filter(entry.body))


def _lonely(entry: SceneBody, message: str, others: tuple[str, ...] = ()) -> Finding:
    return Finding(
        "collides-with-nothing",
        "warning",
        entry.name,
        message,
        "Give it a layer that the others have: under Physics > Rigid Body > Collections, or by "
        "Group and Mask in RigidKit's panel.",
        others=others,
        fix=None if _is_on_first_layer(entry.body) else JoinLayer(),
    )
