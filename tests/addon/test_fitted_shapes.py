"""The shape factory from a scene in Blender to the simulation, and its work in the background."""

import threading

import numpy as np
import pytest
import staging as s

import surfaces
from rigidkit.engine import Body, Box, Capsule, Sphere
from rigidkit.exporter.pipeline import prepare

pytestmark = pytest.mark.usefixtures("bpy")


def modelled(name, points, faces):
    mesh = s.blender().data.meshes.new(name)
    mesh.from_pydata(np.asarray(points).tolist(), [], [list(map(int, face)) for face in faces])
    return s.add(name, mesh)


def exported():
    return prepare(s.read())[0]


def test_a_table_in_props_is_five_boxes_and_stands():
    table = surfaces.table()
    modelled("Table", table.points, table.triangles).rigidkit.role = "PROP"
    s.body(s.cube("Floor", location=(0, 0, -0.5), scale=(5, 5, 1)), type="PASSIVE")
    scene = exported()
    entry = next(entry for entry in scene.bodies if entry.name == "Table")
    assert entry.reason.startswith("5 boxes, ") and entry.error.worst < 0.002
    assert entry.body.mass == pytest.approx(500 * (1.6 * 0.8 * 0.04 + 4 * 0.06**2 * 0.71), rel=0.02)
    world = scene.world()
    world.step(1)
    assert world["Table"].position == pytest.approx((0, 0, 0), abs=0.002)


@pytest.mark.parametrize("choice", ["COMPOUND", "MESH"])
def test_a_ball_dropped_into_the_mug_stays_in_it(bpy, shared, choice):
    path = shared / "corpus/props/bullet/mug.obj"
    bpy.ops.wm.obj_import(filepath=str(path), forward_axis="Y", up_axis="Z")
    mug = s.body(bpy.context.selected_objects[0], collision_shape=choice, mass=0.3)
    points = np.array([vertex.co for vertex in mug.data.vertices])
    bottom, top = points[:, 2].min(), points[:, 2].max()
    rim = points[points[:, 2] > top - 1e-3, :2]
    middle, radius = (rim.min(axis=0) + rim.max(axis=0)) / 2, np.ptp(rim[:, 0]) / 2

    world = exported().world()
    world.add(Body(Box((2, 2, 1)), position=(0, 0, bottom - 0.5), motion="static"))
    start = (middle[0] + radius / 4, middle[1], top + 0.05)
    ball = world.add(Body(Sphere(radius / 4), position=start, mass=0.02))
    world.step(1.5)
    assert np.linalg.norm(ball.position[:2] - middle) < radius
    assert bottom + radius / 4 < ball.position[2] < bottom + 0.3 * (top - bottom)


@pytest.mark.parametrize("way", ["auto", "compound"])
def test_row_17_a_wall_with_a_door_is_three_parts_that_a_player_passes(bpy, way):
    """8 x 0.2 x 3 m, with a door of 0.9 x 2 m, as one closed mesh."""
    outline = [(-4, 0), (-0.45, 0), (-0.45, 2), (0.45, 2), (0.45, 0), (4, 0), (4, 3), (-4, 3)]
    points = [(x, y, z) for y in (-0.1, 0.1) for x, z in outline]
    sides = [(i, i + 8, (i + 1) % 8 + 8, (i + 1) % 8) for i in range(8)]
    wall = modelled("Wall", points, [range(8), range(15, 7, -1), *sides])
    if way == "auto":
        bpy.context.scene.rigidkit.auto = True
    else:
        s.body(wall, type="PASSIVE", collision_shape="COMPOUND")
    scene = exported()
    assert [type(each.shape) for each in scene.bodies[0].body.colliders] == [Box] * 3
    world, player = scene.world(), Capsule(0.4, 1.0)
    assert world.shapecast(player, (0, -2, 0.91), (0, 1, 0)) is None
    assert world.shapecast(player, (0.1, -2, 0.91), (0, 1, 0)) is not None


def test_a_job_reports_progress_and_stops_when_cancelled():
    from rigidkit.addon.background import Cancelled, Job

    halfway, go_on = threading.Event(), threading.Event()

    def work(progress):
        progress(1.5, 3)
        halfway.set()
        go_on.wait(10)
        progress(2, 3)

    job = Job(work)
    assert halfway.wait(10) and job.share == 0.5
    job.cancel()
    go_on.set()
    assert isinstance(job.result.exception(10), Cancelled)
