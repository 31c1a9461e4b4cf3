"""The preview under a real mouse and keyboard, and all that can happen to Blender meanwhile."""

import threading

import addon_utils
import bpy
import numpy as np
from mathutils import Matrix, Quaternion

HOME = (0, 0, 2)


def scenario(w):
    build(w)
    yield from w.open_tab()
    for part in (looks, keys_and_buttons, throwing, saving, heavy, endings, disabling):
        print("preview:", part.__name__)
        yield from part(w, w.module("addon.preview"))


def build(w):
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.type == "MESH"])
    with w.context():
        bpy.ops.mesh.primitive_cube_add(location=(0, 0, -0.5), scale=(40, 40, 0.5))
        bpy.context.object.rigidkit.role = "TERRAIN"
        bpy.ops.mesh.primitive_cube_add(location=HOME)
        crate = bpy.context.object
        crate.name, crate.rigidkit.role, crate.rigidkit.angular_velocity = (
            "Crate",
            "PROP",
            (9, 0, 0),
        )
        bpy.ops.object.select_all(action="DESELECT")
        bpy.ops.ed.undo_push(message="Built")
    bpy.context.view_layer.objects.active = None


def drawn():
    crate = bpy.data.objects["Crate"]
    return crate.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world.copy()


def assert_home(preview):
    assert not preview.is_running()
    assert drawn() == bpy.data.objects["Crate"].matrix_basis == Matrix.Translation(HOME)


def begin(w, preview):
    with w.context():
        bpy.ops.rigidkit.preview("INVOKE_DEFAULT")
    yield from w.move(w.middle())
    yield from w.until(lambda: drawn() != Matrix.Translation(HOME), "the crate to move")
    return preview.current()


def reach(w, session, tick):
    player = session.player
    yield from w.until(lambda: player.goal is None and session.moment.tick == tick, f"tick {tick}")


def settled_picture(w):
    """Around the crate, once Blender has stopped smoothing it."""
    for _ in range(6):
        yield from w.redraw()
    yield 0.2
    x, y = (round(value) for value in w.point_at(HOME))
    row = w.window.height - y
    return w.pixels()[row - 70 : row + 70, x - 70 : x + 70].astype(int)


def looks(w, preview):
    """In mid-tumble, the crate looks as it does when it is really put there."""
    system = bpy.context.preferences.system
    usual, system.viewport_aa, w.space.overlay.show_overlays = system.viewport_aa, "5", False
    at_home = yield from settled_picture(w)
    session = yield from begin(w, preview)
    session.player.seek(16)
    yield from reach(w, session, 16)
    previewed = yield from settled_picture(w)
    row = [entry.name for entry in session.scene.bodies].index("Crate")
    (x, y, z, s), position = session.moment.rotations[row], session.moment.positions[row]
    yield from w.key("ESC")
    assert_home(preview)
    restored = yield from settled_picture(w)
    crate = bpy.data.objects["Crate"]
    crate.matrix_basis = Matrix.LocRotScale(position, Quaternion((s, x, y, z)), None)
    placed = yield from settled_picture(w)
    crate.matrix_basis = Matrix.Translation(HOME)
    pairs = {"moved": (previewed, at_home), "lit": (previewed, placed), "back": (restored, at_home)}
    w.notes["differences"] = {key: np.abs(a - b).mean() for key, (a, b) in pairs.items()}
    system.viewport_aa, w.space.overlay.show_overlays = usual, True


def keys_and_buttons(w, preview):
    session = yield from begin(w, preview)
    player = session.player
    yield from w.key("SPACE")
    assert not player.playing and not w.window.screen.is_animation_playing
    yield from w.key("R")
    yield from reach(w, session, 0)
    for key, shift, tick in ("RIGHT_ARROW", True, 60), ("LEFT_ARROW", False, 59):
        yield from w.key(key, shift=shift)
        yield from reach(w, session, tick)
    yield from w.key("DOWN_ARROW")
    sliders = bpy.context.window_manager.rigidkit_preview
    yield from w.until(lambda: sliders.speed == player.speed == 0.5, "half speed")
    sliders.position, sliders.speed = 25, 1
    yield from reach(w, session, 15)
    yield from w.press("action='RESET'")
    yield from w.until(lambda: preview.current().moment and not preview.current().moment.tick)
    assert preview.current() is session, "nothing was edited, so nothing is read again"
    view = w.space.region_3d.view_rotation.copy()
    x, y = w.middle()
    yield from w.drag((x, y), (x + 30, y), "MIDDLEMOUSE")
    assert w.space.region_3d.view_rotation != view and preview.is_running()


