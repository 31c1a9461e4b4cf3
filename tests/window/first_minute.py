"""A scenario: a newcomer's way through untagged.blend, by mouse and keys, checked at each step."""

import bpy
import numpy as np

FRAMES = 48


def scenario(window):
    bpy.context.scene.frame_end = FRAMES
    shading = window.space.shading
    shading.show_shadows = shading.show_cavity = False  # dear to draw in software
    authored = channels()
    yield from press_auto(window)
    yield from mark_props(window)
    yield from preview(window)
    assert channels() == authored, "a preview never moves the file's own objects"
    yield from throw_the_chest(window)
    yield from save_while_it_runs(window)
    yield from stop(window)
    assert channels() == authored
    yield from bake(window)
    yield from undo(window)
    assert channels() == authored
    yield from export(window)
    yield from disable_while_it_runs(window)
    assert channels() == authored
    window.notes["props"] = {item.name: list(item.location) for item in clutter()}


def clutter():
    return bpy.data.collections["Clutter"].objects


def channels():
    names = ("location", "rotation_euler", "rotation_quaternion", "scale")
    return [[tuple(getattr(item, name)) for name in names] for item in bpy.data.objects]


def shown(name):
    """Where the viewport has the object."""
    graph = bpy.context.view_layer.depsgraph
    return bpy.data.objects[name].evaluated_get(graph).matrix_world.translation.copy()


def counted(window, static, dynamic):
    def is_so():
        model = window.module("addon.live").model(bpy.context.scene)
        found = model.counts["static"], model.counts["dynamic"]
        return model.is_ready and model.progress is None and found == (static, dynamic)

    yield from window.until(is_so, f"{static} static and {dynamic} dynamic bodies")


def picture(window):
    """The 3D view to the left of the sidebar, and below its text."""
    yield from window.redraw()
    yield 0.1
    pixels = window.pixels("WINDOW")
    return pixels[130:, : -window.region("UI").width - 80].astype(int)


def share_changed(before, after):
    return (np.abs(after - before).max(axis=2) > 40).mean()


def press_auto(window):
    yield from window.open_tab()
    yield from counted(window, 0, 0)
    bare = yield from picture(window)
    yield from window.press("rigidkit.auto(")
    yield from counted(window, sum(item.type == "MESH" for item in bpy.data.objects), 0)
    assert share_changed(bare, (yield from picture(window))) > 0.01, "colliders are outlined"


def mark_props(window):
    yield from window.press("role='PROP'")
    yield from counted(window, len(bpy.data.collections["Yard"].objects), len(clutter()))
    assert {item.rigidkit.role for item in clutter()} == {"PROP"}
    yield from window.screenshot("props")


def session(window):
    return window.module("addon.preview").current()


def start_preview(window):
    yield from window.press("rigidkit.preview(")
    yield from window.until(lambda: shown("Ball").z < 1, "the ball to come down the ramp")


def preview(window):
    before = yield from picture(window)
    yield from start_preview(window)
    yield from window.move(window.point_at((0, 0, -2)))
    yield from window.key("SPACE")
    assert not session(window).player.playing
    assert not window.window.screen.is_animation_playing, "the key was the preview's alone"
    assert share_changed(before, (yield from picture(window))) > 0.01, "the screen shows it"

    turned = window.space.region_3d.view_rotation.copy()
    x, y = window.pointer
    yield from window.drag((x, y), (x + 10, y), "MIDDLEMOUSE", steps=2)
    assert window.space.region_3d.view_rotation != turned, "the view orbits"

    yield from window.key("R")
    start = bpy.data.objects["Ball"].location
    yield from window.until(lambda: (shown("Ball") - start).length < 1e-5, "the reset")


def throw_the_chest(window):
    start = shown("Chest")
    above = (start.x, start.y, 2.5)
    yield from window.drag(window.point_at(start), window.point_at(above), release=False)
    yield from window.until(lambda: shown("Chest").z > 1.8, "the chest to follow the mouse")
    yield from window.screenshot("dragging")
    yield from window.event("LEFTMOUSE", "RELEASE")
    yield from window.until(lambda: shown("Chest").z < 0.8, "the chest to fall")


def save_while_it_runs(window):
    assert bpy.data.is_dirty
    yield from window.key("S", ctrl=True)
    yield from window.until(lambda: not bpy.data.is_dirty, "the file to be saved")


def stop(window):
    assert session(window) is not None
    yield from window.key("ESC")
    assert session(window) is None and not window.window.modal_operators
    for item in clutter():
        assert shown(item.name) == item.location, item.name


def bake(window):
    yield from window.scroll(4)
    yield from window.press("rigidkit.bake(")
    yield from window.until(lambda: all(item.animation_data for item in clutter()), "the keys")
    yield from window.turn()
    for item in clutter():
        assert tuple(item.animation_data.action.frame_range) == (1, FRAMES)
    bpy.context.scene.frame_set(5)
    fall = 9.81 * (4 / 24) ** 2 / 2
    assert abs(4 - fall - shown("Ball").z) < 0.01, "the ball falls freely from 4 m"
    bpy.context.scene.frame_set(1)


def undo(window):
    yield from window.move(window.point_at((0, 0, -2)))
    yield from window.key("Z", ctrl=True)
    assert not bpy.data.actions and not any(item.animation_data for item in clutter())
    assert {item.rigidkit.role for item in clutter()} == {"PROP"}, "only the bake was undone"


def export(window):
    yield from window.scroll(-4)
    yield from window.press("rigidkit.export(")
    yield from window.until((window.folder / "untagged.rkb").exists, "the exported file")
    yield from window.screenshot("exported")


def disable_while_it_runs(window):
    yield from start_preview(window)
    bpy.ops.preferences.addon_disable(module=window.module("addon").__package__.rpartition(".")[0])
    yield from window.move(window.point_at((0, 0, -2)))
    yield from window.redraw()
    assert not window.window.modal_operators
    assert shown("Ball") == bpy.data.objects["Ball"].location
