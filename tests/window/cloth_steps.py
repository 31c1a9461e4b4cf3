"""The Cloth section and its preview under a real mouse and keyboard, on the cape sample."""

import addon_utils
import bpy
import numpy as np


def scenario(w):
    keeper = w.module("addon.cloth.keeper")
    cape = prepare(w)
    yield from w.maximise()
    yield from w.open_tab()
    yield from w.screenshot("section")
    before = state()
    for part in (playing, editing, saving, stopping):
        print("cloth:", part.__name__)
        yield from part(w, keeper)
    assert state() == before
    yield from cancelling(w, keeper)
    assert state() == before
    yield from exporting(w)
    assert state() == before
    yield from disabling(w, keeper, cape)


def prepare(w):
    cape = bpy.data.objects["Cape"]
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj == cape)
    bpy.context.view_layer.objects.active = cape
    with w.context(), bpy.context.temp_override(point_cache=cache()):
        bpy.ops.ptcache.bake(bake=True)
    with w.context():
        bpy.ops.view3d.view_selected()
        w.space.region_3d.view_distance *= 1.7
        bpy.ops.ed.undo_push(message="Baked")
    bpy.context.preferences.system.viewport_aa = "5"  # which keeps a picture until it is told
    return cape.name


def cache():
    modifiers = bpy.data.objects["Cape"].modifiers
    return next(each for each in modifiers if each.type == "CLOTH").point_cache


def state():
    objects = [(obj.name, obj.display_type, obj.visible_camera) for obj in bpy.data.objects]
    return objects, len(bpy.data.scenes), bpy.context.scene.frame_current


def view(w):
    """The middle of the viewport, without its words and its sidebar."""
    pixels = w.pixels("WINDOW").astype(float)
    return pixels[120:-80, 80 : -w.region("UI").width]


def made(w, keeper):
    yield from w.until(lambda: keeper.show() and not keeper.current().is_busy, "the clip")
    return keeper.show()


def begin(w):
    with w.context():
        bpy.ops.rigidkit.preview_clip("INVOKE_DEFAULT")


def playing(w, keeper):
    w.notes["rest"] = view(w)
    begin(w)
    show = yield from made(w, keeper)
    yield from w.until(lambda: show.frame > 0, "the clip to play")
    yield from w.move(w.middle())
    yield from w.key("SPACE")
    assert not show.playing and not w.window.screen.is_animation_playing
    show.pause_at(0)
    yield from w.screenshot("first")
    first = view(w)
    yield from w.key("LEFT_ARROW")
    assert show.frame == show.frames - 1
    yield from w.screenshot("seam")
    last = view(w)
    show.pause_at(show.frames // 2 + 3)
    yield from w.screenshot("middle")
    w.notes["over the seam"] = float(np.abs(last - first).mean())
    w.notes["to the middle"] = float(np.abs(view(w) - first).mean())
    assert not keeper.current().is_outdated


def editing(w, keeper):
    """A value that is typed in is followed, leaves the bake sound, and is one undo step."""
    earlier = keeper.show().clip
    yield from w.press("rigidkit_cloth_tolerance")
    yield from w.key("A", ctrl=True)
    for kind, letter in (("PERIOD", "."), ("ZERO", "0"), ("TWO", "2")):
        yield from w.event(kind, "PRESS", unicode=letter)
    yield from w.key("RET")
    yield from w.until(lambda: keeper.show().clip is not earlier, "the coarser clip")
    assert len(keeper.show().clip.targets) < len(earlier.targets)
    assert earlier.error < keeper.show().clip.error <= 0.02
    assert cache().is_baked and not cache().is_outdated and not keeper.current().is_outdated
    yield from w.screenshot("coarse")
    yield from w.move(w.middle())
    yield from w.key("Z", ctrl=True)
    yield from w.until(lambda: keeper.show().clip == earlier, "the first clip again")
    assert not cache().is_outdated


def saving(w, keeper):
    with w.context():
        bpy.ops.wm.save_as_mainfile(filepath=str(w.folder / "saved.blend"), copy=True)
    yield from w.turn()
    assert keeper.show() is not None


def stopping(w, keeper):
    yield from w.key("ESC")
    assert keeper.current() is None
    yield from w.screenshot("stopped")
    w.notes["back"] = float(np.abs(view(w) - w.notes.pop("rest")).mean())


def cancelling(w, keeper):
    """While a copy is simulated, no key but Esc is heard."""
    scene = bpy.context.scene
    scene.rigidkit_cloth_use_range, scene.rigidkit_cloth_frame_end = True, 5000  # past the bake
    begin(w)
    yield from w.until(lambda: keeper.current().is_simulating, "the simulation")
    yield from w.key("DEL")
    yield from w.screenshot("simulating")
    yield from w.key("ESC")
    assert keeper.current() is None
    scene.rigidkit_cloth_use_range = False


def exporting(w):
    """Export, too, simulates between the window's events, and hears no key but Esc meanwhile."""
    scene, operator = bpy.context.scene, w.module("addon.background").LongOperator
    for last, is_cancelled in ((5000, True), (cache().frame_end, False)):  # simulated, then baked
        scene.rigidkit_cloth_use_range, scene.rigidkit_cloth_frame_end = True, last
        with w.context():
            bpy.ops.rigidkit.export("INVOKE_DEFAULT", filepath=str(w.folder / "cape"))
        if is_cancelled:
            yield from w.until(lambda: operator.running.share, "the first frames")
            yield from w.key("DEL")
            yield from w.screenshot("exporting")
            yield from w.key("ESC")
        yield from w.until(lambda: operator.running is None, "the export to end")
        assert (w.folder / "cape.rkb").exists() != is_cancelled
        scene.rigidkit_cloth_use_range = False


def disabling(w, keeper, name):
    begin(w)
    yield from made(w, keeper)
    addon_utils.disable("bl_ext.user_default.rigidkit")
    yield from w.redraw()
    copy = bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert copy.display_type == "TEXTURED"
