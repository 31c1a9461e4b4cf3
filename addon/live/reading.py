"""Reading a few of a scene's objects into the ledger, as `read` would read them among the rest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from ...exporter.findings import Finding
from ..read.animation import lineage
from ..read.constraints import path_of
from ..read.evaluate import Evaluation, evaluate
from ..read.instances import place
from ..read.layout import Layout, view_layer_of
from ..read.modifiers import variants
from ..read.objects import ObjectReader
from ..read.omissions import object_findings
from ..read.playback import is_animated
from ..read.stubs import constraints_of
from ..settings.soft import group_of
from .ledger import Ledger


class Reader:
    """Holds Blender's objects, so it must not outlast an edit."""

    def __init__(self, layout: Layout, names: Mapping[Any, str], ledger: Ledger) -> None:
        self._layout, self._names, self._ledger = layout, names, ledger
        # Those that only the rigid body world holds.
        self.strays = layout.held.difference(layout.members, *layout.instanced.values())
        self._findings: list[Finding] = []
        self._plain = ObjectReader(layout, names, self._findings)

    def is_plain(self, obj: Any) -> bool:
        """Whether the viewport's own copy of the object is what a stage would give.

        Most are, and that is worth knowing: a stage makes Blender rebuild the viewport's graph.
        """
        if obj.type not in ("MESH", "EMPTY", "LIGHT", "CAMERA") or obj.instance_type != "NONE":
            return False
        if len(obj.modifiers) or getattr(obj.data, "shape_keys", None) or "/" in self._names[obj]:
            return False
        return (
            obj in self._layout.members
            and group_of(obj) is None
            and obj.mode == "OBJECT"
            and is_still(obj, self._layout.scene)
            and is_shown(obj, self._layout.scene)
            and variants(obj) == (None, None)
            and not (is_animated(obj) or path_of(obj))
        )

    def read_plain(self, objects: list[Any]) -> None:
        depsgraph, found = view_layer_of(self._layout.scene).depsgraph, {}
        self._findings.clear()
        for obj in objects:
            evaluated = obj.evaluated_get(depsgraph)
            found[obj] = self._plain.read(evaluated, with_mesh=True)
            self._findings.extend(object_findings(obj, self._names[obj], depsgraph))
        self._record(objects, self._layout.part(objects), Evaluation(found, {}), self._findings)

    def read_staged(self, objects: list[Any]) -> list[Any]:
        """Returns them, and those that had to be read with them. Raises RigidKitError."""
        objects = list(dict.fromkeys([*objects, *self._companions(objects)]))
        part = self._layout.part(objects)
        findings: list[Finding] = []
        self._record(objects, part, evaluate(part, self._names, findings), findings)
        return objects

    def _record(
        self, objects: list[Any], part: Layout, evaluation: Evaluation, findings: list[Finding]
    ) -> None:
        placed = place(part, evaluation, self._names, findings)
        names = {obj.session_uid: self._names[obj] for obj in objects}
        self._ledger.record(names, placed, findings)

    def _companions(self, objects: list[Any]) -> Iterator[Any]:
        """The objects that those cannot be read without."""
        for group in self._groups:
            if not group.isdisjoint(objects):
                yield from group

    @cached_property
    def _groups(self) -> list[set[Any]]:
        """Sets of objects that are read together or not at all."""
        layout = self._layout
        everyone = {*layout.members, *layout.held}
        groups = [{obj for obj in everyone if obj.type == "META"}]  # one surface for a family
        for obj in everyone:
            if curve := path_of(obj):  # whose track is read only for what follows it
                groups.append({obj, curve} & everyone)
            if obj.parent in everyone and obj.parent.instance_type in ("VERTS", "FACES"):
                groups.append({obj, obj.parent})
        # A stray is a body unless something scatters it.
        if self.strays:
            groups.append(self.strays | {obj for obj in everyone if _may_scatter(obj)})
        # An instance is named after its instancer, and must not take an object's name.
        if slashed := {obj for obj in everyone if "/" in self._names[obj]}:
            groups.append(slashed | {obj for obj in everyone if _may_instance(obj)})
        return _merged(groups)


def is_shown(obj: Any, scene: Any) -> bool:
    """If not, Blender may neither keep the object up to date nor tell of its edits."""
    return bool(obj.visible_get(view_layer=view_layer_of(scene)))


def is_still(obj: Any, scene: Any) -> bool:
    """Whether the object is now where it is at the start frame, whatever the frame."""
    world = scene.rigidbody_world
    simulating = world and world.enabled and scene.frame_current > world.point_cache.frame_start
    return not any(drives_itself(one) or (simulating and one.rigid_body) for one in lineage(obj))


def is_driven(obj: Any) -> bool:
    """Whether keys, drivers or constraints may place it or a parent."""
    return any(map(drives_itself, lineage(obj)))


def drives_itself(obj: Any) -> bool:
    data = obj.animation_data
    keyed = data and (data.action or len(data.drivers) or len(data.nla_tracks))
    carried = obj.parent and (obj.parent_type != "OBJECT" or obj.parent.type == "CURVE")
    return bool(keyed or carried or constraints_of(obj))


def _may_scatter(obj: Any) -> bool:
    return any(modifier.type in ("NODES", "PARTICLE_SYSTEM") for modifier in obj.modifiers)


def _may_instance(obj: Any) -> bool:
    return obj.instance_type != "NONE" or _may_scatter(obj)


def _merged(groups: list[set[Any]]) -> list[set[Any]]:
    """The unions of the groups that overlap."""
    union_of: dict[Any, set[Any]] = {}
    for group in groups:
        known = {id(union_of[obj]): union_of[obj] for obj in group if obj in union_of}
        *lesser, union = sorted([*known.values(), group], key=len)
        fresh = set().union(group, *lesser)
        union |= fresh
        union_of.update(dict.fromkeys(fresh, union))
    return list({id(union): union for union in union_of.values()}.values())
