"""The passes over the stage: for the objects, for those that are Animated, and for stand-ins."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import bpy

from ...exporter.findings import Finding
from ...exporter.source import SourceObject
from ..settings.water import is_tide
from . import modifiers
from .bare import bare_among
from .cloth.setup import add_setups
from .constraints import path_of, read_track
from .layout import Layout
from .libraries import check_libraries
from .objects import ObjectReader
from .omissions import object_findings
from .playback import Scatter, is_animated, record
from .ragdolls import read_skin
from .scatter import read_scattered
from .soft import add_webs
from .stage import staged, stay_hidden
from .stand_ins import StandIns


@dataclass(frozen=True)
class Evaluation:
    objects: dict[Any, SourceObject]  # by Blender object, in Blender's units
    scattered: Scatter


def evaluate(layout: Layout, names: Mapping[Any, str], findings: list[Finding]) -> Evaluation:
    reader, scene = ObjectReader(layout, names, findings), layout.scene
    # Evaluating a simulation would use its cache, so such an object is only posed.
    simulated = {obj for obj in bpy.data.objects if modifiers.is_simulated(obj)}
    objects: dict[Any, SourceObject] = {}
    visuals, colliders, wholes = {}, {}, {}  # stand-ins, by object
    animated = []
    own = layout.objects()
    bare = bare_among(own)
    rest = [obj for obj in own if obj not in bare]
    with StandIns() as stand_ins:
        collections, loose = ([], rest) if bare else layout.roots()
        unseen, enclosed = stay_hidden(rest)
        posed = (obj for obj in rest if obj in simulated or obj in unseen)
        loose = [*dict.fromkeys([*loose, *enclosed]), *map(stand_ins.follower_of, posed)]
        with staged(scene, collections, loose, hidden=simulated) as depsgraph:
            findings.extend(check_libraries(layout, depsgraph))
            scattered: Scatter = read_scattered(depsgraph, reader, simulated)
            sources = [item.source for items in scattered.values() for item in items if item.source]
            for obj in dict.fromkeys([*own, *sources]):
                evaluated = obj if obj in bare else obj.evaluated_get(depsgraph)
                visual, collider = modifiers.variants(evaluated)
                if visual is None and obj in unseen and obj.data:
                    visual = [modifier.show_viewport for modifier in evaluated.modifiers]
                objects[obj] = reader.read(evaluated, with_mesh=visual is None)
                findings.extend(object_findings(obj, names[obj], depsgraph))
                if is_animated(evaluated) or is_tide(objects[obj], obj, layout):
                    animated.append(obj)
                if visual is not None:
                    visuals[obj] = stand_ins.like(evaluated, visual)
                if collider is not None:
                    colliders[obj] = stand_ins.like(evaluated, collider)
                    if (whole := modifiers.undecimated(evaluated)) is not None:
                        wholes[obj] = stand_ins.like(evaluated, whole)
        for curve in {path_of(obj) for obj in objects} & objects.keys():
            objects[curve] = replace(objects[curve], track=read_track(curve, stand_ins))
        if animated:
            recorded, scattered = record(layout, animated, scattered, stand_ins, simulated)
            for obj, animation in recorded.items():
                objects[obj] = replace(objects[obj], animation=animation)
        add_setups(scene, objects, names, hidden=simulated)
        if not visuals and not colliders:
            add_webs(scene, objects, simulated, findings)
            return Evaluation(objects, scattered)

        reader.meshes.forget_addresses()
        cast = [*visuals.values(), *colliders.values(), *wholes.values()]
        with staged(scene, [], cast, hidden=simulated) as depsgraph:
            for obj, stand_in in visuals.items():
                shaped = stand_in.evaluated_get(depsgraph)
                mesh, skin = reader.meshes.of_object(shaped), read_skin(obj, shaped, names)
                objects[obj] = replace(objects[obj], mesh=mesh, skin=skin)
            for obj, stand_in in colliders.items():
                mesh = reader.meshes.of_object(stand_in.evaluated_get(depsgraph))
                decimated = any(map(modifiers.is_physics_decimate, obj.modifiers))
                objects[obj] = replace(objects[obj], collision_mesh=mesh, decimated=decimated)
            for obj, stand_in in wholes.items():
                mesh = reader.meshes.of_object(stand_in.evaluated_get(depsgraph))
                objects[obj] = replace(objects[obj], undecimated_mesh=mesh)
        add_webs(scene, objects, simulated, findings)
    return Evaluation(objects, scattered)
