"""A stunt doll that falls down a flight of stairs, and into some crates."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import bpy  # isort: skip  (the wheel has no mathutils until bpy is imported)
from mathutils import Vector

from . import props
from .knight import SIDES, wear
from .modelling import ZERO, Model, Point, arc
from .staging import light_and_frame, place, sea

STEPS, RISE, TREAD, WIDTH = 12, 0.24, 0.28, 2.2


def build() -> None:
    place("Terrain", "Lawn", props.lawn(9, 7), (0, 0, -0.5))
    top = stairs((0.3, 0.4, 0), heading=60)
    rig = doll("Doll", top, heading=72, lean=14)
    rig.rigidkit.velocity = rig.matrix_basis.to_quaternion() @ Vector((0, -1.3, 0))
    rig.rigidkit.ragdoll.friction = 0.4  # it is varnished
    crate = props.crate(0.4)
    for spot in ((0.95, -0.25, 0.2), (1.2, 0.15, 0.2), (1.08, -0.05, 0.6)):
        box = place("Props", "Crate", crate, spot, 60)
        box.rigidkit.use_density, box.rigidkit.density = True, 60
    blooms = props.flowers("White")
    for x, y in ((-3.4, -2.4), (-1.2, -1.6), (1.4, -2.6), (3.6, 2.4), (3.3, -1.4)):
        place("Scenery", "Flowers", blooms, (x, y, 0), 40 * x)
    sea(-0.8)
    bpy.context.scene.frame_end = 120
    light_and_frame(eye=(5, -14.5, 5.5), target=(-0.6, 0.6, 2.0))
    bpy.context.view_layer.objects.active = rig


def stairs(foot: Point, heading: float = 0) -> Vector:
    """They come down toward their own -Y. Returns the brink of their landing."""
    model = Model("Stairs")
    for step in range(STEPS):
        depth = 1.0 + TREAD * (STEPS - 1 - step)
        middle = (0, TREAD * step + depth / 2, RISE * (step + 0.5))
        model.box("White" if step % 2 else "Stone", (WIDTH, depth, RISE), middle)
    flight = place("Terrain", "Stairs", model.mesh(), foot, heading)
    brink = Vector((0, TREAD * (STEPS - 1) + 0.1, RISE * STEPS + 0.04))
    return flight.matrix_basis @ brink


def doll(name: str, feet: Point, heading: float = 0, lean: float = 0) -> Any:
    """A ragdoll, 1.8 m tall, that faces its own -Y and leans ahead by `lean` degrees."""
    rig = place("Actors", name, bpy.data.armatures.new(name), feet, heading)
    rig.rotation_euler.x, rig.data.display_type = math.radians(lean), "STICK"
    model, members, count = Model(f"{name} Skin"), {}, 0
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for label, parent, head, tail in _bones(model):
        bone = rig.data.edit_bones.new(label)
        bone.head, bone.tail, bone.parent = head, tail, rig.data.edit_bones.get(parent)
        members[label], count = range(count, model.vertex_count()), model.vertex_count()
    bpy.ops.object.mode_set(mode="OBJECT")
    skin = place("Actors", f"{name} Skin", model.mesh(), ZERO)
    skin.data.shade_smooth()
    wear(skin, rig, members)
    bpy.context.view_layer.update()
    bpy.ops.rigidkit.make_ragdoll()
    return rig


def _bones(model: Model) -> Iterator[tuple[str, str, Point, Point]]:
    """Models each part, and then yields its bone's name, parent, head and tail."""
    model.lump("Blue", (0.34, 0.24, 0.26), (0, 0, 0.97))
    yield "Hips", "", (0, 0, 0.95), (0, 0, 1.06)
    model.lump("Iron", (0.25, 0.19, 0.22), (0, 0, 1.13))
    yield "Spine", "Hips", (0, 0, 1.06), (0, 0, 1.2)
    model.lump("Orange", (0.38, 0.26, 0.36), (0, 0, 1.34))
    model.lump("White", (0.11, 0.03, 0.11), (0, -0.122, 1.37))
    yield "Chest", "Spine", (0, 0, 1.2), (0, 0, 1.49)
    model.rod("Iron", 0.045, 0.12, (0, 0, 1.54))
    yield "Neck", "Chest", (0, 0, 1.49), (0, 0, 1.56)
    model.lump("Gold", (0.21, 0.23, 0.25), (0, -0.01, 1.68), detail=3)
    model.lump("Iron", (0.16, 0.09, 0.06), (0, -0.09, 1.7))
    yield "Head", "Neck", (0, 0, 1.56), (0, 0, 1.8)
    for letter, side in SIDES.items():
        arm = [(x * side, 0, z) for x, z in ((0.2, 1.44), (0.42, 1.24), (0.62, 1.06), (0.74, 0.95))]
        leg = [(0.1 * side, 0, z) for z in (0.92, 0.5, 0.08)] + [(0.1 * side, -0.18, 0.04)]
        parts = (
            ("Arm", "Chest", "Orange", 0.052, arm[:2]),
            ("Forearm", f"Arm.{letter}", "Gold", 0.044, arm[1:3]),
            ("Hand", f"Forearm.{letter}", "White", 0.04, arm[2:]),
            ("Thigh", "Hips", "Blue", 0.078, leg[:2]),
            ("Shin", f"Thigh.{letter}", "Gold", 0.058, leg[1:3]),
            ("Foot", f"Shin.{letter}", "Red", 0.048, leg[2:]),
        )
        for label, parent, colour, radius, (head, tail) in parts:
            _sausage(model, colour, radius, Vector(head), Vector(tail))
            yield f"{label}.{letter}", parent, head, tail


def _sausage(model: Model, colour: str, radius: float, head: Vector, tail: Vector) -> None:
    """It tapers toward the tail."""
    span = tail - head
    profile = arc(radius, -90, 0, 3) + arc(0.8 * radius, 0, 90, 3, span.length)
    turn = [math.degrees(angle) for angle in span.to_track_quat("Z", "Y").to_euler()]
    model.lathe(colour, profile, 10, head, turn)