def throwing(w, preview):
    session = preview.current()
    session.player.seek(240)
    yield from reach(w, session, 240)
    rest = drawn().translation
    x, y = w.point_at(rest)
    yield from w.drag((x, y), (x - 60, y + 140), release=False)
    yield from w.until(lambda: drawn().translation.z > rest.z + 1.5, "the crate to be lifted")
    yield from w.until(lambda: np.allclose(*session.moment.grab, atol=0.02), "the hand to arrive")
    assert np.allclose(w.point_at(session.moment.grab[0]), w.pointer, atol=3)
    yield from w.screenshot("holding")
    yield from w.event("LEFTMOUSE", "RELEASE")
    yield from w.until(lambda: drawn().translation.z < rest.z + 1, "the crate to fall")
    assert not bpy.context.selected_objects


def saving(w, preview):
    with w.context():
        bpy.ops.wm.save_as_mainfile(filepath=str(w.folder / "saved.blend"))
    yield from w.key("SPACE", ctrl=True)  # maximises the view
    yield from w.key("SPACE", ctrl=True)
    assert preview.is_running() and drawn() != Matrix.Translation(HOME)
    yield from w.key("ESC")
    assert_home(preview)


def heavy(w, preview):
    """Esc works in the middle of a tick, however long that takes."""
    session = yield from begin(w, preview)
    run = w.module("addon.preview.run").Run
    gate, inside, advance = threading.Event(), threading.Event(), run.advance
    wait = [0.2]

    def slow(*arguments):
        if wait[0] > 1:
            inside.set()
        gate.wait(wait[0])
        return advance(*arguments)

    run.advance = slow
    warnings = w.module("addon.preview.status").warnings
    yield from w.until(lambda: "Too heavy" in "".join(warnings(session)), "the warning")
    yield from w.screenshot("heavy")
    wait[0] = 100
    yield from w.until(inside.is_set, "a long tick")
    yield from w.key("ESC")
    assert_home(preview)
    run.advance = advance
    gate.set()


def endings(w, preview):
    def play():
        bpy.ops.screen.animation_play()

    def switch_scene():
        w.window.scene = bpy.data.scenes.new("Other")

    def switch_workspace():
        w.window.workspace = bpy.data.workspaces["UV Editing"]
        yield from w.redraw()
        w.area.type = "CONSOLE"  # its only 3D view

    def render():
        scene.render.engine, scene.render.resolution_percentage = "BLENDER_WORKBENCH", 4
        bpy.context.preferences.view.render_display_type = "NONE"
        bpy.ops.render.render("INVOKE_DEFAULT")

    def load():
        bpy.ops.wm.open_mainfile(filepath=str(w.folder / "saved.blend"), load_ui=False)

    yield from begin(w, preview)
    yield from w.key("Z", ctrl=True)
    assert not preview.is_running()
    yield from w.key("Z", ctrl=True, shift=True)
    assert_home(preview)
    for ending in (play, switch_scene, switch_workspace, render, load):
        name, workspace = w.window.scene.name, w.window.workspace.name
        scene = w.window.scene
        yield from begin(w, preview)
        with bpy.context.temp_override(window=w.window):
            steps = ending()
        yield from steps or ()
        yield from w.until(lambda: not preview.is_running(), ending.__name__)
        yield from w.until(lambda: not bpy.app.is_job_running("RENDER"), "the render")
        with bpy.context.temp_override(window=w.window):
            if w.window.screen.is_animation_playing:
                bpy.ops.screen.animation_cancel()
        w.window.scene, w.window.workspace = bpy.data.scenes[name], bpy.data.workspaces[workspace]
        yield from w.redraw()
        assert_home(preview)


def disabling(w, preview):
    yield from begin(w, preview)
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    yield from w.until(lambda: preview.current().is_outdated, "the deletion to be seen")
    addon_utils.disable("bl_ext.user_default.rigidkit", default_set=True)
    yield from w.key("ESC")
    yield from w.redraw()
    assert_home(preview)
