"""The Source's objects as a tree, with what each one inherits worked out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, Literal

import numpy as np

from ...engine.values import LARGEST, Array
from ..findings import Finding
from ..settings import Role, Settings
from ..source import GameSettings, Source, SourceCollection, SourceMesh, SourceObject
from . import hints, roles
from .frames import Frame, split
from .templates import without_templates

RoleChoice = Role | Literal["none"] | None
_DEFAULTS = vars(GameSettings())


@dataclass(eq=False)
class Node:
    source: SourceObject
    frame: Frame
    hint: hints.Hint | None
    game: GameSettings  # its own, over those of its instancer
    collection_role: RoleChoice = None  # of the nearest collection that has one
    parent: Node | None = None
    template: Node | None = None  # the topmost one at or above it
    children: list[Node] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def role(self) -> Role | None:
        role = self.game.role or self.collection_role
        return None if role == "none" or self.source.soft else role

    @property
    def is_tide(self) -> bool:
        """Water follows its keyframes, and needs no rigid body for that."""
        source = self.source
        return self.role == "water" and source.animation is not None and source.rigid_body is None

    @property
    def opted_out(self) -> bool:
        return (self.game.role or self.collection_role) == "none" or self.source.soft is not None

    @property
    def original(self) -> str:
        return self.source.original or self.source.name

    @property
    def has_faces(self) -> bool:
        return self.source.mesh is not None and len(self.source.mesh.triangles) > 0

    @property
    def has_points(self) -> bool:
        return self.collision_mesh is not None and len(self.collision_mesh.positions) > 0

    @property
    def collides(self) -> bool:
        """False if all its faces, or their materials, say that they do not."""
        mesh, colliding = self.collision_mesh, [one.collides for one in self.source.surfaces]
        if mesh is None or not len(mesh.triangles) or (all(colliding) and mesh.passable is None):
            return True
        solid = np.take(colliding or [True], 0 if mesh.slots is None else mesh.slots, mode="clip")
        return bool((solid if mesh.passable is None else solid & ~mesh.passable).any())

    @property
    def hidden(self) -> bool:
        return not (self.source.visible or self.source.renderable)

    @property
    def is_drawn(self) -> bool:
        return self.has_faces and self.source.renderable and not self.is_helper

    @property
    def is_helper(self) -> bool:
        return self.is_edited or (self.hint is not None and self.hint.helper)

    @property
    def is_edited(self) -> bool:
        """Whether it is ticked as a collider of its parent."""
        return self.source.game.collider

    @property
    def wraps_spheres(self) -> bool:
        """An empty collider with the shape Convex Hull is the hull of the spheres under it."""
        return self.is_edited and self.source.mesh is None and self.game.shape == "hull"

    @property
    def is_wrapped(self) -> bool:
        is_sphere = self.is_edited and self.game.shape == "sphere"
        return is_sphere and self.parent is not None and self.parent.wraps_spheres

    @property
    def passes_settings_on(self) -> bool:
        """An instancer with no body of its own is the artist's only handle on its instances."""
        return bool(self.children) and self._is_bare_instancer

    @cached_property
    def _is_bare_instancer(self) -> bool:
        own_body = self.has_faces or self.source.rigid_body is not None or self.unites_instances
        return bool(self.instances) and not own_body

    @cached_property
    def unites_instances(self) -> bool:
        """A controller makes one body of an instanced collection that holds no body already."""
        is_controlled_empty = self.source.empty_display and self.source.game.control
        return bool(is_controlled_empty and self.instances) and not any(
            node.asks_to_be_a_body for node in descend(self.instances)
        )

    @property
    def asks_to_be_a_body(self) -> bool:
        """By its settings or by its name."""
        return self.states_physics or (self.hint is not None and not self.is_helper)

    @property
    def instances(self) -> list[Node]:
        """The topmost of the objects that it instances."""
        return [child for child in self.children if child.source.instancer == self.name]

    @property
    def states_physics(self) -> bool:
        """Whether the artist gave this very object any, in Blender's panel or in RigidKit's."""
        own = self.source.game
        return own.role not in (None, "none") or bool(
            self.source.rigid_body or own.body_type or own.ghost or own.control
        )

    @property
    def in_ragdoll(self) -> bool:
        """As its armature, its skin, or a thing on one of its bones that is no body by itself."""
        skin = self.source.skin
        if skin is None or self.source.soft is not None:
            return self.source.rig is not None
        return skin.joints is not None or not (self.asks_to_be_a_body or self.is_helper)

    @property
    def collision_mesh(self) -> SourceMesh | None:
        return self.source.collision_mesh or self.source.mesh

    @property
    def undecimated_mesh(self) -> SourceMesh | None:
        """What `collision_mesh` would be with no `physics` Decimate."""
        source = self.source
        return source.undecimated_mesh or source.mesh if source.decimated else self.collision_mesh


