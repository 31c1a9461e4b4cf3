"""Situations that other tools get wrong, from a scene built in Blender to the Scene and beyond."""

import math
import re
from collections import Counter

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from hand_built import Result, collider_points, enclosed_volume, span, to_world
from rigidkit.engine import Box, Capsule, Hull, TriangleMesh
from rigidkit.exporter.assembly import assemble
from rigidkit.exporter.settings import Settings


class Studio:
    """Builds a scene as an artist would, and exports it."""

    def __init__(self, bpy, folder):
        self.bpy, self.folder = bpy, folder

    def add(self, name, primitive="cube", shape=None, passive=False, **arguments):
        if primitive == "cube":
            arguments.setdefault("size", 1)
        getattr(self.bpy.ops.mesh, f"primitive_{primitive}_add")(**arguments)
        obj = self.bpy.context.object
        obj.name = name
        if shape:
            self.bpy.ops.rigidbody.object_add(type="PASSIVE" if passive else "ACTIVE")
            obj.rigid_body.collision_shape = shape
        return obj

    def empty(self, name, location=(0, 0, 0), scale=(1, 1, 1)):
        obj = self.bpy.data.objects.new(name, None)
        obj.location, obj.scale = location, scale
        self.bpy.context.scene.collection.objects.link(obj)
        return obj

    def floor(self, shape):
        floor = self.add("Floor", shape=shape, passive=True, location=(0, 0, -0.5))
        floor.scale = (10, 10, 1)

    def export(self):
        from rigidkit.addon.read import read

        return Result(*assemble(read(self.bpy.context.scene), Settings()))

    def save(self, name):
        path = self.folder / f"{name}.blend"
        self.bpy.ops.wm.save_as_mainfile(filepath=str(path))
        return path

    def export_reopened(self):
        from rigidkit.addon.files import read_file

        return Result(*assemble(read_file(self.save("level")), Settings()))


@pytest.fixture
def studio(bpy, tmp_path):
    return Studio(bpy, tmp_path)


def shift(obj, offset):
    for vertex in obj.data.vertices:
        vertex.co = np.add(vertex.co, offset)


def reported_metres(finding):
    number, unit = re.search(r"up to ([0-9.]+) (mm?)\b", finding.message).groups()
    return float(number) / (1000 if unit == "mm" else 1)


def resting_height(result, name):
    world = result.scene.world()
    world.step(3)
    assert world[name].asleep
    return world[name].position[2]


def test_a_box_with_its_origin_at_its_base_rests_on_the_floor(studio):
    studio.floor("BOX")
    shift(studio.add("Crate", shape="BOX", location=(0, 0, 1)), (0, 0, 0.5))
    result = studio.export()
    (collider,) = result["Crate"].colliders
    assert (collider.shape, collider.position) == (Box((1, 1, 1)), (0, 0, 0.5))
    assert result.codes == ["shape-off-origin"]
    assert resting_height(result, "Crate") == pytest.approx(0, abs=0.002)


def test_a_pyramids_mass_and_centre_come_from_its_density(studio):
    pyramid = studio.add("Pyramid", "cone", "CONVEX_HULL", vertices=4, radius1=2**0.5, depth=1)
    shift(pyramid, (0, 0, 0.5))
    pyramid.location = (1, 2, 3)
    pyramid.rigidkit.use_density, pyramid.rigidkit.density = True, 1000
    body = studio.export()["Pyramid"]
    assert body.mass == pytest.approx(1000 * 2 * 2 * 1 / 3)
    assert body.center_of_mass == pytest.approx((0, 0, 0.25), abs=1e-6)
    assert body.position == (1, 2, 3)


def test_a_child_parented_keeping_its_transform_stays_put(studio, bpy):
    parent = studio.empty("Parent", (0, 0, 3))
    child = studio.add("Child", shape="BOX", location=(0, 0, 5))
    bpy.context.view_layer.objects.active = parent
    bpy.ops.object.parent_set(keep_transform=True)
    assert child.parent == parent
    assert studio.export()["Child"].position == (0, 0, 5)


def test_a_parents_scale_moves_and_sizes_its_child(studio):
    child = studio.add("Child", shape="BOX", location=(1, 0, 0))
    child.parent = studio.empty("Parent", scale=(2, 2, 2))
    result = studio.export()
    assert (result["Child"].position, result.shapes("Child")) == ((2, 0, 0), [Box((2, 2, 2))])


