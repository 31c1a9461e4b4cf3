"""A Scene's entries as glTF nodes. What moves or deforms within an entry gets a node under it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.assembly.frames import Frame
from ...exporter.assembly.pieces import Piece, Pieces
from ...exporter.assembly.tree import Node, node_of
from ...exporter.findings import Finding
from ...exporter.scene import Placement, SceneBody
from ...exporter.source import SourceObject
from ...exporter.targets import axes
from ...exporter.targets.glb import Glb, Json
from ...exporter.targets.names import unique_names
from ...exporter.tidying import tidy_columns
from ..read.text import name_of
from .clips import STILL, Channels, Mover
from .cloth import shown_cloth
from .deforming import Deformation
from .places import Places, Played
from .primitives import Meshes, Shown
from .recording import Recording, Take
from .skeletons import Skeleton, start_of
from .transforms import affine, decompose, inverse, shear, y_up

Motion = Callable[[Played], Array]  # (F, 4, 4), Z up
_VISIBLE_SHEAR = 0.02  # the cosine between two axes: about a degree off square


@dataclass(frozen=True, eq=False)
class Figure:
    """An entry, with the objects that it was made from."""

    entry: SceneBody | Placement

    @cached_property
    def members(self) -> list[Node]:
        return [node_of(item, []) for item in self.entry.sources]

    @property
    def root(self) -> Node:
        return self.members[0]

    @property
    def drawn(self) -> list[Node]:
        """Those whose own meshes it shows. A clip takes their place."""
        if self.entry.clip or not self.entry.visual:
            return []
        return [member for member in self.members if member.is_drawn]

    @property
    def is_body(self) -> bool:
        """Or moved like one: by the Scene, and not by Blender's animation."""
        entry = self.entry
        return isinstance(entry, SceneBody) or bool(entry.keyframes or entry.clip or entry.carrier)


@dataclass(frozen=True)
class Performance:
    """All that was read of Blender's animation."""

    places: Places
    moving: set[SourceObject]  # those that may
    deformations: Mapping[SourceObject, Deformation]
    timeline: Recording
    takes: list[Take]


