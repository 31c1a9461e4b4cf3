"""A Scene's visuals as a .glb.

nodes, skeletons            the entries, and what moves within them
primitives, deforming       meshes, with their skins and morph targets
swatches, stock, shaders    materials and textures, by Blender's exporter
recording, actions, places  Blender's animation, frame by frame
clips, transforms           that as glTF's
cloth                       the meshes that clips deform
rubble                      simulated pieces as one skinned mesh
omissions                   what is left out
"""

from __future__ import annotations

from typing import Any

import bpy

from ...exporter.findings import Finding
from ...exporter.playback.pieces import apart_from_skin
from ...exporter.scene import Scene
from ...exporter.source import Source, SourceObject
from ...exporter.targets.glb import Glb
from ..blocks import scene_of
from ..read.animation import lineage
from ..read.modifiers import is_simulated
from .clips import add_clips
from .cloth import cues
from .deforming import Deformation, deforms, read_deformations
from .nodes import Figure, Nodes, Performance
from .omissions import omissions
from .places import Places
from .primitives import Meshes
from .recording import record
from .rubble import add_rubble
from .swatches import Palette


def paint_glb(source: Source, scene: Scene, findings: list[Finding]) -> bytes:
    """As `Painter.glb` states it."""
    scene, pieces = apart_from_skin(scene)
    stage = scene_of(source)
    places = Places(source, stage)
    figures = [Figure(entry) for entry in scene.entries]
    drawn = [member.source for figure in figures for member in figure.drawn]
    rubble = [member.source for piece in pieces for member in Figure(piece).drawn]
    findings += omissions(source, drawn + rubble, places)
    show = _performance(stage, figures, drawn, places, findings)

    glb = Glb()
    glb.scene["name"] = source.scene
    meshes = Meshes(glb, Palette(glb, stage.frame_start, findings))
    nodes = Nodes(glb, meshes, show, findings)
    nodes.add(figures)
    add_rubble(glb, meshes, places, pieces, findings)
    meshes.write()
    worn = cues(scene.entries, places, stage.frame_start, findings)
    add_clips(glb, stage, nodes.movers, (show.timeline, show.takes), worn, findings)
    return glb.encode()


def _performance(
    scene: Any,
    figures: list[Figure],
    drawn: list[SourceObject],
    places: Places,
    findings: list[Finding],
) -> Performance:
    """A scene in which nothing can move or deform is never evaluated."""
    hidden = set(filter(is_simulated, bpy.data.objects))
    deformations = _deformations(scene, drawn, places, hidden, findings)
    moving = set()
    objects: list[Any] = []
    for figure in figures:
        parts = [member.source for member in figure.drawn if member is not figure.root]
        own = parts if figure.is_body else [figure.root.source]
        moving.update(movers := list(filter(places.may_move, own)))
        bending = [member.source for member in figure.drawn if member.source in deformations]
        if movers or bending:
            for item in (figure.root.source, *movers, *bending):
                objects += places.leaders(item)
    skins = (deformation.skin for deformation in deformations.values())
    objects += [obj for skin in skins if skin for obj in lineage(skin.armature)]
    morphing = [places.object_of(item) for item, each in deformations.items() if each.morphs]
    return Performance(places, moving, deformations, *record(scene, objects, morphing, hidden))


def _deformations(
    scene: Any, drawn: list[SourceObject], places: Places, hidden: set[Any], findings: list[Finding]
) -> dict[SourceObject, Deformation]:
    """Objects that differ in nothing that deforms them are read once, and so share their mesh."""
    examples: dict[tuple[Any, ...], SourceObject] = {}
    example_of = {}
    for item in drawn:
        if (obj := places.object_of(item)) is not None and deforms(obj):
            key = (
                (obj,) if obj.modifiers or obj.parent_type == "ARMATURE" else (obj.data, item.mesh)
            )
            example_of[item] = places.object_of(examples.setdefault(key, item))
    if not examples:
        return {}
    names = {places.object_of(item): item.name for item in examples.values()}
    found = read_deformations(scene, names, hidden, findings)
    return {item: found[obj] for item, obj in example_of.items() if obj in found}
