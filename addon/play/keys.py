"""The steering keys, and which of them are down."""

from __future__ import annotations

from ...engine.values import Vector
from ..preview.steering import Steer

MEANINGS = {
    **dict.fromkeys(("W", "UP_ARROW"), "ahead"),
    **dict.fromkeys(("S", "DOWN_ARROW"), "back"),
    **dict.fromkeys(("A", "LEFT_ARROW"), "left"),
    **dict.fromkeys(("D", "RIGHT_ARROW"), "right"),
    "SPACE": "action",
    "C": "sink",
}


class Keys:
    def __init__(self) -> None:
        self.down: set[str] = set()  # Blender's names for them
        self.shift = False

    def steer(self, body: str, facing: Vector) -> Steer:
        wanted = {MEANINGS[key] for key in self.down}
        return Steer(
            body,
            ahead=("ahead" in wanted) - ("back" in wanted),
            right=("right" in wanted) - ("left" in wanted),
            facing=facing,
            hurry=self.shift,
            action="action" in wanted,
            sink="sink" in wanted,
        )
