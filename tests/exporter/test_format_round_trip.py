"""Both forms give back the Scene that went in, and the same bytes each time."""

import json
import re
import struct
from dataclasses import replace

import numpy as np
import pytest
from format_examples import CORE, FROZEN, TETRAHEDRON, array_of, floats, version_1
from hypothesis import given
from hypothesis import strategies as st

from rigidkit.engine import Body, Box, Collider, Hull, Material, Sphere, TriangleMesh
from rigidkit.exporter import RigidKitError, Scene, load, save
from rigidkit.exporter.formats.digits import spell_arrays
from rigidkit.exporter.formats.files import decode, encode
from rigidkit.exporter.properties import Property, Reference
from rigidkit.exporter.scene import Placement, SceneBody
from rigidkit.exporter.visual import Visual

BOTH = ("json", "binary")
each_suffix = pytest.mark.parametrize("suffix", [".rk.json", ".rkb"])


def as_json(scene):
    return json.loads(encode(scene, ["json"])[".rk.json"])


def scene_of(*shapes):
    return Scene(bodies=tuple(SceneBody(Body(s, name=f"B{i}")) for i, s in enumerate(shapes)))


@each_suffix
def test_a_saved_scene_loads_equal_and_saves_to_the_same_bytes(tmp_path, suffix):
    save(version_1(), tmp_path / f"a{suffix}")
    loaded = load(str(tmp_path / f"a{suffix}"))
    assert loaded == version_1()
    save(loaded, tmp_path / f"b{suffix.upper()}")
    assert (tmp_path / f"b{suffix.upper()}").read_bytes() == (tmp_path / f"a{suffix}").read_bytes()


@each_suffix
def test_the_frozen_files_of_version_1_load_and_are_written_alike(suffix):
    """These files stand for those that users have stored: never make them anew."""
    frozen = FROZEN / f"version_1{suffix}"
    assert load(frozen) == version_1()
    assert encode(load(frozen), BOTH)[suffix] == frozen.read_bytes()


def test_the_core_keys_alone_make_a_scene():
    (chest,) = decode(CORE.encode()).bodies
    collider = Collider(Box((1, 2, 3)), (0, 0, 1), material=Material(0.25))
    assert chest.body == Body(
        [collider], name="Chest", position=(0, 0, 4), mass=8, center_of_mass=(0, 0, 1)
    )
    assert chest.visual.positions.tolist() == [[0, 0, 0], [2, 0, 0], [0, 2, 0]]
    assert chest.properties == {"gold": Property("int", 7)}


def test_the_designs_example_loads_and_keeps_its_keys(shared):
    text = (shared / "design.md").read_text(encoding="utf-8")
    example = re.search(r"```json\n(.*?)```", text, re.DOTALL)[1]
    given = json.loads(example)
    assert as_json(decode(example.encode())) == given | {"shapes": given["shapes"][:1]}


def test_equal_things_are_stored_once():
    points, triangles = floats(TETRAHEDRON[:3]), np.array([[0, 1, 2]], np.int32)
    bodies = [
        SceneBody(
            Body(shape, name=f"B{index}", material=Material(0.7)),
            Visual(points.copy(), triangles.copy()),
        )
        for index, shape in enumerate(
            [
                Sphere(1),
                Sphere(1.0),
                TriangleMesh(points, triangles),
                TriangleMesh(points, triangles),
            ]
        )
    ]
    stored = as_json(Scene(bodies=tuple(bodies)))
    assert [len(stored[key]) for key in ("shapes", "materials", "meshes")] == [2, 1, 1]


def test_the_json_has_a_few_lines_for_each_entry_and_plain_lists():
    text = encode(version_1(), ["json"])[".rk.json"].decode()
    assert '"path": {"type": "array", "of": "float", "value": [0, 1.5]}' in text
    assert '"positions": [0, 0, 0, 1.1, 0, 0, 1.1, 0.33333334, 0, 0, 0.33333334, -0.0]' in text
    assert '"Cart \\"é\\" 車"' in text
    assert not re.search(r"^\s*[-\d.e]+,?$", text, re.MULTILINE)


def test_moving_one_body_changes_one_line():
    scene = scene_of(*[Sphere(1)] * 3)
    moved = SceneBody(Body(Sphere(1), name="B1", position=(0, 0, 2)))
    other = replace(scene, bodies=(scene.bodies[0], moved, scene.bodies[2]))
    old, new = (encode(s, ["json"])[".rk.json"].splitlines() for s in (scene, other))
    assert sum(a != b for a, b in zip(old, new, strict=True)) == 1


def test_float32_gets_its_shortest_spelling():
    """Against NumPy's Dragon4, on random bits, usual sizes, and both sides of round numbers."""
    rng = np.random.default_rng(1)
    edges = np.concatenate([10.0 ** np.arange(-44, 12), 2.0 ** np.arange(-149, 39)]).astype("f4")
    values = np.concatenate(
        [
            rng.integers(0, 2**32, 5000, np.uint32).view(np.float32),
            rng.normal(0, 30, 10000).astype(np.float32),
            rng.normal(0, 30, 2000).round(2).astype(np.float32),
            *(np.nextafter(edges, towards) for towards in (edges, edges * 0, edges * 2)),
        ]
    )
    values = values[np.isfinite(values)]
    spelt = np.array(json.loads(spell_arrays([values])[0]), np.float64)
    assert spelt.astype(np.float32).tobytes() == values.tobytes()
    assert spelt.tolist() == [float(np.format_float_scientific(value)) for value in values]


