"""Poses, meshes and visibility, wherever an object hides."""

import math

import numpy as np
import pytest
import staging as s
from pytest import approx

pytestmark = pytest.mark.usefixtures("bpy")


def hide(bpy, obj, how):
    layer = bpy.context.view_layer.layer_collection.children["Box"]
    owner, flag = {
        "object disabled": (obj, "hide_viewport"),
        "collection disabled": (layer.collection, "hide_viewport"),
        "collection eye": (layer, "hide_viewport"),
        "excluded": (layer, "exclude"),
    }.get(how, (None, None))
    setattr(owner, flag, True) if owner else obj.hide_set(True)


@pytest.mark.parametrize(
    "how", ["eye", "object disabled", "collection disabled", "collection eye", "excluded"]
)
def test_a_hidden_object_has_its_pose_and_modifiers(bpy, tmp_path, how):
    obj = s.cube(into=s.collection("Inner", s.collection("Box")), location=(5, 0, 0))
    s.modifier(obj, "ARRAY", count=3)
    bpy.context.view_layer.update()
    hide(bpy, obj, how)
    s.reopen(tmp_path / "hidden.blend")
    cube = s.objects()["Cube"]
    assert (len(cube.mesh.triangles), s.place(cube)) == (36, (5, 0, 0))
    assert (cube.visible, cube.renderable) == (False, how != "excluded")
    assert [one.name for one in cube.collections] == ["Inner", "Box"]


def test_an_object_shows_if_one_of_its_collections_does():
    obj = s.cube(into=s.collection("Off", hide_viewport=True, hide_render=True))
    s.cube("Other", obj.users_collection[0])
    s.collection("On", s.collection("Outer")).objects.link(obj)
    read = s.objects()
    assert (read["Cube"].visible, read["Cube"].renderable) == (True, True)
    assert (read["Other"].visible, read["Other"].renderable) == (False, False)
    assert [one.name for one in read["Cube"].collections] == ["Off", "On", "Outer"]


def test_matrices_are_blenders_own_for_random_hierarchies(bpy):
    random = np.random.default_rng(7)
    made = []
    for index in range(30):
        parent = made[random.integers(len(made))] if made else None
        channels = dict(zip(("location", "rotation_euler", "scale"), random.uniform(-2, 2, (3, 3))))  # noqa: B905
        made.append(s.cube(f"Part{index}", parent=parent, **channels))
    bpy.context.view_layer.update()
    expected = {obj.name: np.array(obj.matrix_world) for obj in made}
    for obj in made[::2]:
        obj.hide_viewport = True
    read = s.objects()
    for obj in made:
        assert read[obj.name].matrix == approx(expected[obj.name])
        assert read[obj.name].parent == (obj.parent and obj.parent.name)


def test_a_bone_parent_at_the_start_frame(bpy):
    bpy.ops.object.armature_add(location=(1, 0, 0))
    rig = bpy.context.object
    bone = rig.pose.bones[0]
    for frame, along in ((1, 2), (10, 7)):
        bone.location = (0, along, 0)  # a bone's Y is the world's Z
        bone.keyframe_insert("location", frame=frame)
    s.cube("Hat", parent=rig, parent_type="BONE", parent_bone=bone.name)
    s.cube("Still", parent=rig)
    s.modifier(s.cube("Skin"), "ARMATURE", object=rig)
    bpy.context.scene.frame_set(10)
    read = s.objects()
    assert s.place(read["Hat"]) == approx((1, 0, 3))  # at the tail of a bone of length 1
    assert (read["Hat"].keyframed, read["Still"].keyframed) == (True, False)
    assert read["Skin"].deforming == "skin"


