"""Play mode under a real keyboard and mouse, on the island level."""

import bpy
import numpy as np


def scenario(w):
    yield from w.open_tab()
    preview, own = w.module("addon.preview"), view_of(w)
    yield from w.press("rigidkit.play(")
    yield from w.until(lambda: preview.current().moment, "the first moment")
    for part in (walking, looking, losing_focus, going_back):
        print("play:", part.__name__)
        yield from part(w, preview.current())
    w.notes["played"] = drawn("Player").translation[:]
    w.notes["seconds"] = preview.current().moment.time
    yield from w.press("rigidkit.bake_run(")
    player = bpy.data.objects["Player"]
    yield from w.until(lambda: player.animation_data, "the bake")
    w.notes["views"] = own, view_of(w)
    bpy.context.scene.frame_set(round(player.animation_data.action.frame_range[1]))
    w.notes["baked"] = drawn("Player").translation[:]
    w.notes["frames"] = bpy.context.scene.frame_current - bpy.context.scene.frame_start
    w.notes["fps"] = bpy.context.scene.render.fps
    yield from w.screenshot("baked")


def view_of(w):
    view = w.space.region_3d
    return [*view.view_location, *view.view_rotation, view.view_distance, view.view_perspective]


def drawn(name):
    return bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world


def speed(session):
    return np.linalg.norm(session.moment.velocities[session.pilot.seat.hero.row])


def rest(w, session):
    yield from w.until(lambda: speed(session) < 0.01, "it to stop", 20)


def face(w, session, way):
    """Drag the view round until it looks along `way`."""
    x, y, _ = session.pilot.seat.chase.facing
    left = np.degrees(np.angle(complex(*way[:2]) / complex(x, y)))
    start = w.middle()
    yield from w.drag(start, (start[0] - left / 0.4, start[1]), "RIGHTMOUSE", steps=2)


def walking(w, session):
    """To the nearest coin."""
    session.player.set_speed(0.25)  # software draws a few frames a second
    start = drawn("Player").translation.copy()
    coins = (obj for obj in bpy.data.objects if obj.name.startswith("Coin"))
    coin = min(coins, key=lambda obj: (obj.location - start).length)
    yield from face(w, session, coin.location - start)
    yield from w.event("W", "PRESS")
    yield from w.until(lambda: coin.name in session.moment.score.collected, "the coin", 30)
    yield from w.event("W", "RELEASE")
    yield from rest(w, session)
    assert drawn(coin.name).median_scale < 1e-3
    assert abs(w.point_at(drawn("Player").translation)[0] - w.middle()[0]) < 60
    yield from w.screenshot("collected")
    height = drawn("Player").translation.z
    yield from w.key("SPACE")
    yield from w.until(lambda: drawn("Player").translation.z > height + 0.3, "the jump", 20)
    session.player.set_speed(1)
    yield from rest(w, session)


def looking(w, session):
    """A key that is let go in mid-orbit is not held for ever."""
    x, y = w.middle()
    view, keys = view_of(w), session.pilot.keys
    yield from w.drag((x, y), (x + 60, y - 20), "MIDDLEMOUSE", steps=2, release=False)
    yield from w.key("LEFT_ARROW")
    yield from w.event("MIDDLEMOUSE", "RELEASE")
    assert not keys.down and view_of(w)[3:7] != view[3:7]
    distance = w.space.region_3d.view_distance
    yield from w.event("WHEELUPMOUSE", "PRESS")
    yield from w.until(lambda: w.space.region_3d.view_distance < distance, "the zoom", 20)
    yield from rest(w, session)


def losing_focus(w, session):
    """Nor is one that is let go while a menu is open, or while another window is in front."""
    keys = session.pilot.keys
    session.player.set_speed(0.05)
    yield from w.event("S", "PRESS")
    assert keys.down == {"S"}
    yield from w.key("F3")
    yield from w.event("S", "RELEASE")
    yield from w.key("ESC")
    assert not keys.down and session.player is not None
    yield from w.event("S", "PRESS")
    yield from w.event("WINDOW_DEACTIVATE", "NOTHING")
    assert not keys.down
    yield from w.event("S", "RELEASE")
    session.player.set_speed(1)
    yield from rest(w, session)
    yield 0.3


def going_back(w, session):
    player = session.player
    yield from w.key("P")
    end = player.end
    yield from w.key("COMMA")
    yield from w.until(lambda: session.moment.tick == max(end - 60, 0), "the jump back", 20)
    player.seek(0)
    yield from w.until(lambda: session.moment.tick == 0, "the start", 20)
    assert all(drawn(obj.name).median_scale > 0.1 for obj in bpy.data.objects if "Coin" in obj.name)
    player.seek(end)
    yield from w.until(lambda: session.moment.tick == end, "the end")
    assert session.moment.score.collected