def test_a_spelling_that_rounds_twice_still_reads_back():
    values = np.array([0x15AE43FD], np.uint32).view(np.float32)  # 7.038531e-26
    assert floats(json.loads(spell_arrays([values])[0])).tobytes() == values.tobytes()


def test_arrays_of_every_type_and_length_are_spelt_as_python_spells_them():
    rng = np.random.default_rng(2)
    sizes = 10.0 ** rng.uniform(-6, 8, 3000) * rng.choice([-1, 1], 3000)
    few = floats([0, -0.0, 1e-4, 0.001, 999999.94, 1e6, 100, 10.5, *sizes, *sizes.round(1)])
    words = [repr(float(np.format_float_scientific(value))) for value in few]
    words = np.array([word if word == "-0.0" else word.removesuffix(".0") for word in words])
    arrays, expected = [], []
    for count in (len(few), 0, 1, 70000, 300):
        chosen = rng.permutation(np.arange(count) % len(few))
        wholes = rng.integers(0, 2**31, count) >> rng.integers(0, 32, count)
        shorts = rng.integers(-(2**15), 2**15, min(count, 300)).astype("<i2")
        arrays += [few[chosen], wholes.astype("<u4"), shorts]
        expected += [f"[{', '.join(words[chosen])}]", str(wholes.tolist()), str(shorts.tolist())]
    assert spell_arrays(arrays) == [text.encode() for text in expected]


@pytest.mark.parametrize("points", [TETRAHEDRON, TETRAHEDRON[:3], "cloud"])
def test_loading_does_not_build_hulls_again(points, monkeypatch):
    hull = Hull(np.random.default_rng(0).normal(50, 1, (60, 3)) if points == "cloud" else points)
    contents = encode(scene_of(hull), BOTH)
    monkeypatch.delattr("rigidkit.engine.shapes.convex_hull")
    for data in contents.values():
        loaded = decode(data).bodies[0].body.colliders[0].shape
        assert loaded.triangles.tolist() == hull.triangles.tolist()


@pytest.mark.parametrize("fault", ["open", "inside out", "point outside", "no triangles"])
def test_indices_that_are_not_the_hulls_surface_are_replaced(fault):
    stored = as_json(scene_of(Hull(TETRAHEDRON)))
    mesh = stored["meshes"][0]
    if fault == "point outside":
        mesh["positions"] += [0, 0, -0.1]
    else:
        indices = mesh["indices"]
        mesh["indices"] = {"open": indices[3:], "inside out": indices[::-1]}.get(fault, [])
    hull = decode(json.dumps(stored).encode()).bodies[0].body.colliders[0].shape
    volume = np.linalg.det(hull.points[hull.triangles] - 5.0).sum() / 6
    assert volume == pytest.approx((0.2 if fault == "point outside" else 0.1) / 6, rel=1e-3)


names = st.text(st.characters(), max_size=8) | st.just("caf\udce9")
finite = st.floats(allow_nan=False, allow_infinity=False)
coordinates = st.floats(-1e12, 1e12)
scalars = st.one_of(
    st.builds(Property, st.just("bool"), st.booleans()),
    st.builds(Property, st.just("int"), st.integers(-(2**53) + 1, 2**53 - 1)),
    st.builds(Property, st.sampled_from(["float", "timer"]), finite),
    st.builds(Property, st.just("string"), names),
    st.builds(Property, st.just("reference"), st.none() | st.builds(Reference, names, names)),
)
properties = st.recursive(
    scalars,
    lambda inner: (
        st.builds(Property, st.just("array"), st.lists(inner, max_size=3).map(tuple))
        | st.builds(Property, st.just("group"), st.dictionaries(names, inner, max_size=3))
    ),
    max_leaves=6,
)


@given(names, st.tuples(coordinates, coordinates, coordinates), properties)
def test_any_name_place_and_property_comes_back(name, position, value):
    scene = Scene(markers=(Placement(name, position, properties={name: value}),))
    for data in encode(scene, BOTH).values():
        loaded = decode(data)
        assert loaded == scene
        assert struct.pack("3d", *loaded.markers[0].position) == struct.pack("3d", *position)


def test_whole_floats_stay_floats():
    scene = Scene(markers=(Placement("M", properties={"a": array_of("float", 2.0)}),))
    (item,) = decode(encode(scene, ["json"])[".rk.json"]).markers[0].properties["a"].value
    assert type(item.value) is float


@pytest.mark.parametrize(
    ("marker", "place"),
    [
        (Placement("M", properties={"p": Property("float", np.nan)}), "markers[0].properties.p"),
        (Placement("M", (0, np.inf, 0)), "position[1]"),
        (Placement("B0"), "bodies[0] already has the name"),
        (Placement("M", visual=Visual(floats([[0, np.nan, 0]]), np.zeros((0, 3), "i4"))), "ns[1]"),
        (Placement("M", visual=Visual(floats([[0, 0, 0]]), np.ones((1, 3), "i4"))), "indices[0]"),
    ],
)
def test_what_could_not_be_loaded_is_not_saved(tmp_path, marker, place):
    with pytest.raises(RigidKitError, match=re.escape(place)) as caught:
        save(replace(scene_of(Sphere(1)), markers=(marker,)), tmp_path / "a.rkb")
    assert caught.value.finding.code == "scene-unstorable"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["level", "level.glb", "level.blend"])
def test_a_name_that_says_no_format_is_refused(tmp_path, name):
    with pytest.raises(RigidKitError, match=r"\.rk\.json or \.rkb"):
        save(Scene(), tmp_path / name)
