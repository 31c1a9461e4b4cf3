"""Make Editable: with no edits it changes nothing, and each kind of edit is exported."""

from pathlib import Path

import numpy as np
import pytest
import staging
from scipy.spatial.transform import Rotation

from rigidkit.engine import (
    Box,
    Capsule,
    Collider,
    Cone,
    Cylinder,
    Hull,
    MultiSphere,
    Sphere,
    TriangleMesh,
)

PROPS = Path(__file__).parents[2] / "sample_blends" / "props.blend"
DIRECTIONS = Rotation.random(200, random_state=0).apply((0, 0, 1))


def reach(collider):
    """How far it reaches in each of DIRECTIONS, in its body's frame."""
    shape, local = collider.shape, Rotation.from_quat(collider.rotation).inv().apply(DIRECTIONS)
    across, along = np.hypot(local[:, 0], local[:, 1]), local[:, 2]
    match shape:
        case Box(size):
            own = np.abs(local) @ size / 2
        case Sphere(radius):
            own = radius
        case Capsule(radius, height):
            own = radius + height / 2 * np.abs(along)
        case Cylinder(radius, height):
            own = radius * across + height / 2 * np.abs(along)
        case Cone(radius, height):
            own = np.maximum(height / 2 * along, radius * across - height / 2 * along)
        case MultiSphere(centers, radii):
            own = (local @ np.transpose(centers) + radii).max(axis=1)
        case _:
            own = (local @ shape.points.T).max(axis=1)
    return own + DIRECTIONS @ collider.position


def assert_same(before, after):
    assert after.bodies.keys() == before.bodies.keys()
    assert (after.scenery, after.markers) == (before.scenery, before.markers)
    assert set(after.codes) <= set(before.codes)
    for name, old in before.bodies.items():
        new = after.bodies[name]
        assert new.visual == old.visual and new.body.motion == old.body.motion
        assert len(new.body.colliders) == len(old.body.colliders), name
        size = max(np.abs(reach(each)).max() for each in old.body.colliders)
        for collider in old.body.colliders:
            twin = min(new.body.colliders, key=lambda c: np.abs(reach(c) - reach(collider)).max())
            assert type(twin.shape) is type(collider.shape), name
            assert reach(twin) == pytest.approx(reach(collider), abs=2e-5 * size), name
            assert twin.material == collider.material, name
            if isinstance(twin.shape, TriangleMesh):
                assert np.array_equal(twin.shape.triangles, collider.shape.triangles)
                assert surfaces(twin) == surfaces(collider)
        assert new.body.mass == pytest.approx(old.body.mass, rel=1e-3), name
        assert new.body.center_of_mass == pytest.approx(old.body.center_of_mass, abs=1e-3 * size)
        assert new.error.worst == pytest.approx(old.error.worst, rel=0.05, abs=1e-4 * size), name


def surfaces(collider):
    regions = collider.shape.regions
    return [] if regions is None else [collider.region_materials[region] for region in regions]


def select(bpy, *objects):
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)


def make_editable(bpy, *objects):
    select(bpy, *objects)
    assert bpy.ops.rigidkit.make_editable() == {"FINISHED"}
    return list(objects[0].children)


def round_trip(bpy, *objects):
    before = staging.exported()
    make_editable(bpy, *objects)
    after = staging.exported()
    assert_same(before, after)
    return after


def prop(name="Crate", **settings):
    obj = staging.cube(name)
    staging.assign(obj.rigidkit, **{"role": "PROP", **settings})
    return obj


def material(bpy, name, **settings):
    result = bpy.data.materials.new(name)
    if settings:
        staging.assign(result.rigidkit, **settings)
    return result


def test_the_sample_props_come_back_the_same(bpy):
    bpy.ops.wm.open_mainfile(filepath=str(PROPS), load_ui=False, use_scripts=False)
    for name in ("Bucket", "Mug"):  # more hulls, which would double the time
        bpy.data.objects.remove(bpy.data.objects[name])
    after = round_trip(bpy, *bpy.context.scene.objects)
    kinds = {type(shape) for name in after.bodies for shape in after.shapes(name)}
    assert kinds >= {Box, Sphere, Cylinder, Cone, MultiSphere, Hull, TriangleMesh}
    assert all("edited collider" in entry.reason for entry in after.bodies.values())


