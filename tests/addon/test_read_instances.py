"""Collection instances, scattered instances and linked libraries."""

import numpy as np
import pytest
import staging as s
from pytest import approx

from rigidkit.exporter.findings import RigidKitError

pytestmark = pytest.mark.usefixtures("bpy")

SPOTS = [(0, 0, 0), (10, 0, 0), (20, 0, 0)]


def kit():
    """A compound with a child and a hidden collider, outside the scene."""
    parts = s.collection("Kit", linked=False, instance_offset=(1, 0, 0))
    table = s.body(s.cube("Table", parts, location=(1, 0, 0)), collision_shape="COMPOUND")
    leg = s.body(s.sphere("Leg"), collision_shape="MESH")
    leg.parent, leg.location = table, (0, 0, -1)
    s.blender().context.scene.collection.objects.unlink(leg)
    parts.objects.link(leg)
    s.modifier(leg, "DECIMATE", "physics", ratio=0.1, show_viewport=False)
    hidden = s.collection("Colliders", parts, hide_viewport=True, hide_render=True)
    s.modifier(s.cube("UCX_Table", hidden, location=(1, 0, 2), hide_viewport=True), "ARRAY")
    return parts


def linked_kit(tmp_path):
    kit().use_fake_user = True
    s.save(tmp_path / "kit.blend")
    s.start_over()
    return s.link(tmp_path / "kit.blend", "collections", "Kit")


@pytest.mark.parametrize("linked", [False, True])
def test_a_collection_instance(bpy, tmp_path, linked):
    parts = linked_kit(tmp_path) if linked else kit()
    s.instance("A", parts, s.collection("Props"), location=(10, 0, 0))
    s.instance("B", parts, location=(20, 0, 0), scale=(2, 2, 2), hide_viewport=True)
    s.reopen(tmp_path / "level.blend")
    read = s.objects()
    assert {name: s.place(one) for name, one in read.items()} == {
        "A": (10, 0, 0),
        "A/Leg": (10, 0, -1),
        "A/Table": (10, 0, 0),
        "A/UCX_Table": (10, 0, 2),
        "B": (20, 0, 0),
        "B/Leg": (20, 0, -2),
        "B/Table": (20, 0, 0),
        "B/UCX_Table": (20, 0, 4),
    }
    leg, helper = read["A/Leg"], read["A/UCX_Table"]
    assert (leg.parent, leg.instancer, leg.original) == ("A/Table", "A", "Leg")
    assert (len(leg.mesh.triangles), len(leg.collision_mesh.triangles)) == (960, 96)
    assert (read["A/Table"].parent, read["A/Table"].rigid_body.shape) == ("A", "compound")
    assert (helper.visible, helper.renderable, len(helper.mesh.triangles)) == (False, False, 24)
    assert [one.name for one in helper.collections] == ["Colliders", "Kit", "Props"]
    assert (leg.visible, read["B/Leg"].visible) == (True, False)
    assert bpy.data.objects["Leg"].is_library_indirect == linked
    assert bpy.data.objects["UCX_Table"].hide_viewport


def test_nested_instances_stand_where_blender_draws_them(bpy):
    random = np.random.default_rng(11)

    def pose():
        return dict(zip(("location", "rotation_euler", "scale"), random.uniform(-2, 2, (3, 3))))  # noqa: B905

    inner = s.collection("Level0", linked=False, instance_offset=(1, 2, 3))
    s.cube("Leaf", inner, **pose())
    for depth in (1, 2):
        outer = s.collection(f"Level{depth}", linked=False, instance_offset=random.normal(size=3))
        for side in "LR":
            s.instance(f"{side}{depth}", inner, outer, **pose())
        inner = outer
    s.instance("Top", inner, **pose())
    drawn = [
        np.array(one.matrix_world)
        for one in bpy.context.evaluated_depsgraph_get().object_instances
        if one.object.name == "Leaf"
    ]
    leaves = [one for one in s.read().objects if one.mesh]
    assert [one.name for one in leaves] == [f"Top/{a}2/{b}1/Leaf" for a in "LR" for b in "LR"]
    assert np.array([one.matrix for one in leaves]) == approx(np.array(drawn), abs=1e-4)


def test_names_stay_unique(bpy, tmp_path):
    parts = linked_kit(tmp_path)
    bpy.context.scene.collection.objects.link(parts.objects["Table"])
    s.cube("Table")
    s.cube("A/Leg", location=(0, 7, 0))
    s.instance("A", parts)
    source = s.read()
    names = [one.name for one in source.objects]
    assert len(set(names)) == len(names) == 7
    assert {"Table", "Table [kit.blend]", "A/Leg", "A/Leg.001"} < set(names)
    assert s.place(s.objects(source)["A/Leg"]) == (0, 7, 0)


def test_a_body_that_only_the_world_holds(bpy):
    obj = s.body(s.cube(location=(0, 0, 3)))
    bpy.context.scene.collection.objects.unlink(obj)
    source = s.read()
    (cube,) = source.objects
    assert (s.place(cube), cube.rigid_body.in_world, cube.renderable) == ((0, 0, 3), True, False)
    assert s.codes(source) == [("only-in-world", "Cube")]


