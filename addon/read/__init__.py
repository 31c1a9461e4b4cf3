"""Reading the open file into a Source, without changing it."""

from __future__ import annotations

import bpy

from ...exporter.findings import Finding
from ...exporter.source import Source
from ..units import frame_rate
from .evaluate import evaluate
from .instances import place
from .layout import Layout, object_names
from .omissions import scene_findings
from .physics import force_unit, read_gravity, read_layer
from .text import name_of

__all__ = ["read"]


def read(scene: bpy.types.Scene) -> Source:
    """What the artist authored in `scene`, at its start frame.

    Raises RigidKitError where a missing library would cost objects.
    """
    findings: list[Finding] = []
    layout = Layout(scene)
    objects = place(layout, evaluate(layout, object_names(), findings), findings)
    findings.extend(scene_findings(layout, objects))
    return Source(
        objects=tuple(objects),
        gravity=read_gravity(scene),
        frame_rate=frame_rate(scene),
        force_unit=force_unit(scene),
        settings=read_layer(scene),
        findings=tuple(dict.fromkeys(findings)),
        path=bpy.data.filepath,
        scene=name_of(scene),
    )
