"""An island level. Collections give the roles, and RigidKit chooses the shapes."""

from __future__ import annotations

import math
import random
from typing import Any

import bpy

from . import props
from .modelling import Model, Point
from .staging import light_and_frame, place, rigid, sea

SHORE = 10.0  # m from the middle
CLEARING = 6.0  # m: the ground is level within this
RINGS = 12


def build() -> None:
    _land()
    _props()
    gem = _collectibles()
    gate = _gate(gem)
    _player(gate)
    light_and_frame(eye=(13, -27.5, 13), target=(0, 0.3, 1.1))


def _height(x: float, y: float) -> float:
    """Level in the clearing, with hills behind it."""
    rise = min(max((math.hypot(x, y) - CLEARING) / 3, 0), 1)
    hills = max(0.25 + y / 6.5 - x / 14, 0) + 0.25 * math.sin(0.9 * x) + 0.1
    return rise * rise * (3 - 2 * rise) * hills


def _on_ground(x: float, y: float, above: float = 0) -> Point:
    return x, y, _height(x, y) + above


def _path_x(y: float) -> float:
    return 1.3 * math.sin(0.55 * (y - 4.5))


def _island() -> Any:
    """Rings of 6, 12, 18... points about the middle; the outer two fall away as a cliff."""
    chance = random.Random(1)
    points, faces = [_on_ground(0, 0)], []
    for ring in range(1, RINGS + 3):
        for step in range(6 * ring):
            angle = math.tau * step / (6 * ring)
            drop = max(ring - RINGS, 0)
            radius = SHORE * min(ring / RINGS, 1) + 0.3 * drop + chance.uniform(-0.16, 0.16)
            radius *= 1 + 0.05 * math.sin(3 * angle + 1) + 0.03 * math.sin(7 * angle)
            x, y, z = _on_ground(radius * math.cos(angle), radius * math.sin(angle))
            points.append((x, y, (z, z / 2 - 0.8, -2.2)[drop]))
        faces += _ring_faces(ring)
    colours = []
    for face in faces:
        cliff = max(face) >= _point_index(RINGS + 1, 0)
        colours.append("Cliff" if cliff else chance.choice(("Grass", "Grass", "Meadow")))
    return Model("Island").add(points, faces, colours).mesh()


def _point_index(ring: int, step: int) -> int:
    return 1 + 3 * ring * (ring - 1) + step % (6 * ring) if ring else 0


def _ring_faces(ring: int) -> list[tuple[int, int, int]]:
    """The triangles between a ring and the one inside it."""
    faces = []
    for step in range(6 * ring):
        inner = step - step // ring
        here, ahead = _point_index(ring, step), _point_index(ring, step + 1)
        faces.append((_point_index(ring - 1, inner), here, ahead))
        if (step + 1) % ring:
            faces.append((_point_index(ring - 1, inner), ahead, _point_index(ring - 1, inner + 1)))
    return faces


def _land() -> None:
    place("Terrain", "Island", _island(), (0, 0, 0))
    pine, rock = props.pine(), props.rock()
    pines = ((-8.2, 1, 1), (-6.6, 4.6, 1.15), (-4, 7.4, 0.9), (3.4, 7.6, 1.05), (6.4, 5.4, 1.2))
    for x, y, size in (*pines, (8.2, 2.2, 0.85), (-7.6, -2.8, 0.8)):
        place("Terrain", "Pine", pine, _on_ground(x, y), 50 * x).scale = (size,) * 3
    for x, y, size in ((7.3, -3.4, 1.2), (6.3, -4.6, 0.6), (-5.4, -6, 0.9), (-1.6, 8.2, 1)):
        place("Terrain", "Rock", rock, _on_ground(x, y, 0.15), 70 * y).scale = (size,) * 3

    # Drawn in full, while its collider has under a third of the triangles.
    mesh = Model("Menhir").lump("Slate", (1.4, 1.1, 3.2), detail=4, rough=0.012).mesh()
    menhir = rigid(place("Terrain", "Menhir", mesh, _on_ground(-3.6, 4, 0.9)), "MESH")
    decimate = menhir.modifiers.new("physics", "DECIMATE")
    decimate.ratio, decimate.show_viewport, decimate.show_render = 0.3, False, False

    sea(-1.5)
    chance = random.Random(2)
    slab = Model("Flagstone").lathe("Sand", [(0.5, 0), (0.46, 0.03), (0, 0.03)], 6).mesh()
    for y in (step - 5.6 for step in range(11)):
        place("Scenery", "Flagstone", slab, _on_ground(_path_x(y), y), chance.uniform(0, 60))
    blooms = [props.flowers(colour) for colour in ("White", "Red", "Gold")]
    for index in range(21):
        angle, radius = 2.4 * index, chance.uniform(5.4, 8.6)
        spot = _on_ground(radius * math.cos(angle), radius * math.sin(angle), -0.02)
        place("Scenery", "Flowers", blooms[index % 3], spot, 57 * index)