def test_animated_values_are_those_of_the_start_frame(bpy):
    obj = s.body(s.cube())
    for frame, late in ((5, False), (20, True)):
        obj.location.x, obj["health"], obj.rigid_body.kinematic = frame, frame * 2.0, not late
        obj.hide_render = obj.hide_viewport = late
        for path in (
            "location",
            '["health"]',
            "rigid_body.kinematic",
            "hide_render",
            "hide_viewport",
        ):
            obj.keyframe_insert(path, frame=frame)
    s.cube("Child", parent=obj)
    s.cube("Follower").constraints.new("COPY_LOCATION").target = obj
    bpy.context.scene.frame_start = 5
    bpy.context.scene.frame_set(20)
    read = s.objects()
    cube = read["Cube"]
    assert (cube.properties["health"].value, cube.rigid_body.animated) == (10, True)
    assert (cube.visible, cube.renderable) == (True, True)
    assert [(s.place(one), one.keyframed) for one in read.values()] == [((5, 0, 0), True)] * 3


@pytest.mark.parametrize("baked", [False, True])
@pytest.mark.parametrize("start", [1, 15])
def test_the_pose_is_never_a_simulated_one(bpy, tmp_path, baked, start):
    obj = s.body(s.cube(location=(0, 0, 5)))
    s.cube("Child", parent=obj, location=(0, 0, 1))
    bpy.context.scene.rigidbody_world.point_cache.frame_end = 25
    if baked:
        bpy.ops.ptcache.bake_all(bake=True)
    s.play(1, 20)
    assert obj.matrix_world.translation.z < 3
    bpy.context.scene.frame_start = start
    s.reopen(tmp_path / "fallen.blend")
    assert [s.place(one) for one in s.read().objects] == [(0, 0, 6), (0, 0, 5)]


@pytest.mark.parametrize(("kind", "word"), [("CLOTH", "cloth"), ("SOFT_BODY", "soft body")])
def test_cloth_and_soft_bodies_are_at_rest(bpy, kind, word):
    obj = s.cube()
    s.modifier(obj, kind)
    if obj.soft_body:
        obj.soft_body.use_goal = False
    s.play(1, 10)
    assert obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices[0].co.z < -0.6
    bpy.context.scene.frame_start = 8
    source = s.read()
    assert source.objects[0].mesh.positions == approx(np.array(s.CORNERS))
    assert source.objects[0].deforming == word
    assert "cloth-not-exported" not in dict(s.codes(source))


@pytest.mark.parametrize("name", ["physics", "PHYSICS", "Physics.001"])
@pytest.mark.parametrize("eye", [True, False])
def test_a_physics_decimate_shapes_only_the_collider(name, eye):
    s.modifier(s.sphere(), "DECIMATE", name, ratio=0.1, show_viewport=eye)
    ball = s.objects()["Sphere"]
    assert (len(ball.mesh.triangles), len(ball.collision_mesh.triangles)) == (960, 96)
    assert ball.decimated


def test_a_bodys_other_modifiers_keep_their_settings_and_inputs(bpy):
    obj = s.body(s.cube(location=(3, 0, 0)))
    row = s.modifier(obj, "ARRAY")
    for frame, row.count in ((1, 3), (9, 9)):
        row.keyframe_insert("count", frame=frame)
    s.modifier(obj, "MIRROR", mirror_object=s.add("Middle"))
    s.modifier(obj, "BEVEL", width=0.2, segments=2)
    tree = s.scatter(obj).node_group
    socket = tree.interface.new_socket("Scale", socket_type="NodeSocketFloat")
    move = tree.nodes.new("GeometryNodeTransform")
    tree.links.new(tree.nodes["Group Input"].outputs[0], move.inputs["Geometry"])
    tree.links.new(tree.nodes["Group Input"].outputs[1], move.inputs["Scale"])
    tree.links.new(move.outputs[0], tree.nodes["Group Output"].inputs[0])
    if hasattr(obj.modifiers[-1], "properties"):
        getattr(obj.modifiers[-1].properties.inputs, socket.identifier).value = 2
    else:
        obj.modifiers[-1][socket.identifier] = 2.0
    plain = s.objects()["Cube"]
    assert s.size(plain) == approx((22, 2, 2))
    s.modifier(obj, "DECIMATE", "physics", ratio=0.5)
    bpy.context.scene.frame_set(9)
    assert s.objects()["Cube"].mesh.positions == approx(plain.mesh.positions)


