"""`rigidkit inspect`."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..engine import Box, Capsule, Collider, Hull, Shape, Sphere, TriangleMesh
from ..exporter.formats.kinds import Writer
from ..exporter.formats.records import SHAPE
from ..exporter.scene import Scene, SceneBody
from .opening import open_scene
from .reports import file_entry, finding_lines, name_list
from .terminal import Terminal, counted, table

_PLURALS = {"box": "boxes", "mesh": "meshes"}


def run(options: Namespace, terminal: Terminal) -> bool:
    scene, findings = open_scene(options, terminal)
    if options.json:
        terminal.result_json(file_entry(options.file, findings, **_details(scene)))
        return True
    terminal.result(f"{options.file}: {_totals(scene)}")
    if scene.bodies:
        header = ("Body", "Motion", "Mass", "Shape", "Why")
        terminal.result("", *table([header, *map(_row, scene.bodies)], right=[2]))
    others = {"Scenery, with no collider": scene.scenery, "Markers": scene.markers}
    for title, placements in others.items():
        if placements:
            names = [placement.name for placement in placements]
            terminal.result("", f"{title}: {name_list(names, options.verbose)}")
    if findings:
        terminal.result("", *finding_lines(findings, options.verbose))
    return True


def _totals(scene: Scene) -> str:
    motions = Counter(entry.body.motion for entry in scene.bodies)
    kinds = ", ".join(f"{count:,} {motion}" for motion, count in sorted(motions.items()))
    return counted(len(scene.bodies), "body", "bodies") + (f" ({kinds})" if kinds else "")


def _row(entry: SceneBody) -> tuple[str, ...]:
    body = entry.body
    traits = {body.motion: True, "trigger": body.trigger, "continuous": body.continuous}
    return (
        body.name,
        ", ".join(trait for trait, present in traits.items() if present),
        f"{_rounded(body.mass)} kg" if body.motion == "dynamic" else "-",
        _shapes_in_words(body.colliders),
        entry.reason,
    )


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _shapes_in_words(colliders: Sequence[Collider]) -> str:
    if len(colliders) == 1:
        return _shape_in_words(colliders[0].shape)
    kinds = Counter(SHAPE.tag(collider.shape) for collider in colliders)
    parts = (counted(count, kind, _PLURALS.get(kind, "")) for kind, count in kinds.items())
    return " + ".join(parts) or "none"


def _shape_in_words(shape: Shape) -> str:
    kind = SHAPE.tag(shape)
    if isinstance(shape, Hull):
        return f"hull, {counted(len(shape.points), 'vertex', 'vertices')}"
    if isinstance(shape, TriangleMesh):
        return f"mesh, {counted(len(shape.triangles), 'triangle')}"
    if isinstance(shape, Box):
        return f"box, {' x '.join(map(_rounded, shape.size))} m"
    if isinstance(shape, Sphere):
        return f"sphere, {_rounded(2 * shape.radius)} m wide"
    length = shape.height + (2 * shape.radius if isinstance(shape, Capsule) else 0)
    return f"{kind}, {_rounded(2 * shape.radius)} m wide, {_rounded(length)} m long"


def _details(scene: Scene) -> dict[str, Any]:
    return {
        "bodies": [_body_details(entry) for entry in scene.bodies],
        "scenery": [placement.name for placement in scene.scenery],
        "markers": [placement.name for placement in scene.markers],
    }


def _body_details(entry: SceneBody) -> dict[str, Any]:
    body = entry.body
    return {
        "name": body.name,
        "motion": body.motion,
        "role": entry.role,
        "mass": body.mass,
        "position": body.position,
        "rotation": body.rotation,
        "trigger": body.trigger,
        "continuous": body.continuous,
        "shapes": [_shape_details(collider.shape) for collider in body.colliders],
        "reason": entry.reason,
    }


def _shape_details(shape: Shape) -> dict[str, Any]:
    if isinstance(shape, Hull | TriangleMesh):
        counts = {"vertices": len(shape.points), "triangles": len(shape.triangles)}
        return {"type": SHAPE.tag(shape), **counts}
    return SHAPE.write(shape, Writer())