def _props() -> None:
    crate = props.crate(1)
    for x, y, z, heading in ((-4.3, -0.9, 0.5, 4), (-3.2, -0.8, 0.5, -5), (-3.75, -0.85, 1.5, 14)):
        place("Props", "Crate", crate, (x, y, z), heading)["breakable"] = True
    place("Props", "Crate", crate, (-3.2, -3.2, 0.5), 32)["breakable"] = True
    barrel = props.barrel()
    for x, y in ((3.2, 2.4), (4, 2), (3.9, 2.9)):
        place("Props", "Barrel", barrel, (x, y, 0.45))["blast_radius"] = 2.5
    ball = place("Props", "Ball", props.ball(0.4), (3, -3.8, 1.1))  # in mid-air: it drops
    ball.rigidkit.use_density, ball.rigidkit.density = True, 20
    chest = place("Props", "Chest", props.chest(), (3.6, -0.4, 0.34), -12)
    chest["loot"] = {"coins": 25, "item": "Map"}


def _collectibles() -> Any:
    coin = props.coin()
    for y in (-2.6, -1.4, -0.2, 1, 2.2):
        place("Collectibles", "Coin", coin, (_path_x(y), y, 0.7), 25 + 8 * y)["value"] = 10
    gem = place("Collectibles", "Gem", props.gem(0.34), (-3.75, -0.85, 2.6))
    gem["value"] = 100
    return gem


def _gate(key: Any) -> Any:
    model = Model("Gate").box("Slate", (4.2, 1.1, 0.3), (0, 0, 3.55))
    model.box("Stone", (3.7, 0.9, 0.6), (0, 0, 3.1)).box("Gold", (0.4, 1, 0.4), (0, 0, 3.1))
    for x in (-1.45, 1.45):
        model.box("Slate", (1, 1.05, 0.5), (x, 0, 0.2))
        model.box("Stone", (0.7, 0.75, 2.35), (x, 0, 1.625))
        model.box("Red", (0.42, 0.04, 1.3), (x, -0.39, 2.05))
    place("Terrain", "Gate", model.mesh(), (0, 5, 0))

    way_out = place("Triggers", "Exit", None, (0, 5, 1.4))
    way_out.empty_display_type, way_out.scale = "CUBE", (1, 0.4, 1.3)
    way_out["next_level"] = "stack"
    way_out["needs"] = key
    return way_out


def _player(goal: Any) -> None:
    x, y = _path_x(-4.6), -4.6
    spawn = place("Markers", "Spawn", None, (x, y, 0))
    spawn.empty_display_type = "ARROWS"
    spawn["team"] = "blue"

    player = place("Actors", "Player", props.robot(), (x, y, 0.8), 10)
    player["can_jump"] = True
    player["health"] = 3
    player["speed"] = 4.5
    player["title"] = "Bolt"
    player["tint"] = [1.0, 0.5, 0.25]
    player["inventory"] = {"coins": 0, "tool": "Wrench"}
    player["goal"] = goal
    player["play_time"] = 0.0
    player.rigidkit.timers.add().name = "play_time"
    player.rigidkit.actor = True
    player.rigidkit.use_density, player.rigidkit.density = True, 120
    bpy.context.view_layer.objects.active = player
    player.select_set(True)
