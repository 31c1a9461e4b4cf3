"""What `screenshots.py` films. It runs inside Blender, on untagged.blend."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Sequence
from math import radians
from typing import Any

import bpy
from mathutils import Euler

Steps = Iterator[float | None]

RATE = 20  # frames a second
STILL = 21  # the frame of the preview that is the screenshot
TUMBLE, THROW, FLIGHT = 46, 14, 26  # frames
SWING = ((-1.2, -3.1, 0.34), (-2.2, -3.0, 2.6), (0.4, -2.0, 3.2))  # m: the chest's curve


class Film:
    def __init__(self, window: Any) -> None:
        self.window = window
        self.frames: list[dict[str, Any]] = window.notes.setdefault("frames", [])
        self._gate = threading.Semaphore(0)
        # The player waits for the camera, however slowly the window is drawn.
        run = window.module("addon.preview.run").Run
        advance = run.advance
        run.advance = lambda *arguments: self._gate.acquire() and advance(*arguments)
        window.module("addon.preview.player").Player.is_slowed = False
        self._keeper = window.module("addon.preview.keeper")
        self._keeper.TEXT_REFRESH = 0  # the figures change with the picture

    def take(self, seconds: float = 1 / RATE, *, pressed: bool = False) -> Steps:
        yield from self.window.screenshot(str(len(self.frames)))
        self.frames.append({"seconds": seconds, "pointer": self.window.pointer, "pressed": pressed})

    def press(self, button: str) -> Steps:
        yield from self.window.find(button)
        yield from self.take(0.4)
        yield from self.take(0.25, pressed=True)
        yield from self.window.key("LEFTMOUSE")

    def play_frame(self, *, pressed: bool = False) -> Steps:
        session = self._keeper.current()
        yield from self.window.until(lambda: session.moment, "the preview")
        ticks = round(session.player.tick_rate / RATE)
        goal = session.moment.tick + ticks
        self._gate.release(ticks)
        while session.player.moment.tick < goal:  # with Blender held up, so that it draws once
            assert session.player.error is None, session.player.error
            time.sleep(0.005)
        self._keeper.drive()
        yield from self.take(pressed=pressed)


def scenario(window: Any) -> Steps:
    film = Film(window)
    yield from _frame_the_yard(window)
    yield from film.take(0.6)
    for button, motion in (("rigidkit.auto(", "static"), ("role='PROP'", "dynamic")):
        yield from film.press(button)
        yield from _fitted(window, motion)
        yield from film.take(1.0)
    yield from film.press("rigidkit.preview(")
    for frame in range(TUMBLE):
        yield from film.play_frame()
        if frame == STILL:
            yield from window.screenshot("still")
    yield from _throw(window, film)
    yield from film.press("rigidkit.export(")
    yield from window.until((window.folder / "untagged.rkb").exists, "the export")
    yield from window.move(window.middle())
    yield from film.take(1.8)


def _frame_the_yard(window: Any) -> Steps:
    yield from window.maximise()
    space = window.space
    space.show_region_toolbar = space.show_region_tool_header = False
    space.overlay.show_cursor = space.overlay.show_object_origins = False
    space.region_3d.view_location, space.region_3d.view_distance = (1.7, -1.2, 0.3), 18.8
    space.region_3d.view_rotation = Euler((radians(62), 0, radians(-13))).to_quaternion()
    yield from window.open_tab()
    live = window.module("addon.live")
    yield from window.until(lambda: live.model(bpy.context.scene).is_ready, "the first look")


def _fitted(window: Any, motion: str) -> Steps:
    model = window.module("addon.live").model(bpy.context.scene)
    yield from window.until(lambda: model.counts[motion] and model.progress is None, "the fits")


def _throw(window: Any, film: Film) -> Steps:
    yield from window.move(window.point_at(SWING[0]))
    yield from window.event("LEFTMOUSE", "PRESS")
    for frame in range(THROW):
        yield from window.move(window.point_at(_on_curve(SWING, (frame + 1) / THROW)))
        yield from film.play_frame(pressed=True)
    yield from window.event("LEFTMOUSE", "RELEASE")
    for _ in range(FLIGHT):
        yield from film.play_frame()


def _on_curve(controls: Sequence[Sequence[float]], t: float) -> list[float]:
    """A point of a quadratic Bezier curve."""
    axes = zip(*controls, strict=True)
    return [(1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c for a, b, c in axes]
