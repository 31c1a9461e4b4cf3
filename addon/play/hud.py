"""What play mode writes over the view: the score, the timers and who is played."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ...exporter.scene import Scene
from ..preview import status
from ..preview.playables import Playable
from ..preview.run import Moment
from ..preview.score import collectibles_of
from ..preview.status import PLAIN, Colour, Hints

MOST_TIMERS = 3
_GOLD: Colour = (1.0, 0.85, 0.3, 1.0)
_NOTE: Colour = (0.8, 0.8, 0.8, 1.0)
_LARGE = 1.6  # times the usual size

Line = tuple[str, Colour]


class Board:
    def __init__(self, scene: Scene) -> None:
        self._collectibles = len(collectibles_of(scene))
        self._timers = [
            (entry.name, key, item)
            for entry in scene.entries
            for key, item in entry.properties.items()
            if item.type == "timer"
        ]

    def count(self, moment: Moment) -> str:
        total = self._collectibles
        return f"Collected {len(moment.score.collected)} of {total}" if total else ""

    def timers(self, moment: Moment, hero: str) -> list[Line]:
        """The hero's come first."""
        first = sorted(self._timers, key=lambda timer: timer[0] != hero)[:MOST_TIMERS]
        lines = [
            (f"{name}: {key} {item.at(moment.time):.1f} s", PLAIN) for name, key, item in first
        ]
        if rest := len(self._timers) - len(first):
            lines.append((f"and {rest:,} more", _NOTE))
        return lines


def about(hero: Playable, moment: Moment, has_fallen: bool = False) -> list[Line]:
    speed = float(np.linalg.norm(moment.velocities[hero.row]))
    pace = f"{speed * 3.6:.0f} km/h" if hero.drives else f"{speed:.1f} m/s"
    lines = [(f"{hero.name}  ·  {pace}", PLAIN)]
    if has_fallen:
        lines.insert(0, ("It is below the level: press R to start again", _GOLD))
    elif hero.controller is None and not hero.flies:
        lines.insert(0, ("To climb stairs, set its Controller to Character", _NOTE))
    return lines


def hints(hero: Playable | None, has_others: bool) -> Hints:
    if hero is not None and hero.drives:
        steering = [("", "WASD Drive"), ("EVENT_SPACEKEY", "Brake")]
    elif hero is not None and hero.flies:
        steering = [("", "WASD Fly"), ("EVENT_SPACEKEY", "Up"), ("EVENT_C", "Down")]
    else:
        steering = [("", "WASD Walk"), ("EVENT_SPACEKEY", "Jump"), ("EVENT_SHIFT", "Run")]
    return (
        *steering,
        ("MOUSE_RMB_DRAG", "Look"),
        *([("EVENT_TAB", "Next Body")] if has_others else []),
        ("EVENT_P", "Pause"),
        ("", "< > Seek"),
        ("EVENT_R", "Reset"),
        ("EVENT_ESC", "Stop"),
    )


def draw(board: Board, hero: Playable, moment: Moment, has_fallen: bool) -> None:
    """The score and the timers at the top, and the rest over the preview's own line."""
    context: Any = bpy.context
    status.draw_line(about(hero, moment, has_fallen))
    size, region = status.text_size(context), context.region
    middle = (status.covered(context, "TOOLS") + region.width - status.covered(context, "UI")) / 2
    bars = [bar for bar in context.area.regions if bar.type in ("HEADER", "TOOL_HEADER")]
    over = [bar.y - region.y for bar in bars if bar.alignment == "TOP" and bar.height > 1]
    y = min([region.height, *over])
    if count := board.count(moment):
        y -= 1.4 * _LARGE * size
        status.write(count, middle, y, _LARGE * size, _GOLD, centred=True)
    for text, colour in board.timers(moment, hero.name):
        y -= 1.6 * size
        status.write(text, middle, y, size, colour, centred=True)