@pytest.mark.parametrize("unit", [1, 0.01])
@pytest.mark.parametrize("above", ["plain", "scaled", "mirrored", "sheared"])
def test_every_shape_comes_back_the_same_under_any_parent(bpy, above, unit):
    bpy.context.scene.unit_settings.scale_length = unit
    scales = {"plain": (1, 1, 1), "mirrored": (-1, 2, 1.5)}
    parent = staging.add("Parent", scale=scales.get(above, (1, 2, 3)), rotation_euler=(1, 2, 3))
    bodies = []
    for shape in ("BOX", "SPHERE", "CAPSULE", "CYLINDER", "CONE", "HULL", "MESH"):
        obj = prop(shape, shape=shape, role="TERRAIN" if shape == "MESH" else "PROP")
        for vertex in obj.data.vertices:
            vertex.co = np.multiply(vertex.co, (0.4, 0.3, 1.1)) / unit + (0.2 / unit, 0, 0)
        staging.assign(obj, parent=parent, location=np.array([len(bodies), 2, 3]) / unit)
        obj.rotation_euler = (0.5, 0.3, 0.2) if above == "sheared" else (0, 0, 0)
        bodies.append(obj)
    round_trip(bpy, *bodies)
    bpy.context.view_layer.update()
    for child in (child for obj in bodies for child in obj.children):
        axes = np.array(child.matrix_world)[:3, :3]
        assert axes.T @ axes == pytest.approx(np.eye(3), abs=1e-5)


@pytest.mark.parametrize("role", ["ACTOR", "COLLECTIBLE", "TERRAIN", "PROP"])
@pytest.mark.parametrize("scale", [(1, 1, 3), (9, 9, 0.001)])
def test_a_roles_own_shape_and_a_thin_one_come_back_the_same(bpy, role, scale):
    round_trip(bpy, staging.assign(prop(role=role), scale=scale))


@pytest.mark.parametrize("seed", range(4))
def test_primitives_of_any_proportions_come_back_the_same(bpy, seed):
    from rigidkit.addon.editable import children
    from rigidkit.exporter.assembly.drafts import BodyDrafts, _draft

    random = np.random.default_rng(seed)
    wanted = []
    for kind in (Box, Sphere, Capsule, Cylinder, Cone) * 2:
        sizes = (10 ** random.uniform(-2, 0.5, 3)).tolist()
        shape = Box(sizes) if kind is Box else kind(*sizes[: 1 if kind is Sphere else 2])
        turn = Rotation.random(random_state=random).as_quat()
        wanted.append(Collider(shape, tuple(random.uniform(-1, 1, 3)), tuple(turn)))
    holder = staging.add("Holder")
    drafts = tuple(_draft(collider, {}) for collider in wanted)
    body = BodyDrafts(holder.name, np.eye(3), drafts)
    for k, obj in enumerate(children.add(bpy.context.scene, holder, body)):
        obj.name = f"Part {k}"
    for found, collider in zip(staging.exported()["Holder"].colliders, wanted, strict=True):
        assert type(found.shape) is type(collider.shape)
        assert reach(found) == pytest.approx(reach(collider), abs=2e-5), collider.shape


def test_an_empty_with_meshes_under_it_comes_back_the_same(bpy):
    cart = staging.add("Cart", location=(1, 2, 3), scale=(2, 2, 2))
    cart.rigidkit.role = "PROP"
    for x in (-1, 1):
        staging.cube(f"Side {x}", parent=cart, location=(x, 0, 0))
    assert len(round_trip(bpy, bpy.data.objects["Side 1"])["Cart"].colliders) == 2


def test_a_plane_a_trigger_volume_and_a_stretched_bullet_come_back_the_same(bpy):
    bpy.ops.mesh.primitive_plane_add()
    floor = bpy.context.object
    floor.rigidkit.role = "TERRAIN"
    volume = staging.add("Zone", into=staging.collection("Triggers"), empty_display_type="CUBE")
    bpy.context.scene.rigidkit.stretch_fast = True
    after = round_trip(bpy, floor, volume, prop("Bullet", role="PROJECTILE"))
    assert after["Zone"].trigger and "stretched" in after.bodies["Bullet"].reason


def test_materials_stay_with_their_parts_and_their_triangles(bpy):
    ice, plain = material(bpy, "Ice", use_friction=True, friction=0.02), material(bpy, "Plain")
    sled, runner = prop("Sled", shape="COMPOUND"), staging.cube("Runner", location=(0, 0, -3))
    runner.parent, runner.scale = sled, (2, 2, 2)
    runner.data.materials.append(ice)
    ground = prop("Ground", role="TERRAIN", shape="MESH")
    for each in (plain, ice):
        ground.data.materials.append(each)
    ground.data.polygons[2].material_index = 1
    bpy.context.scene.rigidkit.auto = True
    after = round_trip(bpy, sled, ground)
    assert sorted(each.material.friction for each in after["Sled"].colliders) == [0.02, 0.5]
    assert [each.friction for each in surfaces(after["Ground"].colliders[0])].count(0.02) == 2


def test_a_collider_with_no_material_follows_its_parents(bpy):
    crate = prop()
    make_editable(bpy, crate)
    crate.data.materials.append(material(bpy, "Ice", use_friction=True, friction=0.02))
    assert staging.exported()["Crate"].colliders[0].material.friction == 0.02


def test_children_are_wires_in_the_parents_collection_and_no_rigid_bodies(bpy):
    home = staging.collection("Things")
    crate = staging.body(staging.cube("Crate", home), collision_shape="BOX")
    (child,) = make_editable(bpy, crate)
    assert (child.display_type, child.hide_render, child.rigid_body) == ("WIRE", True, None)
    assert (child.rigidkit.collider, child.rigidkit.shape) == (True, "BOX")
    assert child.users_collection == (home,)


