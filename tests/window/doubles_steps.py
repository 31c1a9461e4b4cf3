"""What the preview draws itself, read back from the screen, and cloth under a real mouse."""

import bpy
import breakage as b
from mathutils import Quaternion


def scenario(w):
    bpy.data.batch_remove(list(bpy.data.objects))
    b.floor()
    b.brittle()
    b.sheet(location=(2, -0.5, 0.02))
    b.solid("Pond", "WATER", location=(-2.5, 0, 1), scale=(2, 2, 2))
    sunk = b.solid("Sunk", "TERRAIN", location=(-2.5, 0, 0.5))
    sunk.data.materials.append(b.paint("Red", (1, 0, 0, 1)))
    view = w.space.region_3d
    view.view_rotation, view.view_location, view.view_distance = Quaternion(), (0, 0, 0), 9
    w.space.overlay.show_overlays = False

    preview = w.module("addon.preview")
    with w.context():
        bpy.ops.rigidkit.preview("INVOKE_DEFAULT")
    yield from w.until(lambda: preview.current().moment, "the first moment")
    session = preview.current()
    session.player.seek(30)
    yield from w.until(lambda: session.moment.tick == 30, "the break")
    yield from w.screenshot("broken")
    places = {"cloth": (2.5, 0, 0), "piece": (0.3, 0.3, 1), "sunk": (-2.5, 0, 1)}
    w.notes["colors"] = {name: color_at(w, place) for name, place in places.items()}
    w.notes["whole"] = bpy.data.objects["Jar"].evaluated_get(graph()).matrix_world.median_scale

    yield from w.drag(w.point_at((2.5, 0, 0)), w.point_at((2.5, 2, 0)), release=False)
    yield from w.until(lambda: session.moment.soft[0].positions[:, 1].mean() > 1.3, "the drag", 30)
    yield from w.event("LEFTMOUSE", "RELEASE")
    w.notes["fault"] = session.fault
    yield from w.key("ESC")
    yield from w.screenshot("stopped")
    w.notes["afterwards"] = color_at(w, (2.5, 0, 0)), color_at(w, (2.5, 2, 0))


def graph():
    return bpy.context.evaluated_depsgraph_get()


def color_at(w, place):
    x, y = w.point_at(place)
    return w.pixels()[w.window.height - round(y), round(x)].tolist()
