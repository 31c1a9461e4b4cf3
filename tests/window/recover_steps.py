"""Recover under a real mouse, on an old game of one crate, one floor and one joint."""

import shutil
from pathlib import Path

import bpy


def scenario(w):
    notice = w.module("addon.recovering.notice")
    file = shutil.copy(Path(__file__).with_name("game.blend"), w.folder)
    with w.context():  # its own screen has no 3D view
        bpy.ops.wm.open_mainfile(filepath=str(file), load_ui=False)
    yield from w.turn()
    yield from w.maximise()
    yield from w.until(notice.is_waiting)  # the header asks, with the sidebar shut
    yield from w.screenshot("sign")
    with w.context():
        bpy.ops.wm.call_panel(name="RIGIDKIT_PT_recover")
    yield from w.screenshot("popover")
    yield from w.key("ESC")
    yield from w.open_tab()
    yield from w.screenshot("found")

    yield from w.press("rigidkit.recover(")
    w.notes["recovered"] = state()
    live = w.module("addon.live")
    yield from w.until(lambda: live.model(bpy.context.scene).counts["dynamic"])
    yield from w.screenshot("recovered")

    yield from w.move(w.middle())
    yield from w.key("Z", ctrl=True)
    w.notes["undone"] = state()
    assert notice.is_waiting()
    yield from w.press("rigidkit.recover(")
    w.notes["again"] = state()

    yield from w.press("wm.save_as_mainfile(")
    yield from w.until(offered_name)
    w.notes["offered"] = offered_name()


def offered_name():
    windows = bpy.context.window_manager.windows
    areas = (area for window in windows for area in window.screen.areas)
    browsers = (area.spaces[0].params for area in areas if area.type == "FILE_BROWSER")
    return next((browser.filename for browser in browsers if browser), "")


def state():
    objects = bpy.data.objects
    bodies = sorted(obj.name for obj in objects if obj.rigid_body)
    return [bodies, sum(bool(obj.rigid_body_constraint) for obj in objects)]
