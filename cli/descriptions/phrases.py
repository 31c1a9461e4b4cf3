"""A scene's parts in a few words each, for tables."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

from ...engine import (
    Box,
    Capsule,
    Collider,
    Hull,
    Keyframes,
    MultiSphere,
    Shape,
    Sphere,
    TriangleMesh,
)
from ...engine.joints import definitions as joints
from ...engine.joints.parts import LOCKED, Freedom
from ...exporter.clip import Clip
from ...exporter.wording import counted, error_text, kind_of, number_text, shapes_text


def shapes_in_words(colliders: Sequence[Collider]) -> str:
    if len(colliders) == 1:
        regions = len(colliders[0].region_materials)
        surfaces = f", {counted(regions, 'surface')}" if regions else ""
        return _shape_in_words(colliders[0].shape) + surfaces
    return shapes_text(colliders)


def settings_in_words(settings: Mapping[str, object]) -> str:
    """Keys of the format, with their values."""
    return ", ".join(f"{key.replace('_', ' ')} {_value(value)}" for key, value in settings.items())


def keyframes_in_words(keyframes: Keyframes) -> str:
    parts = [f"{counted(len(keyframes.times), 'key')} to {number_text(keyframes.times[-1])} s"]
    if keyframes.loop:
        parts.append("looped")
    if keyframes.handovers:
        parts.append(f"handed over at {', '.join(map(number_text, keyframes.handovers))} s")
    return ", ".join(parts)


def clip_in_words(clip: Clip) -> str:
    parts = [
        f"{counted(len(clip.weights), 'frame')} from frame {clip.start_frame}",
        counted(len(clip.visual.triangles), "triangle"),
        f"{counted(len(clip.targets), 'target')} within {error_text(clip.error)}",
    ]
    if clip.loop:
        parts.append(f"looped over a seam of {error_text(clip.seam)}")
    return ", ".join(parts)


def joint_in_words(joint: joints.Joint) -> str:
    """Its limits, motors, springs and strength. Angles are in degrees, as Blender shows them."""
    parts = [
        f"{name} {words}".strip()
        for name, freedom, turns in _freedoms(joint)
        if (words := _freedom_in_words(freedom, turns))
    ]
    if isinstance(joint, joints.ConeTwist):
        swings = joint.swing if isinstance(joint.swing, tuple) else (joint.swing,)
        parts.insert(0, f"swing {' x '.join(number_text(math.degrees(a)) for a in swings)} deg")
    strengths = (joint.break_force, "N"), (joint.break_torque, "N m")
    if breaks := [f"{number_text(value)} {unit}" for value, unit in strengths if value is not None]:
        parts.append(f"breaks at {' or '.join(breaks)}")
    return "; ".join(parts)


def _shape_in_words(shape: Shape) -> str:
    if isinstance(shape, Hull):
        return f"hull, {counted(len(shape.points), 'vertex', 'vertices')}"
    if isinstance(shape, TriangleMesh):
        return f"mesh, {counted(len(shape.triangles), 'triangle')}"
    if isinstance(shape, MultiSphere):
        return f"multi-sphere, {counted(len(shape.radii), 'sphere')}"
    if isinstance(shape, Box):
        return f"box, {' x '.join(map(number_text, shape.size))} m"
    if isinstance(shape, Sphere):
        return f"sphere, {number_text(2 * shape.radius)} m wide"
    length = shape.height + (2 * shape.radius if isinstance(shape, Capsule) else 0)
    return f"{kind_of(shape)}, {number_text(2 * shape.radius)} m wide, {number_text(length)} m long"


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_value, value))})"
    if isinstance(value, Mapping):
        return f"({settings_in_words(value)})"
    return number_text(value) if isinstance(value, int | float) else str(value)


def _freedoms(joint: joints.Joint) -> Iterator[tuple[str, Freedom, bool]]:
    """Each axis that has settings: its name, if there are several, and whether it is an angle."""
    match joint:
        case joints.Hinge() | joints.Prismatic() | joints.Suspension():
            turns = isinstance(joint, joints.Hinge)
            yield "", Freedom(joint.limit, joint.motor, joint.spring), turns
        case joints.Distance() | joints.Path():
            yield "", Freedom(joint.limit, joint.motor, joint.spring), False
        case joints.Cylindrical():
            yield from (("slide", joint.slide, False), ("turn", joint.turn, True))
        case joints.ConeTwist():
            yield "twist", Freedom(joint.twist), True
        case joints.Wheel():
            yield "travel", joint.travel, False
            yield from (("steer", joint.steer, True), ("spin", joint.spin, True))
        case joints.Generic():
            for verb, freedoms in ("slide", joint.linear), ("turn", joint.angular):
                for freedom in dict.fromkeys(freedoms):
                    axes = "".join(a for a, f in zip("XYZ", freedoms, strict=True) if f == freedom)
                    yield f"{verb} {axes}", freedom, verb == "turn"


def _freedom_in_words(freedom: Freedom, turns: bool) -> str:
    scale, unit = (math.degrees(1), "deg") if turns else (1.0, "m")
    parts = []
    if freedom.limit == LOCKED.limit:
        parts.append("locked")
    elif freedom.limit:
        parts.append(f"{' to '.join(number_text(scale * end) for end in freedom.limit)} {unit}")
    if motor := freedom.motor:
        goal = "" if motor.target is None else f" to {number_text(scale * motor.target)} {unit}"
        parts.append(f"motor{goal} at {number_text(scale * motor.speed)} {unit}/s")
    if freedom.spring:
        parts.append(
            f"spring of {number_text(freedom.spring.stiffness)} N{' m/rad' if turns else '/m'}"
        )
    return ", ".join(parts)