def test_moving_and_scaling_are_exported_and_measured_against_the_mesh(bpy):
    (child,) = make_editable(bpy, prop())
    child.name, child.scale.z, child.location.z = "UCX_Renamed", 2, 0.5
    entry = staging.exported().bodies["Crate"]
    (collider,) = entry.body.colliders
    assert (collider.shape, collider.position) == (Box((1, 1, 2)), (0, 0, 0.5))
    assert entry.body.mass == pytest.approx(1000)
    assert entry.error.bulge == pytest.approx(1, rel=0.01)


def test_colliders_can_be_duplicated_added_and_deleted(bpy):
    crate = prop()
    (first,) = make_editable(bpy, crate)
    select(bpy, first)
    bpy.ops.object.duplicate()
    ball = staging.assign(staging.sphere(), parent=crate, location=(0, 0, 3))
    ball.rigidkit.collider = True
    result = staging.exported()
    assert result.shapes("Crate") == [Box((1, 1, 1)), Box((1, 1, 1)), Sphere(1)]
    assert len(result.bodies["Crate"].visual.triangles) == 12 and not result.findings
    bpy.data.objects.remove(first)
    assert staging.exported().shapes("Crate") == [Box((1, 1, 1)), Sphere(1)]


def test_a_copy_of_the_parent_has_the_colliders_that_were_copied_with_it(bpy):
    crate = prop()
    (child,) = make_editable(bpy, crate)
    child.scale = (2, 2, 2)
    for selection in ((crate, child), (crate,)):
        select(bpy, *selection)
        bpy.ops.object.duplicate()
    result = staging.exported()
    sides = [shape.size[0] for name in result.bodies for shape in result.shapes(name)]
    assert sides == [2, 2, 1]


def test_instances_have_their_originals_colliders(bpy):
    kit = staging.collection("Kit")
    crate = staging.cube("Crate", kit)
    crate.rigidkit.role = "PROP"
    make_editable(bpy, crate)[0].scale = (3, 1, 1)
    copy = staging.instance("Copy", kit, location=(9, 0, 0))
    assert staging.exported().shapes("Copy/Crate") == [Box((3, 1, 1))]
    with pytest.raises(RuntimeError, match='"Copy" is an instance'):
        make_editable(bpy, copy)


def test_a_multi_spheres_spheres_are_adjusted_one_by_one(bpy):
    crate = prop()
    group = staging.add("Spheres", parent=crate, location=(0, 0, 1))
    staging.assign(group.rigidkit, collider=True, shape="HULL")
    for x, radius in ((-1, 0.5), (1, 0.25)):
        ball = staging.assign(staging.sphere(), parent=group, location=(x, 0, 0))
        staging.assign(ball.rigidkit, collider=True, shape="SPHERE")
        ball.scale = (radius,) * 3
    (collider,) = staging.exported()["Crate"].colliders
    assert collider.shape == MultiSphere([(-1, 0, 0), (1, 0, 0)], [0.5, 0.25])
    assert collider.position == (0, 0, 1)


def test_level_geometry_keeps_its_children_apart_and_outlasts_auto(bpy):
    wall = staging.cube("Wall")
    staging.cube("Shelf", parent=wall, location=(2, 0, 0))
    bpy.context.scene.rigidkit.auto = True
    assert list(round_trip(bpy, wall).bodies) == ["Shelf", "Wall"]
    bpy.context.scene.rigidkit.auto = False
    assert staging.exported()["Wall"].motion == "static"


def test_colliders_whose_parent_is_deleted_are_reported_and_do_not_collide(bpy):
    crate = prop()
    make_editable(bpy, crate)
    bpy.data.objects.remove(crate)
    result = staging.exported()
    assert not result.bodies and result.finding("collider-without-body").object == "Crate Box"


@pytest.mark.parametrize("chosen", ["Crate", "Crate Box"])
def test_the_way_back_leaves_nothing_behind(bpy, chosen):
    crate, other = prop(), prop("Other")
    make_editable(bpy, other)
    before, meshes = staging.exported(), len(bpy.data.meshes)
    make_editable(bpy, crate)[0].scale = (2, 2, 2)
    select(bpy, bpy.data.objects[chosen])
    bpy.context.view_layer.objects.active = bpy.data.objects[chosen]
    assert bpy.ops.rigidkit.refit() == {"FINISHED"} and bpy.context.object == crate
    assert staging.exported().scene == before.scene and len(bpy.data.meshes) == meshes


def test_what_cannot_be_made_editable_is_told_why(bpy):
    crate, flat = prop(), staging.assign(prop("Flat"), scale=(1, 1, 0))
    make_editable(bpy, crate)
    cases = (crate, "already"), (flat, "scale of zero"), (staging.cube("Scenery"), "not a body")
    for obj, reason in cases:
        with pytest.raises(RuntimeError, match=f'"{obj.name}" .*{reason}'):
            make_editable(bpy, obj)
    assert len(bpy.data.objects) == 4
