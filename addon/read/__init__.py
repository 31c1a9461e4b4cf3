"""Reading the open file into a Source, without changing it.

layout                 which objects there are, and in which collections
bare                   those that are read straight from the file
stage, stand_ins       where the others are evaluated, and their twins with other modifiers
evaluate, objects      each object once, and `instances` each place where it stands
baked, baked_bones     seeing through a bake
omissions, borrowing   findings for what an export does not carry
cloth                  Blender's cloth and soft bodies
the rest               one part of an object or a scene each
"""

from __future__ import annotations

from dataclasses import replace

import bpy

from ...exporter.garbage import rare_collections
from ...exporter.source import Source
from .. import origin
from ..legacy import joining
from ..legacy.games import Games
from ..settings.air import read_air
from ..settings.playtests import read_playtests
from ..units import frame_rate, metres_per_unit
from .evaluate import evaluate
from .fields import read_effectors
from .instances import place
from .layout import Layout, object_names
from .omissions import scene_findings
from .physics import force_unit, read_gravity, read_layer
from .text import name_of

__all__ = ["read", "read_setting"]


@rare_collections()
def read(
    scene: bpy.types.Scene,
    collection: bpy.types.Collection | None = None,
    legacy: bool | None = None,
) -> Source:
    """What the artist authored in `scene`, or only in its `collection`, at the start frame.

    `legacy` says whether to read the game engine's settings; None does where there is a game.
    Raises RigidKitError where a missing library would cost objects.
    """
    games = Games(legacy)
    findings = games.findings
    layout, names = Layout(scene, collection), object_names()
    if games.played:
        objects = joining.joined_objects(layout, names, games, findings)
    else:
        objects = place(layout, evaluate(layout, names, findings), names, findings)
    findings.extend(scene_findings(layout, objects))
    findings = list(dict.fromkeys(findings))
    is_whole = collection in (None, scene.collection)
    return replace(
        joining.with_world(read_setting(scene), scene, games),
        objects=tuple(objects),
        playtests=read_playtests(scene, metres_per_unit(scene), names) if is_whole else (),
        findings=tuple(findings),
    )


def read_setting(scene: bpy.types.Scene) -> Source:
    """All of the Source but its objects, playtests and findings."""
    return Source(
        gravity=read_gravity(scene),
        frame_rate=frame_rate(scene),
        frames=scene.frame_end - scene.frame_start + 1,
        force_unit=force_unit(scene),
        air=read_air(scene),
        effectors=read_effectors(scene),
        settings=read_layer(scene),
        path=origin.path(),
        scene=name_of(scene),
        scene_uid=scene.session_uid,
    )
