"""What is timed in a real window. The harness runs it inside Blender."""

from __future__ import annotations

import threading
import time
from collections.abc import Generator
from statistics import median
from typing import Any, TypeVar

import bpy
import stock
from clock import Clock

T = TypeVar("T")
Steps = Generator[float | None, None, T]

DRAWS = 40  # of the sidebar
MOVES = 15  # of the mouse, in one drag
TICKS = 4  # between the preview's frames, so that 100 of those see the pile fall and spread
PATIENCE = 300  # s


def scenario(window: Any) -> Steps[None]:
    clock = Clock()
    _watch_panels(clock)
    _watch_overlay(window, clock)
    window.notes["version"] = f"Blender {bpy.app.version_string}"
    if cubes := window.arguments["pile"]:
        stock.pile(cubes)
        yield from _look(window)
        window.notes["preview"] = yield from _preview(window, clock, window.arguments["frames"])
    window.notes["levels"] = []
    for count in window.arguments["levels"]:
        stock.level(count)
        yield from _look(window)
        panels = yield from _draw_panels(window, clock)
        move, release = yield from _drag_one(window, clock)
        figures = {"objects": count, "panels": panels, "move": move, "release": release}
        window.notes["levels"].append(figures)


def _look(window: Any) -> Steps[None]:
    yield from window.open_tab()
    window.module("addon.overlay").switch_on(bpy.context)
    yield from _quiet(window)


def _quiet(window: Any) -> Steps[None]:
    """Wait until the live model has no more to do, and is drawn."""
    keeper = window.module("addon.live.keeper")
    yield from window.until(
        lambda: not bpy.app.timers.is_registered(keeper.tick), "the live model", PATIENCE
    )
    model = keeper.model(bpy.context.scene)
    assert len(model.bodies) == len(bpy.context.scene.objects), model.error
    yield from window.redraw()


def _panels(base: type = bpy.types.Panel) -> set[Any]:
    found = {panel for child in base.__subclasses__() for panel in _panels(child)}
    is_ours = getattr(base, "bl_category", "") == "RigidKit" and "bl_rna" in vars(base)
    return found | {base} if is_ours else found


def _watch_panels(clock: Clock) -> None:
    """Time every panel, and unfold it, as a folded one is not drawn."""
    panels = sorted(_panels(), key=lambda panel: hasattr(panel, "bl_parent_id"))
    for panel in reversed(panels):
        bpy.utils.unregister_class(panel)
    for panel in panels:
        panel.bl_options = getattr(panel, "bl_options", set()) - {"DEFAULT_CLOSED"}
        bpy.utils.register_class(panel)
        for name in ("draw", "draw_header", "draw_header_preset"):
            if hasattr(panel, name):
                setattr(panel, name, _for_blender(clock.timed(getattr(panel, name), "panels")))
        if hasattr(panel, "poll"):
            panel.poll = classmethod(_for_blender(clock.timed(panel.poll.__func__, "panels")))


def _for_blender(method: Any) -> Any:
    """Blender counts a method's arguments, and crashes on `*arguments`."""
    return lambda owner, context: method(owner, context)


def _watch_overlay(window: Any, clock: Clock) -> None:
    """The handler, the timer, and all that the overlay does but tell the GPU to draw."""
    for module, name in (
        ("live.keeper", "_on_update"),
        ("live.keeper", "tick"),
        ("overlay.following", "live_picture"),
        ("overlay.following", "run_picture"),
    ):
        clock.watch(window.module(f"addon.{module}"), name, "overlay")
    clock.watch(window.module("addon.overlay.sheets").Page, "packed", "overlay")
    clock.watch(window.module("addon.overlay.painter").Painter, "_texture", "overlay")


def _draw_panels(window: Any, clock: Clock) -> Steps[float]:
    times = []
    for _ in range(DRAWS):
        clock.take()
        window.region("UI").tag_redraw()
        yield from window.turn()
        times.append(clock.take()["panels"])
    return median(times)


def _drag_one(window: Any, clock: Clock) -> Steps[tuple[float, float]]:
    """Seconds for each move of the mouse, and for all that follows the release."""
    item = bpy.context.view_layer.objects.active
    start, (x, y) = item.location.copy(), window.middle()
    yield from window.move((x, y))
    yield from window.key("G")
    times = []
    for step in range(1, MOVES + 1):
        clock.take()
        yield from window.move((x - 5 * step, y))
        times.append(clock.take()["overlay"])
    yield from window.key("RET")
    yield from _quiet(window)
    release = clock.take()["overlay"]
    shown = window.module("addon.live").model(bpy.context.scene).body_of(item).body.position
    assert item.location != start and max(map(abs, item.location - type(start)(shown))) < 1e-4
    return median(times), release


def _preview(window: Any, clock: Clock, frames: int) -> Steps[dict[str, float]]:
    """Mean seconds of the engine's step, and of each kind of other work in a frame of one tick."""
    keeper, run = window.module("addon.preview.keeper"), window.module("addon.preview.run").Run
    player_clock, gate = Clock(), threading.Semaphore(0)
    clock.watch(keeper, "drive", "showing")
    clock.watch(window.module("addon.preview.status"), "draw_line", "showing")
    player_clock.watch(window.module("engine").World, "step", "engine")
    player_clock.watch(run, "moment", "player")
    advance = player_clock.timed(run.advance, "player")
    # Software draws slowly, and the player would be at the end after a few frames.
    run.advance = lambda *arguments: gate.acquire() and advance(*arguments)

    with window.context():
        bpy.ops.rigidkit.preview()
    session = keeper.current()
    yield from window.until(lambda: session.moment, "the preview", PATIENCE)
    sidebar = yield from _draw_panels(window, clock)
    window.space.show_region_ui = False  # it is counted at its own rate instead
    yield from window.turn()
    clock.take(), player_clock.take()
    for _ in range(frames):
        yield from _show_later_tick(window, session, gate)
    shown, played = clock.take(), player_clock.take()
    ticks, rate = session.moment.tick, session.player.tick_rate
    yield from window.key("ESC")
    gate.release()
    return {
        "engine": played["engine"] / ticks,
        "player": played["player"] / ticks,
        "showing": shown["showing"] / frames,
        "overlay": shown["overlay"] / frames,
        "sidebar": sidebar / (keeper.TEXT_REFRESH * rate),
    }


def _show_later_tick(window: Any, session: Any, gate: threading.Semaphore) -> Steps[None]:
    goal = session.moment.tick + TICKS
    gate.release(TICKS)
    while session.player.moment.tick < goal:  # with Blender held up, so that it shows one frame
        assert session.player.error is None, session.player.error
        time.sleep(0.005)
    yield from window.until(lambda: session.moment.tick == goal, "the frame")
    yield from window.turn()
