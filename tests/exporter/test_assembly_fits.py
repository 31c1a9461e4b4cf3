"""What bodies ask of the shape factory, the errors that they get, and the work that is shared."""

from dataclasses import replace

import numpy as np
import pytest

import surfaces
from hand_built import CUBE, box_mesh, build, flat_mesh, thing
from rigidkit.engine import Box, Hull, TriangleMesh
from rigidkit.exporter import load, save
from rigidkit.exporter.assembly import assemble, requests
from rigidkit.exporter.settings import Metrics, Settings
from rigidkit.exporter.shapes import factory, rungs
from rigidkit.exporter.shapes.memory import ENTRY_BYTES, Memory
from rigidkit.exporter.source import GameSettings, RigidBody, Source, SourceSurface

STATIC_MESH = RigidBody(active=False, shape="mesh")
ICE, MUD = SourceSurface(friction=0.05), SourceSurface(friction=2)


def mesh_of(surface, **extras):
    return flat_mesh(surface.points, surface.triangles, **extras)


TABLE = mesh_of(surfaces.table())
HILLS = surfaces.grid(20, 20, lambda x, y: 0.5 * np.sin(x / 3) * np.cos(y / 4))


def prop(name="Table", mesh=TABLE, scale=1, **game):
    return thing(name, mesh=mesh, scale=(scale,) * 3, game=GameSettings(role="prop", **game))


def kinds(result, name="Table"):
    return [type(shape) for shape in result.shapes(name)]


@pytest.fixture
def calls(monkeypatch):
    """The names of the costly steps as they are run, starting from an empty memory."""
    monkeypatch.setattr(requests.MEMORY, "recall", Memory(2**24).recall)
    made = []

    def watch(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, **k: made.append(name) or real(*a, **k))

    watch(factory, "_fit")
    watch(rungs, "decompose")
    return made


@pytest.mark.parametrize("auto", [False, True])
def test_either_way_to_choose_compound_lifts_the_limit_of_size(auto):
    parent = thing("Table", mesh=TABLE, scale=(0.2,) * 3, rigid_body=RigidBody(shape="compound"))
    assert kinds(build(prop(scale=0.2), auto=auto)) == [Hull]
    for chosen in parent, prop(scale=0.2, shape="compound"):
        result = build(chosen, auto=auto)
        assert kinds(result) == [Box] * 5 and set(result.codes) <= {"mass-off-origin"}


@pytest.mark.parametrize("animated", [False, True])
def test_a_moving_mesh_becomes_a_compound(animated):
    result = build(
        thing("Table", mesh=TABLE, rigid_body=RigidBody(shape="mesh", animated=animated))
    )
    assert kinds(result) == [Box] * 5 and "5 boxes" in result.finding("moving-mesh").message


def test_an_objects_own_limits_beat_the_scenes():
    assert kinds(build(prop(tolerance=1), metrics=Metrics(tolerance=0.001))) == [Box]
    assert kinds(build(prop(max_parts=5), metrics=Metrics(max_parts=1))) == [Box] * 5
    assert "budget-reached" in build(prop(max_parts=1)).codes


def test_a_chosen_mesh_is_simplified_by_its_own_settings_and_a_decimate_wins():
    def triangles(metrics=None, **fields):
        ground = thing("A", mesh=mesh_of(HILLS), rigid_body=STATIC_MESH, **fields)
        return len(build(ground, metrics=metrics or Metrics()).shapes("A")[0].triangles)

    assert triangles(Metrics(tolerance=0.1)) == 800
    assert triangles(game=GameSettings(tolerance=0.1)) < 400
    assert 180 <= triangles(Metrics(max_triangles=700), game=GameSettings(max_triangles=200)) <= 200
    coarse = {"collision_mesh": mesh_of(HILLS), "decimated": True}
    assert triangles(game=GameSettings(max_triangles=200, tolerance=0.1), **coarse) == 800


def test_materials_survive_simplification():
    on_ice = HILLS.points[HILLS.triangles].mean(axis=1)[:, 0] < 3
    ground = thing("A", mesh=mesh_of(HILLS, slots=on_ice.astype(np.int32)), surfaces=(MUD, ICE))
    (collider,) = build(ground, auto=True)["A"].colliders
    shape = collider.shape
    assert isinstance(shape, TriangleMesh) and len(shape.triangles) < 600
    xs = shape.points[shape.triangles][:, :, 0]
    frictions = np.array([material.friction for material in collider.region_materials])
    icy = frictions[shape.regions] == 0.05
    assert (xs[icy].max(), xs[~icy].min()) == (3, 3)


def test_each_part_takes_the_material_nearest_to_it():
    legs = (np.arange(60) >= 12).astype(np.int32)
    result = build(replace(prop(mesh=replace(TABLE, slots=legs)), surfaces=(ICE, MUD)))
    by_height = sorted(result["Table"].colliders, key=lambda collider: collider.position[2])
    assert [each.material.friction for each in by_height] == [2, 2, 2, 2, 0.05]
    assert result.codes == []