@pytest.mark.parametrize("shape", ["BOX", "CONVEX_HULL"])
def test_a_sheared_cube_is_a_hull(studio, shape):
    child = studio.add("Child", shape=shape, rotation=(0, 0, math.pi / 4))
    child.parent = studio.empty("Parent", scale=(2, 1, 1))
    result = studio.export()
    (hull,) = result.shapes("Child")
    points = collider_points(result["Child"])
    assert isinstance(hull, Hull) and len(points) == 8
    assert ConvexHull(points).volume == pytest.approx(2, rel=1e-5)
    assert np.ptp(points, axis=0) == pytest.approx((8**0.5, 2**0.5, 1), rel=1e-5)


def test_a_mirrored_mesh_faces_outward(studio):
    cube = studio.add("Cube", shape="MESH", passive=True)
    shift(cube, (1, 0, 0))
    cube.scale = (-1, 1, 1)
    result = studio.export()
    body, visual, (mesh,) = result["Cube"], result.bodies["Cube"].visual, result.shapes("Cube")
    assert isinstance(mesh, TriangleMesh) and body.rotation == (0, 0, 0, 1)
    expected = [-1.5, -0.5, -0.5, -0.5, 0.5, 0.5]
    assert span(collider_points(body)) == span(to_world(body, visual.positions)) == expected
    assert enclosed_volume(mesh.points, mesh.triangles) == pytest.approx(1)
    assert enclosed_volume(visual.positions, visual.triangles) == pytest.approx(1)
    assert ((visual.positions - (-1, 0, 0)) * visual.normals).sum(axis=1) == pytest.approx(0.5)


def test_the_unit_scale_gives_metres_and_leaves_gravity_alone(studio, bpy):
    bpy.context.scene.unit_settings.scale_length = 0.01
    studio.add("Cube", shape="BOX", size=100, location=(300, 0, 0))
    result = studio.export()
    assert (result["Cube"].position, result.shapes("Cube")) == ((3, 0, 0), [Box((1, 1, 1))])
    assert np.ptp(result.bodies["Cube"].visual.positions, axis=0) == pytest.approx((1, 1, 1))
    assert result.scene.settings.gravity == (0, 0, -9.81)


def test_a_capsule_follows_a_mesh_that_lies_along_x(studio):
    pill = studio.add("Pill", "uv_sphere", "CAPSULE", radius=0.25, ring_count=16)
    for vertex in pill.data.vertices:
        x, y, z = vertex.co
        vertex.co = (z + (0.75 if z > -1e-6 else -0.75), y, -x)
    result = studio.export()
    (capsule,) = result.shapes("Pill")
    assert isinstance(capsule, Capsule)
    assert (capsule.radius, capsule.height) == pytest.approx((0.25, 1.5), abs=1e-4)
    assert np.ptp(collider_points(result["Pill"]), axis=0) == pytest.approx((2, 0.5, 0.5), abs=1e-4)
    assert result.codes == ["shape-turned"]


@pytest.mark.parametrize("linked", [False, True])
def test_each_instance_of_a_collection_is_one_body(studio, bpy, linked):
    crate = studio.add("Crate", shape="BOX", location=(1, 0, 0))
    kit = bpy.data.collections.new("Kit")
    kit.objects.link(crate)
    kit.instance_offset, kit.use_fake_user = (1, 0, 0), True
    bpy.context.scene.collection.objects.unlink(crate)
    if linked:
        library = studio.save("library")
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        with bpy.data.libraries.load(str(library), link=True) as (_, loaded):
            loaded.collections = ["Kit"]
        (kit,) = loaded.collections
    for name, x, size in (("Near", 10, 1), ("Far", 20, 2)):
        instancer = studio.empty(name, (x, 0, 0), (size, size, size))
        instancer.instance_type, instancer.instance_collection = "COLLECTION", kit

    result = studio.export_reopened()
    assert len(result.scene.bodies) == 2
    assert {name: (result[name].position, result.shapes(name)) for name in result.bodies} == {
        "Near/Crate": ((10, 0, 0), [Box((1, 1, 1))]),
        "Far/Crate": ((20, 0, 0), [Box((2, 2, 2))]),
    }


@pytest.mark.parametrize("eye", [True, False])
def test_a_physics_decimate_shapes_only_the_collider(studio, eye):
    ball = studio.add("Ball", "uv_sphere", "MESH", passive=True)
    decimate = ball.modifiers.new("physics", "DECIMATE")
    decimate.ratio, decimate.show_viewport = 0.1, eye
    result = studio.export()
    assert [len(shape.triangles) for shape in result.shapes("Ball")] == [96]
    assert len(result.bodies["Ball"].visual.triangles) == 960


