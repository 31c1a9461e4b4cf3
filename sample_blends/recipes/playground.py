"""Everything at once: water, wind, a blast, a rope, cloth, a ragdoll, a wall to break, a hero."""

from __future__ import annotations

from typing import Any

import bpy  # isort: skip  (the wheel has no mathutils until bpy is imported)
from mathutils import Vector

from . import harbour, props, rigging, smash, tumble
from .modelling import Model
from .staging import light_and_frame, place, sea
from .tailoring import blow

POND = (-1.5, -3.4)  # its middle
BLAST = 1.5  # s: while the doll still tumbles, and the pond has not yet settled


def build() -> None:
    scene: Any = bpy.context.scene
    scene.frame_end, scene.rigidkit.air.enabled = 192, True
    _grounds()
    _pond()
    rigging.crane((-6.2, 1.4, 0))
    rigging.banner((-2.6, 4.6, 0))
    tube = {"falloff_type": "TUBE", "use_radial_max": True, "radial_max": 1.2}
    reach = {"use_max_distance": True, "distance_max": 3.3}  # short of the stairs
    blow(
        "WIND",
        (-3.8, 4.6, 3.2),
        (1, 0.15, 0.1),
        shape="PLANE",
        strength=480,
        noise=1,
        **tube,
        **reach,
    )
    _stunt()
    _demolition()
    hero = place("Actors", "Hero", props.robot(), (3.2, -3, 0.8), 200)
    hero.rigidkit.controller.type = "CHARACTER"
    light_and_frame(eye=(4, -26, 14), target=(0, -0.2, 0.6))
    _select(hero)


def _grounds() -> None:
    """Four slabs of turf about the pond, which is 6 by 4 m."""
    x, y = POND
    for left, right, front, back in (
        (-8, 8, y + 2, 6),
        (-8, 8, -6.4, y - 2),
        (-8, x - 3, y - 2, y + 2),
        (x + 3, 8, y - 2, y + 2),
    ):
        size, middle = (right - left, back - front), ((left + right) / 2, (front + back) / 2)
        turf = Model("Lawn").box("Grass", (*size, 0.25), (0, 0, -0.125))
        place(
            "Terrain",
            "Lawn",
            turf.box("Cliff", (size[0] - 0.01, size[1] - 0.01, 1.4), (0, 0, -0.9)).mesh(),
            (*middle, 0),
        )
    place("Terrain", "Bed", Model("Bed").box("Sand", (6, 4, 0.3)).mesh(), (x, y, -1.45))
    ledge = Model("Ledge").box("Stone", (0.8, 1, 0.7)).mesh()  # for the hero, who cannot swim
    place("Terrain", "Ledge", ledge, (x + 2.6, y - 1.5, -0.95))
    pine = props.pine()
    for spot in ((-7, -4.6, 0), (-6.6, 4.9, 0), (7, -5.2, 0)):
        place("Scenery", "Pine", pine, spot, 40 * spot[0]).scale = (0.7,) * 3
    sea(-1.5)


def _pond() -> None:
    x, y = POND
    harbour.water("Pond", (6, 4), (x, y, -0.15), 1.15).rigidkit.water.current = (0.3, 0, 0)
    harbour.buoy((x - 1.8, y + 0.7, 1.2))
    harbour.prop("Crate", props.crate(0.7), (x - 0.2, y - 0.8, 2.5), 200, "BOX", (20, 10, 30))
    harbour.prop(
        "Barrel", props.barrel("Blue"), (x + 0.6, y + 0.9, 1.8), 400, "CYLINDER", (60, 0, 0)
    )
    harbour.prop("Ball", props.ball(0.35), (x - 2, y - 1, -0.9), 60, "SPHERE")


def _stunt() -> None:
    rig = tumble.doll("Doll", tumble.stairs((0.6, 1.8, 0)), heading=6, lean=14)
    rig.rigidkit.velocity = rig.matrix_basis.to_quaternion() @ Vector((0, -2.4, 0.6))


def _demolition() -> None:
    """The keg's blast is above the wall's threshold."""
    smash.wall((5.4, 2.4, 0), pieces=10)
    keg = place("Props", "Keg", props.barrel(), (5.4, 1.5, 0.45))
    explosion = keg.rigidkit.explosion
    explosion.enabled, explosion.time, explosion.radius = True, BLAST, 3.5
    explosion.impulse = 1500
    kerb = Model("Kerb").box("Stone", (5, 0.3, 1.2), (-2.35, 0, 0.6))
    place(
        "Terrain", "Kerb", kerb.box("Stone", (0.3, 5, 1.2), (0, -2.65, 0.6)).mesh(), (7.8, 5.8, 0)
    )


def _select(item: Any) -> None:
    for other in bpy.context.selected_objects:
        other.select_set(False)
    bpy.context.view_layer.objects.active = item
    item.select_set(True)