def test_parts_that_overlap_weigh_once():
    cross = mesh_of(surfaces.joined(surfaces.box(2, 0.5, 0.5), surfaces.box(0.5, 2, 0.5)))
    body = build(prop(mesh=cross, density=1000))["Table"]
    assert len(body.colliders) == 2 and body.mass == pytest.approx(500 + 500 - 125, rel=0.02)


@pytest.mark.parametrize(
    ("objects", "bulge", "sink"),
    [
        ([thing("A", rigid_body=RigidBody(shape="sphere"))], 0, 3**0.5 / 2 - 0.5),
        ([thing("A"), thing("UBX_A", (0, 0, 0.05), scale=(1, 1, 1.3))], 0.2, 0),
        ([thing("A"), thing("UCX_A", (0.1, 0, 0))], 0.1, 0.1),
        ([thing("A", game=GameSettings(role="prop", bounds=False, radius=1))], 0.5, 0),
        (
            [thing("A", collision_mesh=box_mesh((1, 1, 0.8)), decimated=True, inside=["Props"])],
            0,
            0.1,
        ),
        (
            [
                thing("A", rigid_body=RigidBody(shape="compound")),
                thing("B", (5, 0, 0), parent="A", rigid_body=RigidBody(shape="sphere")),
            ],
            0,
            3**0.5 / 2 - 0.5,
        ),
    ],
    ids=["chosen", "named", "shifted", "bounds", "decimated", "part"],
)
def test_every_collider_is_measured_against_its_mesh(objects, bulge, sink, tmp_path):
    result = build(*objects)
    error = result.bodies["A"].error
    assert (error.bulge, error.sink) == pytest.approx((bulge, sink), abs=0.002)
    assert abs(error.where[0] - objects[-1].matrix[0, 3]) <= 1
    save(result.scene, tmp_path / "a.rkb")
    assert load(tmp_path / "a.rkb").bodies[0].error == error


def test_equal_meshes_are_fitted_once_even_across_exports(calls):
    def export(**more):
        copy = replace(TABLE, positions=TABLE.positions.copy())
        fast = prop("Thrown", copy, velocity=(30, 0, 0))
        return build(prop(), fast, **more).scene

    assert export() == export() and calls == ["_fit", "decompose"]
    export(metrics=Metrics(max_parts=6))
    assert calls.count("decompose") == 2


def test_scaled_instances_share_a_decomposition(calls):
    result = build(prop("A"), prop("B", scale=0.6), prop("C", scale=1.25))
    assert calls.count("decompose") == 1
    for name, scale in ("B", 0.6), ("C", 1.25):
        sizes = np.array([shape.size for shape in result.shapes(name)])
        assert sizes == pytest.approx(scale * np.array([s.size for s in result.shapes("A")]))
        assert sorted(sizes[0]) == pytest.approx(np.array([0.04, 0.8, 1.6]) * scale, abs=0.002)


def test_the_memory_forgets_what_was_not_asked_for_the_longest():
    memory, made = Memory(2 * ENTRY_BYTES), []
    for key in "abacab":
        memory.recall(key, lambda key=key: made.append(key))
    assert made == list("abcb")


def test_a_vessel_that_was_modelled_on_its_side_is_found_by_the_worlds_up():
    tub = flat_mesh(CUBE.positions, np.delete(CUBE.triangles, [6, 7], axis=0))  # it lacks +Y
    upright, lying = (thing("A", turn=(x, 0, 20), mesh=tub, inside=["Props"]) for x in (90, 0))
    assert build(upright).codes == ["open-vessel"]
    assert build(lying).codes == ["opening-closed"]


def test_progress_is_told_within_an_object(calls):
    told = []
    source = Source((prop(), thing("Floor")))
    assemble(source, Settings(), lambda done, total: told.append(done / total))
    assert told == sorted(told) and told[-1] == 1
    assert len({share for share in told if 0 < share < 0.5}) >= 3


@pytest.mark.parametrize("kind", [KeyboardInterrupt, ValueError, RuntimeError])
def test_raising_from_the_progress_cancels_and_leaves_no_half_result(calls, kind):
    def cancel(done, total):
        if done > 0.1:
            raise kind("enough")

    with pytest.raises(kind, match="enough"):
        assemble(Source((prop(),)), Settings(), cancel)
    assert kinds(build(prop())) == [Box] * 5 and calls.count("decompose") == 2


def test_a_clearing_stays_level_in_ground_that_was_modelled_with_y_up():
    bowl = surfaces.grid(20, 30, lambda x, y: np.maximum(np.hypot(x, y) - 4, 0) ** 2 / 100)
    y_up = flat_mesh(bowl.points[:, (0, 2, 1)] * (1, 1, -1), bowl.triangles)
    result = build(thing("A", turn=(90, 0, 0), mesh=y_up), auto=True)
    assert len(result.shapes("A")[0].triangles) < 600
    hits = result.scene.world().raycast_many([(x, x / 2, 1) for x in range(-2, 3)], (0, 0, -1))
    assert hits.distances == pytest.approx([1] * 5, abs=1e-5)
