"""A cape on a walking knight: simulated in one piece, split by its paint, and looped in step."""

from __future__ import annotations

import math
from typing import Any

import bpy

from . import knight, props
from .modelling import ZERO, Point, material
from .staging import light_and_frame, place, sea
from .tailoring import blow, simulate, weave

COLUMNS, ROWS = 16, 16
CLEARANCE = 0.008  # m that the cape keeps from the armour, and the armour from the cape


def build() -> None:
    bpy.context.scene.frame_end = 5 * knight.PERIOD
    place("Terrain", "Lawn", props.lawn(3.4, 3.4), (0, 0.2, -0.5))
    rig, armour = knight.build()
    armour.modifiers.new("Collision", "COLLISION")
    armour.collision.thickness_outer, armour.collision.cloth_friction = CLEARANCE, 1

    cape = place("Costume", "Cape", _painted(weave("Cape", COLUMNS, ROWS, _cut)), ZERO)
    count = len(cape.data.vertices)
    knight.wear(cape, rig, {"Chest": range(count)})
    cloth = simulate(cape, range(count - 2 * (COLUMNS + 1), count), mass=0.06)
    cloth.collision_settings.distance_min = CLEARANCE
    settings = cape.rigidkit.cloth
    settings.lead_in, settings.loop, settings.split = "AUTO", "BEST", "COLOR"
    blow("WIND", (0, -1.5, 1), (0, 1, 0), strength=170)  # the air that he would walk through

    blooms = props.flowers("White")
    for x, y in ((-1.2, -0.9), (1.1, -1), (-1, 1.3)):
        place("Scenery", "Flowers", blooms, (x, y, 0), 70 * x)
    sea(-0.8)
    light_and_frame(eye=(-4.6, 3.2, 2.2), target=(0, 0.2, 0.9))


def _cut(u: float, v: float) -> Point:
    """Part of a bell about the knight's back, from the hem up to the collar."""
    drop = (1 - v) ** 1.25
    angle = (u - 0.5) * math.radians(115 + 65 * v**6)
    radius = 0.115 + 0.145 * (1 - math.exp(-16 * drop)) + 0.36 * drop
    return radius * math.sin(angle), radius * math.cos(angle), 1.425 - 1.0 * drop


def _painted(mesh: Any) -> Any:
    """Red with a gold border, in a colour attribute that its one material shows."""
    red, gold = (material(name).diffuse_color for name in ("Red", "Gold"))
    paint = mesh.color_attributes.new("Paint", "FLOAT_COLOR", "CORNER")
    mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = 0
    for face in mesh.polygons:
        row, column = divmod(face.index, COLUMNS)
        is_border = row in (0, ROWS - 1) or column in (0, COLUMNS - 1)
        for corner in face.loop_indices:
            paint.data[corner].color = gold if is_border else red
    wool = material("Red").copy()
    wool.name, nodes = "Wool", wool.node_tree.nodes
    reader = nodes.new("ShaderNodeVertexColor")
    reader.layer_name, reader.location = "Paint", (-250, 300)
    wool.node_tree.links.new(reader.outputs["Color"], nodes["Principled BSDF"].inputs["Base Color"])
    mesh.materials.append(wool)
    return mesh