class Nodes:
    def __init__(
        self, glb: Glb, meshes: Meshes, show: Performance, findings: list[Finding]
    ) -> None:
        self._glb, self._meshes, self._show, self._findings = glb, meshes, show, findings
        self._places, self._pieces = show.places, Pieces()
        self._in_store = {take.owner for take in show.takes}
        self._skeletons: dict[tuple[Any, ...], Skeleton] = {}
        self._bound: dict[tuple[Any, ...], Piece] = {}
        self._cloths: dict[tuple[Any, ...], Shown] = {}
        self._added: list[Json] = []
        self.movers: list[Mover] = []

    def add(self, figures: list[Figure]) -> None:
        for entry in (figure.entry for figure in figures):
            pose = axes.vector(entry.position), axes.rotation(entry.rotation)
            self._glb.add_node({"name": entry.name, "translation": pose[0], "rotation": pose[1]})
        for index, figure in enumerate(figures):
            self._fill(index, figure)
        for skeleton in self._skeletons.values():
            skeleton.bind()
        taken = (figure.entry.name for figure in figures)
        names = unique_names((node["name"] for node in self._added), str, taken)
        for node, name in zip(self._added, names, strict=True):
            node["name"] = name

    def _fill(self, index: int, figure: Figure) -> None:
        root, still = figure.root, []
        if clip := figure.entry.clip:
            key = clip, root.source.material_uids, root.source.mesh
            if key not in self._cloths:
                self._cloths[key] = shown_cloth(clip, root.name)
            still.append(self._cloths[key])
        travels = not figure.is_body and root.source in self._show.moving
        if travels and not root.frame.collapsed:
            self._move(index, root, lambda played: self._frame(root, played))
        for member in figure.drawn:
            deformation = self._show.deformations.get(member.source)
            if deformation and deformation.skin:
                self._add_skinned(index, figure, member, deformation)
            elif deformation or self._moves_within(figure, member):
                self._add_part(index, figure, member, deformation)
            else:
                assert member.source.mesh is not None
                piece = self._pieces.get(member.source.mesh, member.frame, root.frame)
                still.append(_shown(member, piece))
        if still:
            self._draw(index, root, tuple(still))

    def _moves_within(self, figure: Figure, member: Node) -> bool:
        if member.source not in self._show.moving:
            return False
        if member is figure.root:  # one that grows from nothing has no shape to start with
            return member.frame.collapsed and not figure.is_body
        above = set(self._places.leaders(figure.root.source))
        if self._in_store.intersection(self._places.leaders(member.source)) - above:
            return True
        world = self._places.world(member.source, self._show.timeline)
        within = inverse(self._frame(figure.root, self._show.timeline)) @ world
        return bool(np.ptp(within, axis=0).max() > STILL * max(1, np.abs(world).max()))

    def _add_part(
        self, parent: int, figure: Figure, member: Node, deformation: Deformation | None
    ) -> None:
        mesh = deformation.mesh if deformation else member.source.mesh
        assert mesh is not None
        frame = replace(member.frame, residue=np.eye(3)) if member.frame.collapsed else member.frame
        if member is figure.root and not (figure.is_body or member.frame.collapsed):
            node = parent
        else:
            unscale = inverse(affine(frame.residue))

            def motion(played: Played) -> Array:
                world = self._places.world(member.source, played)
                return self._within(figure, world @ unscale, played)

            node = self._add_moving(member.name, parent, member, motion)
        self._draw(
            node, member, (_shown(member, self._pieces.get(mesh, frame, frame), deformation),)
        )

    def _add_skinned(self, parent: int, figure: Figure, member: Node, bent: Deformation) -> None:
        """Its vertices are in the armature's frame, and its node stands there."""
        assert bent.skin is not None
        armature, timeline = bent.skin.armature, self._show.timeline
        skeleton = self._skeleton(parent, figure, member, armature)
        if (bent.skin.joints == len(armature.data.bones)).any():
            skeleton.hold_still()
        node = {"name": _under(figure, member), "skin": skeleton.skin}
        if figure.is_body:
            index = self._add(node, skeleton.root)
        else:
            place = inverse(_pose(member.frame)) @ self._places.beside(
                member.source, armature, timeline
            )
            index = self._add(node | start_of(_channels(place[:1])), parent)
        obj = self._places.object_of(member.source)
        if (obj, bent) not in self._bound:
            binding = inverse(timeline.matrix(armature)[0]) @ timeline.matrix(obj)[0]
            self._bound[obj, bent] = Piece(bent.mesh, tidy_columns(binding[:3, :3]), binding[:3, 3])
        self._draw(index, member, (_shown(member, self._bound[obj, bent], bent),))

    def _skeleton(self, parent: int, figure: Figure, member: Node, armature: Any) -> Skeleton:
        """A body carries its own. Scenery shares one, which stands in the world."""
        key = (figure if figure.is_body else member.source.instancer), armature
        if key not in self._skeletons:

            def motion(played: Played) -> Array:
                world = self._places.beside(member.source, armature, played)
                return self._within(figure, world, played) if figure.is_body else world

            above = parent if figure.is_body else None
            root = self._add_moving(name_of(armature), above, member, motion, armature)
            loop = self.movers[-1].loop
            self._skeletons[key] = Skeleton(self._glb, armature, root, self._show.timeline, loop)
            self.movers.append(self._skeletons[key].mover)
        return self._skeletons[key]

    def _frame(self, root: Node, played: Played) -> Array:
        """What the node of an entry does in the world, for its mesh to move as `root` does."""
        if root.frame.collapsed:
            return _pose(root.frame)[None]
        unscale = inverse(affine(root.frame.residue))
        result: Array = self._places.world(root.source, played) @ unscale
        return result

    def _within(self, figure: Figure, world: Array, played: Played) -> Array:
        result: Array = inverse(self._frame(figure.root, played)) @ world
        return result

    def _add(self, node: Json, parent: int | None) -> int:
        self._added.append(node)
        return self._glb.add_node(node, parent)

    def _add_moving(
        self, name: str, parent: int | None, member: Node, motion: Motion, armature: Any = None
    ) -> int:
        if parent is not None and name == self._glb.nodes[parent]["name"]:
            name += "_skeleton" if armature else "_mesh"
        start = start_of(_channels(motion(self._show.timeline)[:1]))
        index = self._add({"name": name, **start}, parent)
        self._move(index, member, motion, armature)
        return index

    def _move(self, index: int, member: Node, motion: Motion, armature: Any = None) -> None:
        if shear(motion(self._show.timeline)) > _VISIBLE_SHEAR:
            message = "It turns under a parent with an uneven scale. Its clip cannot shear it so."
            remedy = "Apply the scale of its parents."
            self._findings.append(
                Finding("animation-sheared", "note", member.name, message, remedy)
            )
        leaders = list(dict.fromkeys(self._places.leaders(member.source, armature)))
        loop = member.game.loop or any(map(self._places.loops, leaders))
        self.movers.append(
            Mover(member.name, [index], leaders, lambda played: _channels(motion(played)), loop)
        )

    def _draw(self, index: int, member: Node, look: tuple[Shown, ...]) -> None:
        obj, node = self._places.object_of(member.source), self._glb.nodes[index]
        name = name_of(obj.data) if obj and obj.data and len(look) == 1 else member.name
        if (mesh := self._meshes.add(name, look)) is None:
            node.pop("skin", None)
            return
        node["mesh"] = mesh
        if (deformation := look[0].deformation) and deformation.morphs:
            keys, columns = obj.data.shape_keys, [morph.index for morph in deformation.morphs]

            def sample(played: Played) -> Channels:
                return {"weights": played.weights(keys)[:, None, columns]}

            self._glb.document["meshes"][mesh] |= start_of(sample(self._show.timeline))
            self.movers.append(Mover(member.name, [index], [keys], sample, member.game.loop))


def _shown(member: Node, piece: Piece, deformation: Deformation | None = None) -> Shown:
    item = member.source
    return Shown(piece, item.materials, item.material_uids, deformation, item.name)


def _under(figure: Figure, member: Node) -> str:
    return f"{member.name}_mesh" if member is figure.root else member.name


def _pose(frame: Frame) -> Array:
    return affine(frame.axes, frame.position)


def _channels(matrices: Array) -> Channels:
    return decompose(y_up(matrices)[:, None])