def test_a_decimate_that_ruins_a_cube_is_reported_with_its_error(studio, bpy):
    cube = studio.add("Cube", shape="MESH", passive=True)
    cube.modifiers.new("physics", "DECIMATE").ratio = 0.1
    left = cube.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    a, b, c = (np.array(left.vertices[i].co) for i in left.loop_triangles[0].vertices)
    normal = np.cross(b - a, c - a) / np.linalg.norm(np.cross(b - a, c - a))
    off_plane = max(abs((np.array(vertex.co) - a) @ normal) for vertex in cube.data.vertices)

    finding = studio.export().finding("decimate-error")
    assert finding.object == "Cube" and "leaves 2 of 12 triangles" in finding.message
    assert 0.99 * off_plane <= reported_metres(finding) <= 3**0.5


def test_an_object_disabled_in_viewports_keeps_its_place_and_modifiers(studio):
    cube = studio.add("Row", shape="MESH", passive=True, location=(5, 0, 0))
    cube.modifiers.new("Array", "ARRAY").count = 3
    cube.modifiers["Array"].relative_offset_displace = (1.5, 0, 0)
    cube.rigid_body.mesh_source, cube.hide_viewport = "FINAL", True
    result = studio.export_reopened()
    assert result["Row"].position == (5, 0, 0)
    assert [len(shape.triangles) for shape in result.shapes("Row")] == [36]
    assert len(result.bodies["Row"].visual.triangles) == 36


def test_a_file_saved_in_mid_fall_exports_the_start_pose(studio, bpy):
    cube, scene = studio.add("Cube", shape="BOX", location=(0, 0, 5)), bpy.context.scene
    cache = scene.rigidbody_world.point_cache
    cache.frame_end = 30
    with bpy.context.temp_override(point_cache=cache):
        bpy.ops.ptcache.bake(bake=True)
    scene.frame_set(20)
    assert cube.matrix_world.translation.z < 3
    assert studio.export_reopened()["Cube"].position == (0, 0, 5)


def test_a_hull_is_cut_to_its_budget_with_its_error(studio):
    rock = studio.add("Rock", "ico_sphere", "CONVEX_HULL", subdivisions=4)
    assert len(rock.data.vertices) == 642
    result = studio.export()
    (hull,) = result.shapes("Rock")
    assert 4 <= len(hull.points) <= 32
    (finding,) = result.findings
    planes = ConvexHull(collider_points(result["Rock"])).equations
    points = np.array([vertex.co for vertex in rock.data.vertices])
    sticks_out = (points @ planes[:, :3].T + planes[:, 3]).max()
    assert finding.object == "Rock"
    assert reported_metres(finding) == pytest.approx(sticks_out, rel=0.1)


def test_a_flat_shaded_cube_is_a_closed_hull_of_eight_vertices(studio):
    cube = studio.add("Cube", shape="CONVEX_HULL")
    cube.modifiers.new("Split", "EDGE_SPLIT")  # 24 vertices, as an imported cube has
    cube.rigid_body.mesh_source = "FINAL"
    (hull,) = studio.export().shapes("Cube")
    assert (len(hull.points), len(hull.triangles)) == (8, 12)
    triangles = hull.triangles.tolist()
    edges = Counter(edge for a, b, c in triangles for edge in ((a, b), (b, c), (c, a)))
    assert all(count == edges[b, a] == 1 for (a, b), count in edges.items())


def test_a_plane_as_a_box_gets_its_thickness_below(studio):
    studio.add("Plane", "plane", "BOX", passive=True, size=2)
    result = studio.export()
    *low, x, y, top = span(collider_points(result["Plane"]))
    assert isinstance(result.shapes("Plane")[0], Box)
    assert (*low[:2], x, y, top) == pytest.approx((-1, -1, 1, 1, 0), abs=1e-7) and low[2] < 0


def test_a_plane_as_an_active_hull_has_a_sheets_inertia(studio):
    studio.add("Plane", "plane", "CONVEX_HULL", size=2)
    body = studio.export()["Plane"]
    assert body.mass == 1
    assert np.linalg.eigvalsh(body.inertia) == pytest.approx((1 / 3, 1 / 3, 2 / 3), rel=0.01)
    assert span(collider_points(body))[5] == pytest.approx(0, abs=1e-7)


def test_no_margin_shows_between_hulls(studio):
    studio.floor("CONVEX_HULL")
    studio.add("Die", shape="CONVEX_HULL", size=0.1, location=(0, 0, 0.5))
    assert resting_height(studio.export(), "Die") == pytest.approx(0.05, abs=0.001)
