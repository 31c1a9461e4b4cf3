"""A scenario: checks a level with two faults, and mends them from the tab."""

import time

import bpy
import staging as s

RING = (255, 64, 51)


def scenario(window):
    yield from build(window)
    yield from cancel(window)
    yield from check(window)
    assert {("starts-inside", "Crate"), ("falls-out", "Barrel")} == set(rows(window))
    yield from window.screenshot("checked")
    yield from fix_and_undo(window)
    yield from silence_and_undo(window)
    yield from save_report(window)
    yield from export(window)


def build(window):
    with window.context():
        bpy.data.batch_remove(bpy.data.objects)
        s.body(s.cube("Floor", location=(0, 0, -0.5), scale=(8, 8, 1)), type="PASSIVE")
        s.body(s.cube("Crate", location=(0, 0, 0.3)), mass=50)
        s.body(s.cube("Barrel", location=(6, 0, 1)), mass=50)
        bpy.context.scene.rigidkit.export_check = True
        bpy.ops.wm.save_as_mainfile(filepath=str(window.folder / "level.blend"))
        bpy.ops.ed.undo_push()
    panels = window.module("addon.panels.findings")
    folded = panels.RIGIDKIT_PT_findings, panels.RIGIDKIT_PT_silenced
    for panel in reversed(folded):  # Python cannot unfold a panel, only register it unfolded
        bpy.utils.unregister_class(panel)
    for panel in folded:
        panel.bl_options = set()
        bpy.utils.register_class(panel)
    yield from window.maximise()
    yield from window.open_tab()


def listing(window):
    return window.module("addon.checking.listing").listing(bpy.context.scene)


def rows(window):
    return [(one.code, one.object) for one in listing(window).rows if one.severity != "note"]


def result(window):
    return window.module("addon.checking.results").last_result(bpy.context.scene)


def cancel(window):
    pipeline = window.module("exporter.pipeline")

    def endless(subject, earlier, progress):
        while True:
            progress(0.5)
            time.sleep(0.05)

    pipeline.check, real = endless, pipeline.check
    yield from window.press("rigidkit.check(")
    assert window.window.modal_operators
    yield from window.screenshot("checking")
    yield from window.press("rigidkit.cancel(")
    yield from window.until(lambda: not window.window.modal_operators, "the check to stop")
    assert result(window) is None
    pipeline.check = real


def check(window):
    before = result(window)
    yield from window.press("rigidkit.check(")
    yield from window.until(lambda: result(window) is not before, "the check", 60)
    yield from window.redraw()


def choose(window, name):
    index = [one.object for one in listing(window).rows].index(name)
    with window.context("UI"):
        bpy.context.window_manager.rigidkit_lists.finding = index
    yield from window.redraw()


def undo(window):
    yield from window.move(window.middle())
    yield from window.key("Z", ctrl=True)


def fix_and_undo(window):
    yield from choose(window, "Crate")
    assert bpy.context.view_layer.objects.active.name == "Crate"
    yield from window.screenshot("chosen")
    assert (abs(window.pixels("WINDOW").astype(int) - RING).max(axis=2) < 12).sum() > 40
    yield from window.press("rigidkit.fix(")
    assert abs(bpy.data.objects["Crate"].location.z - 0.5) < 0.005
    yield from window.until(lambda: listing(window).edits, "the result to be outdated")
    yield from window.screenshot("fixed")
    yield from undo(window)
    assert abs(bpy.data.objects["Crate"].location.z - 0.3) < 1e-6
    yield from window.until(lambda: not listing(window).edits, "the result to hold again")


def silence_and_undo(window):
    yield from choose(window, "Barrel")
    yield from window.press("rigidkit.silence(")
    yield from window.until(lambda: len(rows(window)) == 1, "the finding to go")
    yield from window.screenshot("silenced")
    yield from undo(window)
    yield from window.until(lambda: len(rows(window)) == 2, "the finding to return")


def save_report(window):
    manager = bpy.context.window_manager
    yield from window.press("rigidkit.save_report(")
    yield from window.until(lambda: len(manager.windows) == 2, "the file browser")
    yield from window.screenshot("browser")
    browser = manager.windows[1]
    with bpy.context.temp_override(window=browser, area=browser.screen.areas[0]):
        bpy.ops.file.execute()
    yield from window.until((window.folder / "level.html").exists, "the report")


def export(window):
    last_outcome = window.module("addon.exporting").last_outcome
    yield from window.press("rigidkit.export(")
    yield from window.until(lambda: last_outcome(bpy.context.scene), "the export to end")
    yield from window.move(window.point_at((0, 0, 0)))
    yield from window.screenshot("held_back")
