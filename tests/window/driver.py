"""Runs inside Blender: steps the scenario from a timer, and gives it a mouse and a keyboard.

A scenario yields seconds to wait, or nothing for one turn of Blender's event loop. Each method of
Window that takes time is a generator: call it with `yield from`. Points are in the window's pixels,
from its bottom left.
"""

import faulthandler
import importlib
import json
import sys
import time
import traceback
from pathlib import Path

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d

JOB = Path(__file__).parent
sys.path.insert(0, str(JOB))
screen = importlib.import_module("screen")

ROW = 18  # pixels between probes: a little under a button's height
COLUMNS = (0.45, 0.2, 0.75, 0.1, 0.32, 0.6, 0.85)  # where the sidebar is probed, by its width


class Window:
    def __init__(self):
        self.folder = JOB / "out"  # holds the .blend; all that is written here is handed back
        self.arguments = json.loads((JOB / "arguments.json").read_text(encoding="utf-8"))
        self.notes = {}  # handed back as JSON
        self.pointer = (0, 0)
        self._places = {}  # where each button was last found

    # Blender's objects are looked up each time, as undo and loading replace them.
    @property
    def window(self):
        return bpy.context.window_manager.windows[0]

    @property
    def area(self):
        views = (area for area in self.window.screen.areas if area.type == "VIEW_3D")
        return max(views, key=lambda area: area.width * area.height)

    @property
    def space(self):
        return self.area.spaces.active

    def region(self, kind="WINDOW"):
        return next(region for region in self.area.regions if region.type == kind)

    def context(self, kind="WINDOW"):
        """`with window.context():` calls operators as if from the 3D view."""
        return bpy.context.temp_override(
            window=self.window, area=self.area, region=self.region(kind)
        )

    def module(self, name):
        """A module of the installed extension, such as "addon.preview"."""
        return importlib.import_module(f"bl_ext.user_default.rigidkit.{name}")

    def until(self, condition, what="the condition", seconds=120):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
            yield 0.05
        return result

    def turn(self):
        """Wait until the events so far are handled, and what they changed is on the screen."""
        yield
        yield

    def redraw(self):
        for area in self.window.screen.areas:
            area.tag_redraw()
        yield from self.turn()

    def maximise(self):
        """Give the whole window to the 3D view."""
        with self.context():
            bpy.ops.screen.screen_full_area()
        yield from self.turn()

    def open_tab(self, name="RigidKit"):
        if not self.space.show_region_ui:
            yield from self.move(self.middle())
            yield from self.key("N")
        yield from self.redraw()  # the tabs exist only once they have been drawn
        self.region("UI").active_panel_category = name
        yield from self.redraw()

    def middle(self, kind="WINDOW"):
        region = self.region(kind)
        return region.x + region.width // 2, region.y + region.height // 2

    def point_at(self, location):
        """Where the 3D view shows a point of the world."""
        region = self.region()
        x, y = location_3d_to_region_2d(region, self.space.region_3d, location)
        return region.x + x, region.y + y

    def event(self, kind, value, **modifiers):
        x, y = self.pointer
        self.window.event_simulate(kind, value, x=x, y=y, **modifiers)
        yield from self.turn()

    def move(self, point):
        self.pointer = round(point[0]), round(point[1])
        yield from self.event("MOUSEMOVE", "NOTHING")

    def key(self, kind, **modifiers):
        """Press and release a key or a mouse button, as in `key("Z", ctrl=True)`."""
        yield from self.event(kind, "PRESS", **modifiers)
        yield from self.event(kind, "RELEASE", **modifiers)

    def click(self, point, button="LEFTMOUSE", **modifiers):
        yield from self.move(point)
        yield from self.key(button, **modifiers)

    def drag(self, start, end, button="LEFTMOUSE", *, steps=4, release=True):
        yield from self.move(start)
        yield from self.event(button, "PRESS")
        for step in range(1, steps + 1):
            yield from self.move(
                [a + (b - a) * step / steps for a, b in zip(start, end, strict=True)]
            )
        if release:
            yield from self.event(button, "RELEASE")

    def scroll(self, pages):
        """Scroll the sidebar down, or with a negative number up."""
        region = self.region("UI")
        yield from self.move((region.x + region.width / 2, region.y + region.height - ROW))
        for _ in range(abs(pages)):
            yield from self.key("PAGE_DOWN" if pages > 0 else "PAGE_UP")

    def hovered(self):
        """The sidebar's button under the pointer: its call, or its property's path, or ""."""
        with self.context("UI"):
            if bpy.ops.ui.copy_python_command_button.poll():
                bpy.ops.ui.copy_python_command_button()
                return bpy.context.window_manager.clipboard
            found = bpy.context.property
            return found[1] if found else ""

    def find(self, text):
        """The point of the sidebar's button whose `hovered` holds `text`, such as "rigidkit.auto(".

        Python cannot ask where a button is, so this moves the pointer until it is over it.
        """
        region = self.region("UI")
        known = [point for seen, point in self._places.items() if text in seen]
        rows = range(region.y + region.height - ROW, region.y, -ROW)
        probes = [(region.x + share * region.width, y) for share in COLUMNS for y in rows]
        for point in (*known, *probes):
            yield from self.move(point)
            seen = self.hovered()
            self._places[seen] = point
            if text in seen:
                return point
        raise AssertionError(f"the sidebar shows no {text}, only {sorted(self._places)}")

    def press(self, text):
        """Click the button that `find` finds."""
        yield from self.find(text)
        yield from self.key("LEFTMOUSE")

    def pixels(self, kind=None):
        """What the screen or a region of the 3D view shows now: (height, width, 3), top first."""
        pixels = screen.read_xwd(JOB / "Xvfb_screen0")
        if kind is None:
            return pixels
        region = self.region(kind)
        bottom = self.window.height - region.y
        return pixels[bottom - region.height : bottom, region.x : region.x + region.width]

    def screenshot(self, name, kind=None):
        yield from self.redraw()
        yield 0.05  # the X server shows a frame a moment after Blender has sent it
        screen.write_png(self.folder / f"{name}.png", self.pixels(kind))


def _steps(window):
    try:
        yield from window.turn()
        yield from window.move(window.middle())
        yield from importlib.import_module("scenario").scenario(window)
        (window.folder / "notes.json").write_text(json.dumps(window.notes), encoding="utf-8")
    except Exception:
        traceback.print_exc()
        screen.write_png(window.folder / "failure.png", window.pixels())
    with bpy.context.temp_override(window=window.window):
        bpy.ops.wm.quit_blender()


def main():
    sys.stdout.reconfigure(line_buffering=True)
    faulthandler.enable()  # so that a crash shows where Python was
    view = bpy.context.preferences.view
    view.show_splash = view.show_tooltips = view.use_save_prompt = False
    view.smooth_view = 0
    bpy.context.preferences.system.viewport_aa = "FXAA"  # the default draws each frame many times
    steps = _steps(Window())
    waits = (seconds or 0.0 for seconds in steps)
    bpy.app.timers.register(lambda: next(waits, None), persistent=True)


main()
