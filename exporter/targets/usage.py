"""Who in a Scene uses something: the ways in which a feature, or a limitation, finds its users."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from ...engine import Body, Controller, Freedom, Joint, Material, Surrounding
from ...engine.definitions import is_ever_dynamic
from ...engine.joints.layout import freedoms_of
from ..scene import Placement, Scene

# The names of the bodies, joints or placements that use something. None stands for the world.
Users = Callable[[Scene], Iterable[str | None]]
C = TypeVar("C", bound=Controller)


def bodies(test: Callable[[Body], object]) -> Users:
    return lambda scene: (entry.name for entry in scene.bodies if test(entry.body))


def dynamic_bodies(test: Callable[[Body], object]) -> Users:
    return bodies(lambda body: is_ever_dynamic(body) and test(body))


def placements(test: Callable[[Placement], object]) -> Users:
    return lambda scene: (each.name for each in (*scene.scenery, *scene.markers) if test(each))


def shapes(kind: type) -> Users:
    return bodies(lambda body: any(isinstance(each.shape, kind) for each in body.colliders))


def materials(test: Callable[[Material], object]) -> Users:
    return bodies(lambda body: not body.trigger and any(map(test, materials_of(body))))


def joints(test: Callable[[Joint], object]) -> Users:
    return lambda scene: (joint.name for joint in scene.joints if test(joint))


def freedoms(test: Callable[[Freedom], object]) -> Users:
    return joints(lambda joint: any(map(test, freedoms_of(joint))))


def controllers(kind: type[C], test: Callable[[C], object] = lambda _: True) -> Users:
    """They go by the names of their bodies."""
    return lambda scene: (
        str(each.body) for each in scene.controllers if isinstance(each, kind) and test(each)
    )


def surroundings(kind: type[Surrounding]) -> Users:
    """They go by their own names, or else by their bodies'. The air has neither."""
    return lambda scene: (
        getattr(each, "name", "") or next(map(str, each._bodies), None)
        for each in scene.surroundings
        if isinstance(each, kind)
    )


def when_felt(users: Users) -> Users:
    """With no body to move, a force has at most shaped clips, and nothing is lost with it."""
    return lambda scene: users(scene) if _has_dynamic(scene) or scene.pieces else ()


def filtered(scene: Scene) -> list[str]:
    """Those that do not meet every body."""
    filters = {(entry.body.group, entry.body.mask) for entry in scene.bodies}
    apart = {a for a in filters for b in filters if not (a[0] & b[1] and b[0] & a[1])}
    return [entry.name for entry in scene.bodies if (entry.body.group, entry.body.mask) in apart]


def described(scene: Scene) -> Iterator[str]:
    """Those that have game properties, or the actor flag."""
    yield from (entry.name for entry in scene.entries if entry.properties)
    yield from (entry.name for entry in scene.bodies if entry.actor)


def materials_of(body: Body) -> Iterator[Material]:
    for collider in body.colliders:
        yield from collider.region_materials or (collider.material,)


def _has_dynamic(scene: Scene) -> bool:
    return any(is_ever_dynamic(entry.body) for entry in scene.bodies)
