"""The parts of a Scene that templates divide it into: what starts, and what a spawn copies."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..engine import Controller, Governor, Vehicle

if TYPE_CHECKING:
    from .scene import Placement, Scene, SceneBody
    from .soft.entry import SceneSoftBody

Test = Callable[[tuple[object, ...]], bool]


def named_in(scene: Scene) -> tuple[SceneBody | Placement | SceneSoftBody, ...]:
    return *scene.entries, *scene.soft_bodies


def disabled_in(scene: Scene) -> list[str]:
    return [entry.name for entry in named_in(scene) if not entry.enabled]


def at_start(scene: Scene) -> Scene:
    """Without what is disabled, and what waits for that. The rest runs as it does with them."""
    absent = set(disabled_in(scene))
    if not absent:
        return scene
    return _part(scene, absent.isdisjoint, absent.isdisjoint)


def family_of(scene: Scene, name: str) -> Scene:
    """The entry, all that spawns with it, and whatever those are of no use without."""
    heads = {each.name: each.spawns_with or each.name for each in named_in(scene)}
    absent = heads.keys() - {each.name for each in named_in(at_start(scene))}
    ties = [(tie, tie & absent) for tie in _ties(scene)]
    for each in scene.controllers:
        if not isinstance(each, Governor):  # whose leader is not its own
            ties.append(({each.body}, set(_bodies_of(each, scene))))
    members: set[Any] = set()
    found = {name, *(own for own, head in heads.items() if head == name)}
    while found:
        members |= found
        tied = {own for holders, held in ties if not found.isdisjoint(holders) for own in held}
        others = {heads[own] for own in tied} - {heads[name]}
        found = (tied | {own for own, head in heads.items() if head in others}) - members
    return _part(scene, lambda names: names[0] in members, lambda ends: bool(members & set(ends)))


def _ties(scene: Scene) -> Iterator[set[Any]]:
    yield from ({joint.body, joint.base} for joint in scene.joints)
    yield from ({each.name, *each.holders.values()} for each in scene.soft_bodies)


def _bodies_of(controller: Controller, scene: Scene) -> tuple[object, ...]:
    """Its own first."""
    hubs = {tire.joint for tire in controller.tires} if isinstance(controller, Vehicle) else ()
    wheels = (joint.body for joint in scene.joints if joint.name in hubs)
    return controller.body, *controller._other_bodies, *wheels


def _part(scene: Scene, stays: Test, joint_stays: Test) -> Scene:
    """`stays` is given a thing's own name or its body's, and then those of all that it needs."""
    return replace(
        scene,
        bodies=tuple(each for each in scene.bodies if stays((each.name,))),
        scenery=tuple(each for each in scene.scenery if stays((each.name, each.carrier))),
        markers=tuple(each for each in scene.markers if stays((each.name, each.carrier))),
        joints=tuple(each for each in scene.joints if joint_stays((each.body, each.base))),
        controllers=tuple(each for each in scene.controllers if stays(_bodies_of(each, scene))),
        surroundings=tuple(each for each in scene.surroundings if stays((*each._bodies, None))),
        soft_bodies=tuple(
            each for each in scene.soft_bodies if stays((each.name, *each.holders.values()))
        ),
    )