def test_another_decimate_shapes_both():
    s.modifier(s.sphere(), "DECIMATE", "physics_lod", ratio=0.1)
    ball = s.objects()["Sphere"]
    assert (len(ball.mesh.triangles), ball.collision_mesh, ball.decimated) == (96, None, False)


@pytest.mark.parametrize(
    ("source", "decimate", "triangles"),
    [("BASE", False, 960), ("BASE", True, 96), ("DEFORM", False, None), ("FINAL", True, 192)],
)
def test_the_mesh_source(source, decimate, triangles):
    obj = s.body(s.sphere(), mesh_source=source)
    s.modifier(obj, "ARRAY", count=2, relative_offset_displace=(2, 0, 0))
    if decimate:
        s.modifier(obj, "DECIMATE", "physics", ratio=0.1, show_viewport=False)
    ball = s.objects()["Sphere"]
    assert len(ball.mesh.triangles) == 1920
    assert (ball.collision_mesh and len(ball.collision_mesh.triangles)) == triangles


@pytest.mark.parametrize("is_body", [False, True])
def test_edit_mode_gives_the_edits_and_every_modifier(bpy, is_body):
    import bmesh

    obj = s.sphere()
    obj.location.x = 3
    if is_body:
        s.body(obj)
    s.add("Twin", obj.data)
    s.modifier(obj, "MIRROR", mirror_object=s.add("Middle"), show_in_editmode=False)
    s.modifier(obj, "DECIMATE", "physics", ratio=0.1)
    bpy.ops.object.mode_set(mode="EDIT")
    for vertex in bmesh.from_edit_mesh(obj.data).verts:
        vertex.co.z *= 2
    read = s.objects()
    assert s.size(read["Sphere"]) == approx((8, 2, 4), abs=1e-5)
    assert s.size(read["Twin"]) == approx((2, 2, 4), abs=1e-5)
    assert len(read["Sphere"].collision_mesh.triangles) == 192
    assert obj.mode == "EDIT"
    assert max(vertex.co.z for vertex in obj.data.vertices) == approx(1)
    assert (len(bpy.data.objects), len(bpy.data.meshes)) == (3, 1)


def test_curves_text_surfaces_and_metaballs_give_blenders_own_meshes(bpy):
    bpy.ops.curve.primitive_bezier_circle_add()
    bpy.context.object.data.bevel_depth = 0.1
    bpy.ops.object.text_add()
    bpy.ops.surface.primitive_nurbs_surface_sphere_add()
    bpy.ops.object.metaball_add()
    graph = bpy.context.evaluated_depsgraph_get()
    expected = {
        obj.name: len(obj.evaluated_get(graph).to_mesh().loop_triangles) for obj in bpy.data.objects
    }
    assert min(expected.values()) > 100
    for obj in bpy.data.objects:
        obj.hide_viewport = True
    bpy.ops.curve.primitive_nurbs_path_add()
    read = s.objects()
    assert read.pop("NurbsPath").mesh is None
    assert {name: len(one.mesh.triangles) for name, one in read.items()} == expected


def test_a_physics_decimate_on_a_curve(bpy):
    bpy.ops.curve.primitive_bezier_circle_add()
    bpy.context.object.data.bevel_depth = 0.1
    s.modifier(bpy.context.object, "DECIMATE", "physics", ratio=0.25, show_viewport=False)
    (ring,) = s.read().objects
    assert len(ring.collision_mesh.triangles) == len(ring.mesh.triangles) / 4


def test_equal_meshes_are_shared_and_a_shared_one_is_read_once(monkeypatch):
    from rigidkit.addon.read import meshes

    first = s.cube("A")
    for index in range(20):
        s.add(f"Linked{index}", first.data)
    s.cube("Equal")
    s.cube("Other").data.vertices[0].co.x = -2
    calls, real = [], meshes.read_mesh
    monkeypatch.setattr(meshes, "read_mesh", lambda mesh: calls.append(mesh) or real(mesh))
    read = s.objects()
    assert len(calls) == 3
    assert [name for name, one in read.items() if one.mesh is not read["A"].mesh] == ["Other"]