def grow(source: Source, settings: Settings, findings: list[Finding]) -> list[Node]:
    """A node for each object, in the Source's order."""
    nodes = [node_of(item, findings) for item in without_templates(source.objects, findings)]
    by_name = {node.name: node for node in nodes}
    for node in nodes:
        node.parent = by_name.get(node.source.parent or node.source.instancer or "")
        if node.parent is not None:
            node.parent.children.append(node)

    role_of = cache(partial(roles.collection_role, patterns=settings.roles))
    for node in top_down(nodes):
        # A template's instances stand in the level, unless their instancer is one too.
        is_ticked = node.source.game.template and node.source.instancer is None
        node.template = (node.parent and node.parent.template) or (node if is_ticked else None)
        _inherit(node, by_name.get(node.source.instancer or ""), role_of)
    return nodes


def top_down(nodes: list[Node]) -> Iterator[Node]:
    """Every node, after its parent. A chain may be deeper than Python's stack."""
    return descend([node for node in nodes if node.parent is None])


def descend(tops: list[Node]) -> Iterator[Node]:
    """`tops`, and all that is under them."""
    waiting = tops[::-1]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(reversed(node.children))


def node_of(item: SourceObject, findings: list[Finding]) -> Node:
    frame = split(_usable_matrix(item, findings))
    if frame.collapsed and item.mesh is not None:
        findings.append(
            Finding(
                "zero-scale",
                "warning",
                item.name,
                "Its scale is zero along an axis, so its mesh has no thickness there.",
                "Give it, and each of its parents, a scale that is not zero.",
            )
        )
    hint = None if item.game.collider else hints.parse(item.original or item.name)
    if hint is not None and item.mesh is None:
        # Of all these names, only Godot's helpers mean something on an empty.
        hint = hint if item.empty_display and hint.helper and not hint.unreal else None
    return Node(item, frame, hint, item.game)


def _usable_matrix(item: SourceObject, findings: list[Finding]) -> Array:
    if math.hypot(*item.matrix.ravel().tolist()) <= LARGEST:  # quicker to tell than the next
        return item.matrix
    sound = np.abs(item.matrix[:3]) <= LARGEST
    if sound.all():
        return item.matrix
    findings.append(
        Finding(
            "broken-transform",
            "warning",
            item.name,
            "Its transform holds a value that is infinite, huge or not a number. The part that "
            "holds it was reset.",
            "Type in its location, rotation and scale again, and check its parents and drivers.",
        )
    )
    matrix = np.eye(4)
    matrix[:3, 3] = np.where(sound[:, 3], item.matrix[:3, 3], 0)
    if sound[:, :3].all():
        matrix[:3, :3] = item.matrix[:3, :3]
    return matrix


def _inherit(
    node: Node, instancer: Node | None, role_of: Callable[[SourceCollection], RoleChoice]
) -> None:
    node.collection_role = next(filter(None, map(role_of, node.source.collections)), None)
    if instancer is None:
        return
    if instancer.unites_instances and node.collection_role != "none":
        node.collection_role = instancer.role  # another would make it a body of its own
        return
    node.collection_role = node.collection_role or instancer.collection_role
    if instancer.passes_settings_on and (passed := stated(instancer.game)):
        passed.pop("center_of_mass", None)  # which is in one mesh's coordinates
        passed.pop("collider", None)
        passed.pop("part", None)
        node.game = replace(node.game, **{**passed, **stated(node.game)})


def stated(game: GameSettings) -> dict[str, Any]:
    """The settings that the artist has changed. The radius counts only while bounds are off."""
    if vars(game) == _DEFAULTS:
        return {}
    changed = {name: value for name, value in vars(game).items() if value != _DEFAULTS[name]}
    changed.pop("radius", None)
    changed.pop("silenced", None)  # which any object may have, body or not
    changed.pop("template", None)
    return changed if game.bounds else {**changed, "radius": game.radius}
