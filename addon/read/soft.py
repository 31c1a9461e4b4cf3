"""Ropes, cloth and particles: their settings, and the vertices and edges that they are made of."""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...exporter.findings import Finding
from ...exporter.soft.settings import Hold, SoftSettings, Web
from ...exporter.source import SourceObject
from ..settings.soft import group_of, has_round_bevel
from ..units import decimal, scaled
from .cloth.settings import clip_settings, simulation_of
from .meshes import bulk, group_weights
from .modifiers import is_simulation
from .physics import choice
from .smoothing import read_with_smoothing
from .stage import staged
from .stand_ins import StandIns
from .text import listed, name_of

# These give a line or a sheet a body, where the simulation needs it bare.
_THICKENING = frozenset({"SOLIDIFY", "SKIN", "WIREFRAME"})
_CLADDING = frozenset({"SCREW", "NODES"})  # the same, but only for a line


def read_soft(
    obj: Any, unit: float, first_frame: int, name: Callable[[Any], str] = name_of
) -> SoftSettings | None:
    """`name` says what the Source calls an object that a setting points at."""
    if (given := group_of(obj)) is None:
        return None

    def used(field: str) -> float | None:
        return decimal(getattr(given, field)) if getattr(given, f"use_{field}") else None

    def metres(field: str) -> float:  # left alone, it is in metres whatever the unit scale
        return scaled(getattr(given, field), unit if given.is_property_set(field) else 1.0)

    def hold(part: str) -> Hold:
        to: Any = choice(getattr(given, f"{part}_to")) or "auto"
        body = getattr(given, f"{part}_body")
        return Hold(to, name(body) if to == "body" and body else None)

    kind, bend = choice(given.type), used("max_bend")
    return SoftSettings(
        kind,
        mass=used("mass"),
        radius=metres("thickness") / 2 if kind == "cloth" else metres("radius"),
        segments=given.segments if given.use_segments else None,
        slack=decimal(given.slack),
        stiffness=decimal(given.spring) if kind == "particles" else used("stiffness"),
        max_stretch=used("max_stretch"),
        strength=used("strength"),
        bend_stiffness=decimal(given.bend_stiffness),
        max_bend=bend and min(bend, math.pi),
        damping=decimal(given.damping),
        drag=decimal(given.drag),
        friction=decimal(given.friction),
        gravity_scale=decimal(given.gravity_scale),
        pins=hold("pin"),
        pin_group=pin_group_of(obj),
        ends=(hold("start"), hold("end")) if kind == "rope" else (Hold(), Hold()),
        clip=clip_settings(obj, unit),
        timeline_start=first_frame,
    )


def pin_group_of(obj: Any) -> str:
    """Its own, or else that of its Cloth modifier."""
    if obj.type != "MESH":
        return ""
    own, modifier = name_of(obj.rigidkit.soft, "pin_group"), simulation_of(obj)
    if own or modifier is None or modifier.type != "CLOTH":
        return own
    return name_of(modifier.settings, "vertex_group_mass")


def add_webs(
    scene: Any, objects: dict[Any, SourceObject], hidden: Container[Any], findings: list[Finding]
) -> None:
    """Give each soft body in `objects` its `web`, and the `mesh` of that."""
    wanted = {obj: item.soft for obj, item in objects.items() if item.soft}
    if not wanted:
        return
    with StandIns() as stand_ins:
        bare = {obj: _bare(obj, soft, stand_ins) for obj, soft in wanted.items()}
        with staged(scene, [], bare.values(), hidden) as depsgraph:
            for obj, soft in wanted.items():
                evaluated = bare[obj].evaluated_get(depsgraph)
                objects[obj] = _with_web(objects[obj], obj, evaluated, soft)
                findings += _findings(obj, objects[obj].name, soft)


def _bare(obj: Any, soft: SoftSettings, stand_ins: StandIns) -> Any:
    stand_in = stand_ins.like(obj, _switches(obj, soft))
    if obj.type == "CURVE" and soft.kind != "cloth":
        stand_in.data = stand_ins.bare_lines(obj.data)
    return stand_in


def _switches(obj: Any, soft: SoftSettings) -> list[bool]:
    """Which modifiers shape what is simulated: as for Blender's cloth, those before its own."""
    stack, own = list(obj.modifiers), simulation_of(obj)
    barred = _THICKENING | _CLADDING if soft.kind == "rope" else _THICKENING
    count = len(stack) if own is None else stack.index(own)
    return [
        place < count and one.show_viewport and not (one.type in barred or is_simulation(one))
        for place, one in enumerate(stack)
    ]


def _with_web(item: SourceObject, obj: Any, evaluated: Any, soft: SoftSettings) -> SourceObject:
    try:
        if (mesh := evaluated.to_mesh()) is None:  # a curve with no spline
            return item
        faces = read_with_smoothing(mesh)
        weights = group_weights(evaluated, mesh, soft.pin_group)
        edges = bulk(mesh.edges, "vertices", np.int32, 2)
    finally:
        evaluated.to_mesh_clear()
    radius = decimal(obj.data.bevel_depth) if soft.kind == "rope" and has_round_bevel(obj) else None
    web = Web(faces.positions, edges, weights, radius)
    # A rope's faces ride on nothing, and only show it if it cannot be simulated.
    return replace(item, web=web, mesh=item.mesh if soft.kind == "rope" else faces)


def _findings(obj: Any, name: str, soft: SoftSettings) -> Iterator[Finding]:
    left_out = [
        name_of(one)
        for one, on in zip(obj.modifiers, _switches(obj, soft), strict=True)
        if one.show_viewport and not (on or is_simulation(one) or one.type == "COLLISION")
    ]
    if left_out:
        message = f"It is simulated and drawn without {listed(left_out)} among its modifiers."
        remedy = "Move them before its Cloth modifier. For thickness, use a two-sided material."
        yield Finding("soft-modifier-left-out", "note", name, message, remedy)
    if soft.pin_group and soft.pin_group not in map(name_of, obj.vertex_groups):
        message = f"Its pin group '{soft.pin_group}' is not among its vertex groups."
        remedy = "Choose another under Soft Body, or clear that field."
        yield Finding("soft-group-missing", "warning", name, message, remedy)
