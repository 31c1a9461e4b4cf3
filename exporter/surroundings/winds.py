"""A last stage of the assembly: the air, the force fields and the explosions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...engine import Explosion, ForceField, Surrounding
from ..assembly.thinning import needed_keys
from ..assembly.tree import Node
from ..findings import Finding, RigidKitError
from ..scene import Scene
from .mounting import Mount, looped
from .strengths import Conversion
from .wind_settings import FieldSettings

if TYPE_CHECKING:
    from ..assembly.site import Site


def with_winds(scene: Scene, site: Site) -> Scene:
    made: list[Surrounding] = [site.source.air] if site.source.air else []
    for node in site.nodes:
        if node.source.force_field or node.source.explosion:
            made += _surroundings_of(node, scene, site)
    return replace(scene, surroundings=(*scene.surroundings, *made)) if made else scene


def _surroundings_of(node: Node, scene: Scene, site: Site) -> Iterator[Surrounding]:
    field, explosion = node.source.force_field, node.source.explosion
    if node.hidden:
        site.findings.append(_unheeded(node, "is hidden in viewports and renders", "Show it."))
        return
    mount = Mount.of(node, scene, site)
    if node.template and not any(n.template and n.name == mount.body for n in site.nodes):
        why = "is a template, and no body of that template carries it"
        site.findings.append(_unheeded(node, why, "Parent it to a moving body that is one."))
        return
    try:
        if field and _is_heeded(node, field, site):
            site.findings.extend(_approximations(node, field))
            yield _field(node, Conversion.of(field, site.source), mount, site.source.frame_rate)
        if explosion:
            position = mount.position((explosion.time or 0.0) * site.source.frame_rate)
            yield Explosion(**vars(explosion), name=node.name, body=mount.body, position=position)
    except ValueError as error:
        raise RigidKitError(
            "field-invalid",
            f"Its force field or explosion cannot be: {str(error).split(': ', 1)[-1]}.",
            "Correct that setting, or its keys.",
            path=site.source.path,
            object=node.name,
        ) from None


def _field(node: Node, conversion: Conversion, mount: Mount, frame_rate: float) -> ForceField:
    strengths = _strength_keys(node, conversion, frame_rate)
    return replace(
        conversion.field(),
        name=node.name,
        body=mount.body,
        position=mount.position(),
        rotation=mount.rotation,
        keyframes=mount.keyframes(frame_rate, node.game.loop),
        strengths=strengths,
        loop=node.game.loop and bool(strengths),
    )


def _strength_keys(node: Node, conversion: Conversion, rate: float) -> list[tuple[float, float]]:
    animation = node.source.animation
    if animation is None or animation.strengths is None:
        return []
    given = looped(animation.strengths, node.game.loop)
    strengths = np.array([conversion.strength(each) for each in given.tolist()])
    if not np.isfinite(strengths).all():
        raise ValueError("its strength must be a number in every frame")
    path = strengths[:, None] * (1, 0, 0)  # to be thinned as a motion along a line would be
    kept = needed_keys(path / (np.abs(path).max() or 1), np.tile((0, 0, 0, 1.0), (len(path), 1)))
    return [(frame / rate, strengths[frame]) for frame in kept.tolist()] if len(kept) > 1 else []


def _is_heeded(node: Node, field: FieldSettings, site: Site) -> bool:
    """Whether it would push Blender's rigid bodies. If not, a finding says why."""
    world = site.source.effectors
    if not field.moves_things:
        why, remedy = "does not affect location", "Tick Affect Location in its Force Field."
    elif world.weights.get(field.kind, 1.0) <= 0:
        why = "has no weight in the rigid body world"
        remedy = "Raise it under Scene > Rigid Body World > Field Weights."
    elif world.members is not None and world.members.isdisjoint(_uids(node)):
        why = "is not in the rigid body world's Effector Collection"
        remedy = "Link it to that collection."
    else:
        return True
    site.findings.append(_unheeded(node, why, remedy))
    return False


def _uids(node: Node) -> Iterator[int]:
    """Its own, and those of its instancers."""
    yield node.source.uid
    above = node.parent
    while above is not None:
        if above.name == node.source.instancer:
            yield from _uids(above)
            return
        above = above.parent


def _unheeded(node: Node, why: str, remedy: str) -> Finding:
    what = "force field" if node.source.force_field else "explosion"
    message = f"Its {what} is left out, as it {why}."
    return Finding("field-left-out", "note", node.name, message, remedy)


def _approximations(node: Node, field: FieldSettings) -> Iterator[Finding]:
    if field.shape is None:
        message = "Its field acts from the object's origin, and not from its surface or vertices."
        remedy = "Choose the shape Point, Line or Plane, or use several fields."
        yield Finding("field-approximated", "warning", node.name, message, remedy)
    if field.absorption:
        message = "Its field passes through everything: Absorption is not applied."
        remedy = "Bound the field by its falloff instead."
        yield Finding("field-approximated", "warning", node.name, message, remedy)
