"""`rigidkit inspect`."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter, defaultdict
from typing import Any

from ..engine import Body, Hull, Keyframes, Material, Shape, TriangleMesh, WorldSettings
from ..engine.definitions import is_ever_dynamic
from ..engine.joints.definitions import Joint
from ..exporter.clip import Clip
from ..exporter.formats.bodies import ERROR
from ..exporter.formats.joints import JOINT
from ..exporter.formats.kinds import Writer
from ..exporter.formats.shapes import SHAPE
from ..exporter.formats.tables import MATERIAL, WORLD
from ..exporter.scene import Scene, SceneBody
from ..exporter.targets.usage import materials_of
from ..exporter.wording import counted, error_text, number_text
from .descriptions.controllers import controller_details, controller_row
from .descriptions.extras import extra_details, extra_tables
from .descriptions.phrases import (
    clip_in_words,
    joint_in_words,
    keyframes_in_words,
    settings_in_words,
    shapes_in_words,
)
from .opening import open_scene
from .reports import file_entry, finding_lines, name_list
from .terminal import Terminal, table


def run(options: Namespace, terminal: Terminal) -> bool:
    scene, findings = open_scene(options, terminal)
    if options.json:
        terminal.result_json(file_entry(options.file, findings, **_details(scene)))
        return True
    terminal.result(f"{options.file}: {_totals(scene)}")
    if changed := _changed_settings(scene):
        terminal.result(f"World: {settings_in_words(changed)}")
    if scene.bodies:
        header = ("Body", "Motion", "Mass", "Shape", "Bulge", "Sink", "Why")
        terminal.result("", *table([header, *map(_row, scene.bodies)], right=[2, 4, 5]))
    keyed = [(entry.name, entry.body.keyframes) for entry in scene.bodies]
    keyed += [(entry.name, entry.keyframes) for entry in scene.scenery]
    tables: dict[tuple[str, ...], list[tuple[str, ...]]] = {
        ("Animated", "Keyframes"): [
            (name, keyframes_in_words(keyframes)) for name, keyframes in keyed if keyframes
        ],
        ("Cloth", "Clip"): [
            (entry.name, clip_in_words(entry.clip)) for entry in scene.entries if entry.clip
        ],
        ("Joint", "Type", "Body", "Base", "Settings"): list(map(_joint_row, scene.joints)),
        ("Controlled", "By", "Settings"): [controller_row(own, scene) for own in scene.controllers],
        **extra_tables(scene),
        ("Surface", "Of"): _surface_rows(scene, options.verbose),
    }
    for titles, rows in tables.items():
        if rows:
            terminal.result("", *table([titles, *rows]))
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
    bodies = counted(len(scene.bodies), "body", "bodies") + (f" ({kinds})" if kinds else "")
    others = {
        ("joint", "joints"): scene.joints,
        ("controller", "controllers"): scene.controllers,
        ("soft body", "soft bodies"): scene.soft_bodies,
    }
    return ", ".join([bodies, *(counted(len(own), *noun) for noun, own in others.items() if own)])


def _row(entry: SceneBody) -> tuple[str, ...]:
    body, error = entry.body, entry.error
    traits = {body.motion: True, "trigger": body.trigger, "continuous": body.continuous}
    traits["template"] = not body.enabled
    traits[f"gravity x {number_text(body.gravity_scale)}"] = body.gravity_scale != 1
    return (
        body.name,
        ", ".join(trait for trait, present in traits.items() if present),
        f"{number_text(body.mass)} kg" if is_ever_dynamic(body) else "-",
        shapes_in_words(body.colliders),
        *(map(error_text, (error.bulge, error.sink)) if error else "--"),
        entry.reason,
    )


def _joint_row(joint: Joint) -> tuple[str, ...]:
    ends = (str(end or "(world)") for end in (joint.body, joint.base))
    return (joint.name, JOINT.tag(joint).replace("_", "-"), *ends, joint_in_words(joint))


def _surface_rows(scene: Scene, verbose: bool) -> list[tuple[str, ...]]:
    """The materials that have more to them than Blender's friction and bounce."""
    users: dict[Material, list[str]] = defaultdict(list)
    for entry in scene.bodies:
        for material in _materials(entry.body):
            if material != Material(material.friction, material.restitution):
                users[material].append(entry.name)
    return [
        (settings_in_words(MATERIAL.write(material, Writer())), name_list(names, verbose))
        for material, names in users.items()
    ]


def _materials(body: Body) -> list[Material]:
    return list(dict.fromkeys(materials_of(body)))


def _changed_settings(scene: Scene) -> dict[str, Any]:
    defaults = vars(WorldSettings())
    return {key: value for key, value in vars(scene.settings).items() if value != defaults[key]}


def _details(scene: Scene) -> dict[str, Any]:
    return {
        "world": WORLD.write(scene.settings, Writer()),
        "bodies": [_body_details(entry) for entry in scene.bodies],
        "joints": [JOINT.write(joint, Writer()) for joint in scene.joints],
        "controllers": [controller_details(own, scene) for own in scene.controllers],
        **extra_details(scene),
        "scenery": [placement.name for placement in scene.scenery],
        "markers": [placement.name for placement in scene.markers],
        "clips": [_clip_details(entry.name, entry.clip) for entry in scene.entries if entry.clip],
    }


def _clip_details(name: str, clip: Clip) -> dict[str, Any]:
    plain = ("frame_rate", "loop", "start_frame", "error", "seam")
    counts = {"frames": len(clip.weights), "targets": len(clip.targets)}
    return {"name": name, **counts, **{key: getattr(clip, key) for key in plain}}


def _body_details(entry: SceneBody) -> dict[str, Any]:
    body = entry.body
    return {
        "name": body.name,
        "motion": body.motion,
        "enabled": body.enabled,
        "role": entry.role,
        "mass": body.mass,
        "gravity_scale": body.gravity_scale,
        "position": body.position,
        "rotation": body.rotation,
        "trigger": body.trigger,
        "continuous": body.continuous,
        "shapes": [_shape_details(collider.shape) for collider in body.colliders],
        "materials": [MATERIAL.write(material, Writer()) for material in _materials(body)],
        "keyframes": _keyframe_details(body.keyframes) if body.keyframes else None,
        "reason": entry.reason,
        "error": ERROR.write(entry.error, Writer()) if entry.error else None,
    }


def _keyframe_details(keyframes: Keyframes) -> dict[str, Any]:
    return {
        "keys": len(keyframes.times),
        "end": float(keyframes.times[-1]),
        "loop": keyframes.loop,
        "handovers": keyframes.handovers,
    }


def _shape_details(shape: Shape) -> dict[str, Any]:
    if isinstance(shape, Hull | TriangleMesh):
        counts = {"vertices": len(shape.points), "triangles": len(shape.triangles)}
        return {"type": SHAPE.tag(shape), **counts}
    return SHAPE.write(shape, Writer())
