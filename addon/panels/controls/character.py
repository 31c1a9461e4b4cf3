"""A character's settings, and the jumps that come of them."""

from __future__ import annotations

import math
from typing import Any

from ....engine import Body, Character
from ... import live
from ...read.physics import read_gravity
from ...read.text import name_of
from ...words import measure
from ..base import labelled
from .base import KindPanel


class RIGIDKIT_PT_character(KindPanel):
    bl_label = "Character"
    kind = "CHARACTER"

    def draw_settings(self, layout: Any, context: Any, obj: Any, group: Any) -> None:
        bounces = ("absorption",) * (group.rule == "BOUNCE")
        for names in (
            ("shape", "speed", "acceleration", "target"),
            ("rule", *bounces, "step_height", "slope_limit"),
            ("jump_height", "gravity_scale", "air_control"),
        ):
            column = layout.column()
            for name in names:
                column.prop(group, name)
            layout.separator()
        column = layout.column()
        column.prop(group, "push_force", text="Push (N)")
        column.prop(group, "use_turn")
        if group.use_turn:
            column.prop(group, "turn_rate", text="Turn (/s)")
        column.prop(group, "forward")

        model = live.model(context.scene)
        character, entry = model.controllers.get(name_of(obj)), model.body_of(obj)
        if isinstance(character, Character) and entry is not None:
            _draw_figures(layout.column(align=True), context.scene, character, entry.body)


def _draw_figures(layout: Any, scene: Any, character: Character, body: Body) -> None:
    """A level's gaps are laid out by the length of a running jump."""
    gravity = math.hypot(*read_gravity(scene))
    if (pull := gravity * body.gravity_scale) and character.jump_height:
        seconds = 2 * math.sqrt(2 * character.jump_height / pull)
        leap = measure(scene, character.speed * seconds, "LENGTH")
        labelled(layout, "Jump").label(text=f"{leap} in {seconds:.2f} s")
    labelled(layout, "Weighs").label(text=f"{body.mass:,.4g} kg")


CLASSES = (RIGIDKIT_PT_character,)
