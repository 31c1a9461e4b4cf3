"""Objects whose export depends on another's: readers of a decimated mesh, and instances."""

import pytest
import staging as s

pytestmark = pytest.mark.usefixtures("bpy")


def test_objects_that_read_a_decimated_mesh_or_lose_its_body_are_reported():
    ground = s.body(s.sphere("Ground"), type="PASSIVE", collision_shape="MESH")
    decimate = s.modifier(ground, "DECIMATE", "physics", ratio=0.9)
    s.modifier(s.cube("Road"), "SHRINKWRAP", target=ground)
    s.modifier(s.cube("Twin"), "MIRROR", mirror_object=ground)
    s.scatter(s.points("Bodies", [(0, 5, 0)]), ground)
    for name in ("In node", "In panel"):
        nodes = s.scatter(s.points(name, [(5, 0, 0)]), ground)
        tree = nodes.node_group
        tree.nodes["Object Info"].inputs["As Instance"].default_value = False
    socket = tree.interface.new_socket("Source", socket_type="NodeSocketObject")
    tree.links.new(tree.nodes["Group Input"].outputs[1], tree.nodes["Object Info"].inputs[0])
    if hasattr(nodes, "properties"):
        getattr(nodes.properties.inputs, socket.identifier).value = ground
    else:
        nodes[socket.identifier] = ground
    lost = {("instances-lose-physics", name) for name in ("In node", "In panel")}
    coarse = {("decimate-borrowed", name) for name in ("In node", "In panel", "Road")}
    assert set(s.codes(s.read())) == lost | coarse
    decimate.show_viewport = False
    assert set(s.codes(s.read())) == lost


def test_a_decimate_on_the_base_mesh_is_measured_against_that():
    ball = s.body(s.sphere(), type="PASSIVE", collision_shape="MESH", mesh_source="BASE")
    s.modifier(ball, "ARRAY")
    decimate = s.modifier(ball, "DECIMATE", "physics", ratio=0.9)
    assert "decimate-error" not in s.exported().codes
    decimate.ratio = 0.05
    assert "48 of 960" in s.exported().finding("decimate-error").message


def test_an_instancers_property_varies_its_instances():
    kit, crate = s.collection("Kit", linked=False), s.collection("Crate", linked=False)
    gem = s.body(s.cube("Gem", kit))
    gem["value"], gem["colour"] = 1, "red"
    s.instance("Plain", kit)
    s.instance("Rich", kit)["value"] = 50
    s.instance("Inner", kit, crate)["value"] = 7
    outer = s.instance("Outer", crate)
    outer["value"], outer["label"] = 9, "loot"
    world = s.exported().scene.world()
    for name, value in (("Plain/Gem", 1), ("Rich/Gem", 50), ("Outer/Inner/Gem", 9)):
        assert world.properties(name) == {"colour": "red", "value": value}
