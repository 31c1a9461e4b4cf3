"""Clips, skins and morph targets, played by the specification, against what Blender shows."""

import painting as p
import pytest
import staging as s

ODD = {"location": (1, 2, 3), "rotation_euler": (0.3, 0.2, 1), "scale": (2, 2, 2)}


@pytest.fixture(autouse=True)
def short_scene(bpy):
    bpy.context.scene.frame_end = 12


def moved(obj, action, path="location", to=(3, 1, 2)):
    s.keyed(obj, path, {1: tuple(getattr(obj, path)), 10: to}).animation_data.action.name = action
    return obj


def test_scenery_follows_its_keys_its_parents_and_its_instancers(bpy):
    bpy.context.scene.unit_settings.scale_length = 0.5
    hub = moved(s.add("Hub", **ODD), "Spin", "rotation_euler", (0, 1, 7))
    s.cube("Blade", parent=hub, location=(2, 0, 0), scale=(-1, 2, 3))
    moved(s.cube("Pop", location=(9, 0, 0), scale=(0, 0, 0)), "Grow", "scale", (1, 2, 1))
    kit = s.collection("Kit", linked=False, instance_offset=(1, 0, 0))
    moved(s.cube("Piston", kit), "Pump")
    moved(s.instance("Engine", kit, **ODD), "Drive", to=(0, 20, 0))
    s.scatter(moved(s.points("Swarm", [(0, 0, 9), (4, 0, 9)]), "Fly"))
    player = p.paint()
    assert set(player.clips) == {"Spin", "Grow", "Pump", "Fly"}
    assert player.length("Spin") == pytest.approx(9 / 24)
    p.assert_plays_as_blender(player)
    assert player.codes() == []


def test_a_bodys_moving_child_is_a_node_under_it_and_its_own_motion_is_no_clip():
    cart = s.body(s.cube("Cart", **ODD), kinematic=True)
    s.cube("Seat", parent=cart, location=(0, 0, 1))
    moved(s.cube("Wheel", parent=cart, location=(2, 0, 0)), "Roll", "rotation_euler", (5, 0, 0))
    moved(cart, "Drive")
    player = p.paint()
    assert [node["name"] for node in player.nodes] == ["Cart", "Wheel"]
    assert [c["target"] for c in player.clips.pop("Roll")["channels"]] == [
        {"node": 1, "path": "rotation"}
    ]
    assert player.clips == {}
    player = p.Player(player.data)
    cart.animation_data_clear()
    p.assert_plays_as_blender(player)


def test_a_bake_is_no_clip(bpy):
    s.cube("Label", parent=s.body(s.cube("Box", location=(0, 0, 5))))
    s.add("Tag", parent=bpy.data.objects["Box"])["kind"] = 1
    before = p.paint().data
    bpy.ops.rigidkit.bake()
    assert bpy.data.objects["Box"].animation_data.action
    assert p.paint().data == before


@pytest.mark.parametrize("kind", ["scenery", "body", "instance"])
def test_a_skin_bends_as_in_blender(bpy, kind):
    bpy.context.scene.unit_settings.scale_length = 0.5
    into = {"body": "Actors", "instance": "Kit"}.get(kind)
    into = into and s.collection(into, linked=kind == "body")
    rig, skin = p.rigged(into=into, **ODD | {"scale": (-2, 2, 2)})
    p.shape_key(skin, "Bulge", 1, (0, 0, 1), {1: 0.25, 7: 1})
    s.cube("Sword", into, parent=rig, parent_type="BONE", parent_bone="Upper")
    if kind == "instance":
        moved(s.instance("One", into), "March")
        s.instance("Two", into, location=(9, 0, 0))
    player = p.paint()
    assert len(player.scene.bodies) == (kind == "body")
    p.assert_plays_as_blender(player)
    assert p.volume(player.triangles()) > 0 and player.codes() == []
    assert len(player.json["meshes"]) == 2


