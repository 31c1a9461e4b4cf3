"""RigidKit's settings on Blender's materials, from the open file to the Scene's colliders."""

from itertools import pairwise

import numpy as np
import pytest
import staging as s
from pytest import approx

from hand_built import collider_points, span
from rigidkit.engine import Material

pytestmark = pytest.mark.usefixtures("bpy")


def material(name, **settings):
    made = s.blender().data.materials.new(name)
    for key, value in settings.items():
        setattr(made.rigidkit, key, value)
        if hasattr(made.rigidkit, f"use_{key}"):
            setattr(made.rigidkit, f"use_{key}", True)
    return made


def painted(obj, materials, faces):
    for each in materials:
        obj.data.materials.append(each)
    obj.data.polygons.foreach_set("material_index", faces)
    return obj


def strip(name, edges, **attributes):
    """Loose quads, 2 m wide, between those values of x."""
    mesh = s.blender().data.meshes.new(name)
    ends = pairwise(edges)
    corners = [(x, y, 0) for a, b in ends for x, y in ((a, -1), (b, -1), (b, 1), (a, 1))]
    mesh.from_pydata(corners, [], np.arange(len(corners)).reshape(-1, 4).tolist())
    return s.add(name, mesh, **attributes)


def test_a_material_overrules_the_body_only_in_what_it_sets():
    full = {"static_friction": 0.9, "rolling_friction": 0.02, "restitution": 0.75}
    modes = {"friction_combine": "MINIMUM", "restitution_combine": "MAXIMUM"}
    unticked = material("Unticked", friction=0.1)
    unticked.rigidkit.use_friction = False
    for each in (material("Ice", friction=0), material("Rubber", **full, **modes), unticked):
        s.body(painted(s.cube(each.name), [each], [0] * 6), friction=0.7, restitution=0.2)
    result = s.exported()
    assert {name: result[name].colliders[0].material for name in result.bodies} == {
        "Ice": Material(0, 0.2),
        "Rubber": Material(0.7, **full, friction_combine="minimum", restitution_combine="maximum"),
        "Unticked": Material(0.7, 0.2),
    }
    assert result.codes == []


def test_a_mesh_keeps_each_triangles_material_and_a_crate_stops_by_them():
    """Mirrored, and with doubled vertices and an empty face, which the collider drops."""
    paints = [None, material("Ice", friction=0.02), material("Paint"), material("Mud", friction=1)]
    floor = strip("Floor", [0, -1, -1, -4, -5, -9], scale=(-1, 1, 1))
    s.body(painted(floor, paints, [0, 3, 1, 2, 3]), type="PASSIVE", collision_shape="MESH")
    crate = s.cube("Crate", location=(0.5, 0, 0.05), scale=(0.1,) * 3)
    s.body(crate, friction=1, linear_damping=0).rigidkit.velocity = (5, 0, 0)
    result = s.exported()
    (collider,) = result["Floor"].colliders
    mesh = collider.shape
    assert len(mesh.points) == 10, "one welded mesh, with no seams"
    frictions = [collider.region_materials[region].friction for region in mesh.regions]
    middles = mesh.points[mesh.triangles][:, :, 0].mean(axis=1)
    assert frictions == np.take([0.5, 0.02, 0.5, 1], np.digitize(middles, [1, 4, 5])).tolist()
    world = result.scene.world()
    world.step(1.5)
    left = 5**2 / 2 / 9.81 - 0.5 * 0.5 - 0.02 * 3 - 0.5 * 1  # of its energy, as metres of mud
    assert world["Crate"].position[0] == approx(5 + left, abs=0.1)


def test_other_shapes_take_the_material_with_the_most_area():
    paints = [material("Ends", friction=0.1), material("Sides", friction=0.9)]
    for name, scale in (("Rod", (1, 1, 1)), ("Disc", (0.1, 1, 1))):
        s.body(
            painted(s.cube(name, scale=scale), paints, [0, 0, 1, 1, 1, 1]), collision_shape="BOX"
        )
    result = s.exported()
    assert [result[name].colliders[0].material.friction for name in ("Rod", "Disc")] == [0.9, 0.1]
    assert result.codes == ["materials-merged"] * 2


def test_parts_have_their_own_materials_and_helpers_their_meshs():
    ice = material("Ice", friction=0.02)
    sled = s.body(s.cube("Sled"), collision_shape="COMPOUND", friction=0.7)
    s.body(painted(s.cube("Runner", parent=sled), [ice], [0] * 6))
    s.body(s.cube("Seat", parent=sled, location=(0, 0, 1)), friction=0.3)
    painted(s.cube("Berg"), [ice], [0] * 6)
    s.cube("UBX_Berg")
    result = s.exported()
    assert [one.material.friction for one in result["Sled"].colliders] == [0.02, 0.7]
    assert result["Berg"].colliders[0].material.friction == 0.02


def test_faces_that_do_not_collide_are_drawn_but_shape_no_collider(bpy):
    paints = [None, material("Leaves", collides=False)]
    for shape in ("MESH", "CONVEX_HULL", "BOX"):
        s.body(
            painted(strip(shape, [0, 2, 7]), paints, [0, 1]), type="PASSIVE", collision_shape=shape
        )
    s.body(painted(s.cube("Fog"), paints, [1] * 6), type="PASSIVE")
    result = s.exported()
    for shape in ("MESH", "CONVEX_HULL", "BOX"):
        assert span(collider_points(result[shape])) == approx([0, -1, 0, 2, 1, 0], abs=0.03)
        assert result.bodies[shape].visual.positions[:, 0].max() == 7
    assert result["Fog"].colliders == () and result.finding("nothing-collides").object == "Fog"

    painted(s.cube("Bush"), paints, [1] * 6)
    bpy.context.scene.rigidkit.auto = True
    assert list(s.exported().scenery) == ["Bush"]