def test_meshes_without_faces(bpy):
    s.add("Nothing", bpy.data.meshes.new("Nothing"))
    s.points("Dots", [(0, 0, 0), (1, 2, 3)])
    dots, nothing = s.read().objects
    assert (dots.mesh.positions.tolist(), dots.mesh.triangles.shape) == (
        [[0, 0, 0], [1, 2, 3]],
        (0, 3),
    )
    assert (nothing.mesh.positions.shape, nothing.mesh.triangles.shape) == ((0, 3), (0, 3))


@pytest.mark.parametrize("domain", ["POINT", "CORNER"])
@pytest.mark.parametrize("kind", ["FLOAT_COLOR", "BYTE_COLOR"])
def test_corner_data_is_what_blender_gives_one_by_one(bpy, domain, kind):
    random = np.random.default_rng(3)
    bpy.ops.mesh.primitive_monkey_add()
    mesh = bpy.context.object.data
    mesh.color_attributes.new("Unused", kind, domain)
    colors = mesh.color_attributes.new("Paint", kind, domain)
    colors.data.foreach_set("color", random.random(4 * len(colors.data)))
    mesh.color_attributes.render_color_index = 1
    uvs = mesh.uv_layers.new(name="Second")
    uvs.uv.foreach_set("vector", random.random(2 * len(uvs.uv)))
    uvs.active_render = True
    for name in "AB":
        mesh.materials.append(bpy.data.materials.new(name))
    for face in mesh.polygons:
        face.material_index, face.use_smooth = face.index % 3, face.index % 2
    read = s.read().objects[0].mesh
    for index, triangle in enumerate(mesh.loop_triangles):
        painted = triangle.loops if domain == "CORNER" else triangle.vertices
        assert tuple(read.triangles[index]) == triangle.vertices[:]
        assert read.slots[index] == min(triangle.material_index, 1)
        assert np.allclose(read.normals[index], [n[:] for n in triangle.split_normals], atol=1e-6)
        assert np.allclose(
            read.uvs[index], [mesh.uv_layers[1].uv[i].vector for i in triangle.loops]
        )
        assert np.allclose(
            read.colors[index], [mesh.color_attributes[1].data[i].color for i in painted]
        )


def test_material_colours(bpy):
    obj = s.cube()
    for name in ("Shaded", "Textured"):
        material = bpy.data.materials.new(name)
        if bpy.app.version < (5, 0):
            material.use_nodes = True
        material.diffuse_color = (0, 0.5, 0, 1)
        tree = material.node_tree
        inputs = tree.nodes["Principled BSDF"].inputs
        inputs["Base Color"].default_value = (0.9, 0.1, 0.2, 1)
        inputs["Metallic"].default_value, inputs["Roughness"].default_value = 1, 0.3
        inputs["Alpha"].default_value = 0.25
        obj.data.materials.append(material)
    tree.links.new(tree.nodes.new("ShaderNodeTexChecker").outputs[0], inputs["Base Color"])
    obj.data.materials.append(None)
    twin = s.add("Twin", obj.data)
    twin.material_slots[0].link, twin.material_slots[0].material = "OBJECT", material
    read = s.objects()
    shaded, textured, empty = read["Cube"].materials
    assert (shaded.name, shaded.color) == ("Shaded", (0.9, 0.1, 0.2, 0.25))
    assert (shaded.metallic, shaded.roughness) == (1, 0.3)
    assert (textured.color, empty) == ((0, 0.5, 0, 0.25), None)
    assert read["Twin"].materials[0] == textured


def test_an_empty_keeps_its_display_and_turn():
    s.add(
        "Zone",
        empty_display_type="CUBE",
        empty_display_size=2.5,
        rotation_euler=(0, 0, math.pi / 2),
    )
    (zone,) = s.read().objects
    assert (zone.mesh, zone.empty_display) == (None, ("CUBE", 2.5))
    assert zone.matrix[:3, 0] == approx((0, 1, 0), abs=1e-6)