@pytest.mark.parametrize("kind", ["mesh", "text"])
def test_geometry_nodes_scatter_a_hidden_object(bpy, kind):
    away = s.collection("Away", linked=False)
    if kind == "mesh":
        rock = s.body(s.cube("Rock", away, hide_viewport=True, hide_render=True), mass=3)
    else:
        rock = s.add("Rock", bpy.data.curves.new("Rock", "FONT"), away)
    field = s.points("Field", SPOTS)
    field.hide_viewport = kind == "mesh"
    s.scatter(field, rock)
    rocks = [one for one in s.read().objects if one.mesh and len(one.mesh.triangles)]
    assert [(one.name, s.place(one)) for one in rocks] == [
        (f"Field/{index}/Rock", spot) for index, spot in enumerate(SPOTS)
    ]
    assert all(one.renderable and one.original == "Rock" for one in rocks)
    assert [one.rigid_body and one.rigid_body.mass for one in rocks] == [
        3 if kind == "mesh" else None
    ] * 3


def test_geometry_nodes_scatter_a_collection():
    s.scatter(s.points("Field", SPOTS), kit())
    read = s.objects()
    legs = [one for one in read.values() if one.original == "Leg"]
    assert [s.place(leg) for leg in legs] == [(x, 0, -1) for x, _, _ in SPOTS]
    for leg in legs:
        table = read[leg.parent]
        assert (table.original, table.instancer) == ("Table", leg.instancer)
        assert len(leg.collision_mesh.triangles) == 96
    helpers = [one for one in read.values() if one.original == "UCX_Table"]
    assert [(one.instancer, one.renderable) for one in helpers] == [
        (leg.instancer, False) for leg in legs
    ]


def test_bare_geometry_inside_a_collection_instance():
    parts = s.collection("Kit", linked=False)
    s.scatter(s.points("Field", SPOTS, parts))
    s.instance("Far", parts, location=(0, 100, 0))
    cubes = [one for one in s.read().objects if "Instance" in one.name]
    assert [(one.name, s.place(one), s.size(one)) for one in cubes] == [
        ("Far/Field/Instance", (0, 100, 0), (1, 1, 1)),
        ("Far/Field/Instance.001", (10, 100, 0), (1, 1, 1)),
        ("Far/Field/Instance.002", (20, 100, 0), (1, 1, 1)),
    ]
    assert len({id(one.mesh) for one in cubes}) == 1


def test_a_scattered_object_that_scatters():
    row = s.points("Row", [(0, 1, 0), (0, 2, 0)], s.collection("Away", linked=False))
    s.scatter(row)
    s.scatter(s.points("Field", SPOTS), row)
    cubes = [one for one in s.read().objects if one.mesh and len(one.mesh.triangles)]
    assert [s.place(one) for one in cubes] == [(x, y, 0) for x, _, _ in SPOTS for y in (1, 2)]


def test_vertex_instances():
    field = s.points("Field", SPOTS)
    field.instance_type = "VERTS"
    s.cube(parent=field)
    shown = [one for one in s.read().objects if one.renderable and len(one.mesh.triangles)]
    assert [s.place(one) for one in shown] == SPOTS
    assert {one.parent for one in shown} == {"Field"}


def test_hair_instances_are_read_and_emitted_particles_reported():
    rock = s.cube("Rock", s.collection("Away", linked=False))
    for name, kind in (("Lawn", "HAIR"), ("Fountain", "EMITTER")):
        settings = s.modifier(s.cube(name), "PARTICLE_SYSTEM").particle_system.settings
        settings.type, settings.count = kind, 5
        settings.render_type, settings.instance_object = "OBJECT", rock
    source = s.read()
    assert [one.name[:5] for one in source.objects if one.original == "Rock"] == ["Lawn/"] * 5
    assert s.codes(source) == [("simulation-not-exported", "Fountain")]


def test_instances_end_at_blenders_depth():
    inner = s.collection("Level0", linked=False)
    for depth in range(1, 11):
        outer = s.collection(f"Level{depth}", linked=False)
        s.instance("Step", inner, outer)
        inner = outer
    s.instance("Top", inner)
    assert [code for code, _ in s.codes(s.read())] == ["instance-too-deep"]


@pytest.mark.parametrize("how", ["instance", "child", "object", "mesh"])
def test_a_missing_library_is_one_error(bpy, tmp_path, how):
    parts, top = linked_kit(tmp_path), bpy.context.scene.collection
    {
        "instance": lambda: s.instance("A", parts, hide_viewport=True),
        "child": lambda: top.children.link(parts),
        "object": lambda: top.objects.link(parts.objects["Table"]),
        "mesh": lambda: s.add("Local", parts.objects["Table"].data),
    }[how]()
    (tmp_path / "kit.blend").unlink()
    s.reopen(tmp_path / "level.blend")
    with pytest.raises(RigidKitError, match=r"level\.blend: The library '.*kit\.blend' is missing"):
        s.read()
    assert len(bpy.data.scenes) == 1


def test_a_library_that_lost_a_collection(tmp_path):
    s.instance("A", linked_kit(tmp_path))
    level = s.save(tmp_path / "level.blend")
    s.start_over()
    s.save(tmp_path / "kit.blend")
    s.blender().ops.wm.open_mainfile(filepath=str(level))
    with pytest.raises(RigidKitError, match="no longer holds 'Kit'"):
        s.read()


def test_a_missing_material_costs_no_object(bpy, tmp_path):
    bpy.data.materials.new("Wood").use_fake_user = True
    s.save(tmp_path / "looks.blend")
    s.start_over()
    s.cube().data.materials.append(s.link(tmp_path / "looks.blend", "materials", "Wood"))
    (tmp_path / "looks.blend").unlink()
    s.reopen(tmp_path / "level.blend")
    source = s.read()
    assert source.objects[0].materials[0].name == "Wood"
    assert s.codes(source) == [("library-incomplete", None)]
    assert "looks.blend" in source.findings[0].message
