"""A rigged knight, 1.8 m tall, who faces -Y and walks on the spot."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import bpy

from .modelling import ZERO, Model, Point
from .staging import place

PERIOD = 24  # frames for two steps
SIDES = {"L": 1, "R": -1}


def build() -> tuple[Any, Any]:
    """The armature, which is an Actor, and the mesh that it moves."""
    rig = place("Actors", "Knight", bpy.data.armatures.new("Knight"), ZERO)
    rig.data.display_type = "STICK"
    model, members = Model("Armour"), {}
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    count = 0
    for name, parent, head, tail in _limbs(model):
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent = head, tail, rig.data.edit_bones.get(parent)
        members[name], count = range(count, model.vertex_count()), model.vertex_count()
    bpy.ops.object.mode_set(mode="OBJECT")
    armour = place("Actors", "Armour", model.mesh(), ZERO)
    wear(armour, rig, members)
    _walk(rig)
    return rig, armour


def wear(item: Any, rig: Any, members: dict[str, range]) -> None:
    """Have each bone move its vertices."""
    for bone, vertices in members.items():
        item.vertex_groups.new(name=bone).add(vertices, 1, "REPLACE")
    item.parent = item.modifiers.new("Armature", "ARMATURE").object = rig


def _limbs(model: Model) -> Iterator[tuple[str, str, Point, Point]]:
    """Models each limb, and then yields its bone's name, parent, head and tail."""
    model.lathe(["Blue", "Blue", "Timber", "Timber"], _closed(0.22, 0.72, 0.18, 0.92, 0.18, 0.99))
    yield "Hips", "", (0, 0, 0.85), (0, 0, 0.97)
    model.lathe("Stone", _closed(0.16, 0.96, 0.2, 1.2, 0.17, 1.33, 0.07, 1.41))
    model.lump("Gold", (0.12, 0.06, 0.12), (0, -0.19, 1.22), detail=1)
    yield "Chest", "Hips", (0, 0, 0.97), (0, 0, 1.4)
    helmet = _closed(0.15, 1.44, 0.16, 1.6, 0.16, 1.64, 0.11, 1.73, 0.02, 1.77)
    model.lathe(["Stone", "Stone", "Gold", "Stone", "Stone", "Stone"], helmet)
    model.rod("Iron", 0.06, 0.1, (0, 0, 1.42)).box("Iron", (0.2, 0.1, 0.04), (0, -0.12, 1.56))
    model.lump("Red", (0.07, 0.32, 0.17), (0, 0.06, 1.8))
    yield "Head", "Chest", (0, 0, 1.4), (0, 0, 1.75)
    for letter, side in SIDES.items():
        x = 0.26 * side
        model.lump("Stone", (0.17, 0.17, 0.16), (0.23 * side, -0.02, 1.26))
        model.rod("Slate", 0.05, 0.4, (x, -0.03, 1.05)).lump("Iron", (0.13,) * 3, (x, -0.03, 0.82))
        yield f"Arm.{letter}", "Chest", (x, -0.02, 1.27), (x, -0.02, 0.82)
        x = 0.1 * side
        model.rod("Slate", 0.072, 0.38, (x, 0, 0.63))
        yield f"Thigh.{letter}", "Hips", (x, 0, 0.82), (x, 0, 0.44)
        model.lump("Stone", (0.16,) * 3, (x, 0, 0.44)).rod("Stone", 0.062, 0.34, (x, 0, 0.25))
        model.box("Iron", (0.14, 0.25, 0.1), (x, -0.05, 0.05))
        yield f"Shin.{letter}", f"Thigh.{letter}", (x, 0, 0.44), (x, 0, 0.05)


def _closed(*numbers: float) -> list[tuple[float, float]]:
    """A lathe's profile with both ends shut, from radii and heights in turn."""
    return [(0, numbers[1]), *zip(numbers[::2], numbers[1::2], strict=True), (0, numbers[-1])]


def _walk(rig: Any) -> None:
    bones = rig.pose.bones
    for bone in bones:
        bone.rotation_mode = "XYZ"
    for frame in range(0, PERIOD + 1, 2):
        phase = math.tau * frame / PERIOD
        turns = {"Chest": (0.06, 0.14 * math.sin(phase), 0)}
        turns["Head"] = (-0.04, -0.1 * math.sin(phase), 0)
        for letter, side in SIDES.items():
            swing, lift = side * math.sin(phase), max(0, -side * math.cos(phase))
            turns[f"Thigh.{letter}"] = (0.42 * swing - 0.25 * lift**2, 0, 0)
            turns[f"Shin.{letter}"] = (0.85 * lift**2, 0, 0)
            turns[f"Arm.{letter}"] = (-0.3 * swing - 0.15, 0, 0)
        for name, turn in turns.items():
            bones[name].rotation_euler = turn
            bones[name].keyframe_insert("rotation_euler", frame=frame + 1)
        bones["Hips"].location.y = -0.045 * math.sin(phase) ** 2  # along the bone, which is up
        bones["Hips"].keyframe_insert("location", index=1, frame=frame + 1)
    action = rig.animation_data.action
    action.name = "Walk"
    for curve in action.fcurves:
        curve.modifiers.new("CYCLES")
        curve.update()
    bpy.context.scene.frame_set(1)
