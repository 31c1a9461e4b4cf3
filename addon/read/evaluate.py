"""The passes over the stage that give each object its pose, its visual and its collision mesh."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import bpy

from ...exporter.findings import Finding
from ...exporter.source import SourceMesh, SourceObject
from . import modifiers
from .editing import is_being_edited, stand_in, stand_ins
from .layout import Layout
from .libraries import check_libraries
from .meshes import MeshReader
from .objects import ObjectReader
from .omissions import object_findings
from .scatter import Scattered, read_scattered
from .stage import Switches, staged


@dataclass(frozen=True)
class Evaluation:
    objects: dict[Any, SourceObject]  # by Blender object, in Blender's units
    scattered: dict[Any, list[Scattered]]  # by instancer


def evaluate(layout: Layout, names: Mapping[Any, str], findings: list[Finding]) -> Evaluation:
    reader = ObjectReader(layout, names, findings)
    shown = {obj: modifiers.for_visual(obj) for obj in bpy.data.objects if len(obj.modifiers)}
    objects: dict[Any, SourceObject] = {}
    with stand_ins() as copies:
        with staged(layout.scene, *layout.roots(), shown) as depsgraph:
            findings.extend(check_libraries(layout, depsgraph))
            scattered = read_scattered(depsgraph, reader)
            sources = [item.source for items in scattered.values() for item in items if item.source]
            for obj in dict.fromkeys([*layout.objects(), *sources]):
                evaluated = obj.evaluated_get(depsgraph)
                objects[obj] = reader.read(evaluated)
                findings.extend(object_findings(evaluated, names[obj]))

        for obj in filter(is_being_edited, objects):
            copies[obj] = stand_in(obj, objects[obj].matrix)
        passes = _Passes(layout, reader.meshes, shown, copies)
        for obj, mesh in passes.meshes({obj: shown.get(obj, []) for obj in copies}).items():
            objects[obj] = replace(objects[obj], mesh=mesh)
        # Base meshes get a pass of their own: another object's modifier may need their final ones.
        for base in (False, True):
            for obj, mesh in passes.meshes(_collider_switches(objects, shown, base)).items():
                decimated = any(map(modifiers.is_physics_decimate, obj.modifiers))
                objects[obj] = replace(objects[obj], collision_mesh=mesh, decimated=decimated)
    return Evaluation(objects, scattered)


def _collider_switches(
    objects: Mapping[Any, SourceObject], shown: Switches, base: bool
) -> Switches:
    """For the objects whose collider comes from other modifiers than their visual."""
    wanted = {
        obj: modifiers.for_collider(obj)
        for obj in shown
        if obj in objects and objects[obj].mesh and modifiers.uses_base_mesh(obj) == base
    }
    return {obj: flags for obj, flags in wanted.items() if flags != shown[obj]}


@dataclass(frozen=True)
class _Passes:
    layout: Layout
    reader: MeshReader
    shown: Switches
    copies: Mapping[Any, Any]

    def meshes(self, wanted: Switches) -> dict[Any, SourceMesh | None]:
        """The meshes that objects have with the `wanted` modifiers on."""
        if not wanted:
            return {}
        actors = {obj: self.copies.get(obj, obj) for obj in wanted}
        switches = {**self.shown, **{actors[obj]: flags for obj, flags in wanted.items()}}
        # Linking an object that comes only through a library's collection would make it a direct
        # link for good, so such objects come on stage as they did the first time.
        direct = [actor for actor in actors.values() if not actor.is_library_indirect]
        collections, loose = self.layout.roots() if len(direct) < len(actors) else ([], [])
        self.reader.forget_addresses()
        objects = dict.fromkeys([*direct, *loose])
        with staged(self.layout.scene, collections, objects, switches) as depsgraph:
            return {
                obj: self.reader.of_object(actor.evaluated_get(depsgraph))
                for obj, actor in actors.items()
            }