def test_stored_actions_are_clips_that_wait_to_be_played(bpy):
    rig, _ = p.rigged(**ODD)
    s.cube("Sword", parent=rig, parent_type="BONE", parent_bone="Upper")
    wave = p.stash(rig)
    p.bend(rig, "Bow", "Lower", (0.6, 0, 0.8, 0))
    bow = s.assign(rig.animation_data.action, use_fake_user=True)
    rig.animation_data.action = None
    door = moved(s.cube("Door", parent=s.add("Frame", **ODD)), "Open")
    s.cube("Knob", parent=door, location=(1, 0, 0))
    face = s.cube("Face", location=(9, 0, 0))
    p.shape_key(face, "Smile", 0, (1, 0, 0), {1: 0, 10: 1})
    keys = face.data.shape_keys
    stored = {wave: rig, bow: rig, p.stash(door): door, p.stash(keys): keys}
    player = p.paint()
    assert set(player.clips) == {action.name for action in stored}
    assert not any("extras" in clip for clip in player.clips.values())
    for action, owner in stored.items():
        p.play(owner, action)
        p.assert_plays_as_blender(player, (10, 4, 1), action.name)
        owner.animation_data.action = None


def test_shape_keys_survive_modifiers_and_drivers():
    cube = s.body(s.cube(scale=(1, -2, 3)), type="PASSIVE")
    first = p.shape_key(cube, "Up", 7, (0, 0, 1), {1: 0, 10: 1})
    second = s.assign(p.shape_key(cube, "Out", 0, (-1, 0, 0)), relative_key=first)
    second.driver_add("value").driver.expression = "frame / 20"
    s.modifier(cube, "SUBSURF", levels=1)
    player = p.paint()
    assert player.json["meshes"][0]["extras"] == {"targetNames": ["Up", "Out"]}
    assert "mesh" not in player.node("Cube")  # no clip may move a body's own node
    p.assert_plays_as_blender(player, (1, 5, 12))


def test_a_loop_lasts_the_whole_timeline():
    moved(s.cube(), "Bob").rigidkit.loop = True
    player = p.paint()
    assert player.clips["Bob"]["extras"] == {"rigidkit": {"autoplay": True, "loop": True}}
    assert player.length("Bob") == pytest.approx(11 / 24)


def test_geometry_nodes_that_follow_the_time_are_named(bpy):
    for name, kind in (("Swarm", "GeometryNodeInputSceneTime"), ("Rocks", "ShaderNodeMath")):
        outer, inner = (bpy.data.node_groups.new(name, "GeometryNodeTree") for _ in range(2))
        inner.nodes.new(kind)
        outer.nodes.new("GeometryNodeGroup").node_tree = inner
        for side in ("INPUT", "OUTPUT"):
            outer.interface.new_socket("Mesh", in_out=side, socket_type="NodeSocketGeometry")
        ends = outer.nodes.new("NodeGroupInput"), outer.nodes.new("NodeGroupOutput")
        outer.links.new(ends[0].outputs[0], ends[1].inputs[0])
        s.modifier(s.cube(name), "NODES", node_group=outer)
    assert p.paint().codes() == [("animation-left-out", "Swarm")]


def test_what_cannot_be_played_is_named():
    s.keyed(s.cube("Long"), "location", {1: (0, 0, 0), 99: (9, 0, 0)})
    s.modifier(s.cube("Sea"), "WAVE")
    moved(s.cube("Skew", parent=s.add("Flat", scale=(3, 1, 1))), "Turn", "rotation_euler")
    p.shape_key(welded := s.cube("Welded"), "Pinch", 0, (0, 0, 1))
    s.modifier(welded, "WELD")
    p.rigged()[1].modifiers[0].use_deform_preserve_volume = True
    assert set(p.paint().codes()) == {
        ("animation-cut", "Long"),
        ("animation-left-out", "Sea"),
        ("animation-sheared", "Skew"),
        ("shape-keys-left-out", "Welded"),
        ("skin-simplified", "Arm"),
    }
