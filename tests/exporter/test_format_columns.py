"""Reading a table by its columns, against reading each entry through the engine's own checks."""

import json
import random
import re
import struct
import zlib
from dataclasses import replace

import numpy as np
import pytest
from format_examples import FROZEN, TETRAHEDRON, version_1

from rigidkit.engine import Body, Hull, TriangleMesh
from rigidkit.exporter import RigidKitError
from rigidkit.exporter.formats import document
from rigidkit.exporter.formats.files import decode, encode
from rigidkit.exporter.formats.hulls import build_hulls
from rigidkit.exporter.formats.kinds import ListOf
from rigidkit.exporter.scene import Scene, SceneBody
from rigidkit.exporter.visual import Visual

BINARY = (FROZEN / "version_1.rkb").read_bytes()
STRANGERS = [None, True, -1, 0, -0.0, 1.0, 1, 16, 1e-13, 2**32, 1e13, 10**400, float("nan")]
STRANGERS += ["static", "dynamic", [], [0, 0, 0, 0], [1, -0.0, 1], {}]


def taken_apart(data):
    end = 32 + struct.unpack_from("<Q", data, 16)[0]
    return data[32:end], data[end:]


def sealed(records, arrays):
    records += b" " * (-len(records) % 16)
    rest = struct.pack("<QQ", len(records), len(arrays)) + records + arrays
    return BINARY[:12] + struct.pack("<I", zlib.crc32(rest)) + rest


def exactly(value):
    """With what `==` passes over: types, signs of zeros, and whether an array can be changed."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes(), value.flags.writeable
    if isinstance(value, tuple):
        return [exactly(item) for item in value]
    if hasattr(value, "__dict__"):
        names = getattr(value, "__dataclass_fields__", None) or sorted(vars(value))
        return type(value), [exactly(getattr(value, name)) for name in names]
    return repr(value)


def read_in_bulk(data, monkeypatch):
    """The Scene, or None if it is refused. No table gets a second reading."""
    with monkeypatch.context() as patch:
        patch.setattr(document, "_read_table", by_columns)
        return read(data)


def by_columns(table, stated, reader):
    return ListOf(table.entry).read_all([stated[table.key]], reader)[0]


def read(data):
    try:
        return decode(data)
    except RigidKitError:
        return None


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list) and key != "properties":
            yield from places(value[key])


def small_scenes():
    whole = version_1()
    lone = [entry for entry in whole.bodies if entry.spawns_with is None]
    ground = SceneBody(Body(TriangleMesh(TETRAHEDRON, [[0, 1, 2]]), name="Plain", motion="static"))
    urn = next(entry for entry in lone if entry.fracture)
    scenery = tuple(replace(one, carrier=None, spawns_with=None) for one in whole.scenery)
    return [
        *(Scene(bodies=(ground, entry)) for entry in (*lone[:3], urn)),
        Scene(scenery=scenery),
    ]


@pytest.mark.parametrize("scene", small_scenes())
def test_both_ways_refuse_the_same_files_and_read_the_rest_alike(scene, monkeypatch):
    monkeypatch.setattr(document, "_MANY", 10**9)
    records, arrays = taken_apart(encode(scene, ["binary"])[".rkb"])
    rng, refused = random.Random(0), []
    for _ in range(40):
        stored, words = json.loads(records), bytearray(arrays)
        holder, key = rng.choice(list(places(stored)))
        if (dice := rng.random()) < 0.1:
            del holder[key]
        elif dice < 0.2:
            word = rng.choice([struct.pack("<f", x) for x in (-0.0, 1e-44, 1e13, float("nan"))])
            start = rng.randrange(0, len(words), 4)
            words[start : start + 4] = word
        else:
            holder[key] = rng.choice(STRANGERS)
        data = sealed(json.dumps(stored, separators=(",", ":")).encode(), bytes(words))
        quick, careful = read_in_bulk(data, monkeypatch), read(data)
        assert exactly(quick) == exactly(careful), (key, holder)
        refused.append(careful is None)
    assert set(refused) == {True, False}


@pytest.mark.parametrize("zero", [b"0", b"-0.0"])
def test_every_kind_of_entry_is_read_alike_both_ways(zero, monkeypatch):
    records, arrays = taken_apart(BINARY)
    data = sealed(re.sub(rb"(?<=[\[,:])0(?=[\],}])", zero, records), arrays)
    monkeypatch.setattr(document, "_MANY", 10**9)
    assert exactly(read_in_bulk(data, monkeypatch)) == exactly(decode(data))


def test_a_mesh_shape_loses_the_sign_of_its_zeros_in_bulk_too(monkeypatch):
    shape = TriangleMesh(TETRAHEDRON, [[0, 1, 2]])
    scene = Scene(bodies=(SceneBody(Body(shape, name="A")),))
    records, arrays = taken_apart(encode(scene, ["binary"])[".rkb"])
    loaded = read_in_bulk(sealed(records, struct.pack("<f", -0.0) + arrays[4:]), monkeypatch)
    assert loaded.bodies[0].body.colliders[0].shape.points.tobytes() == shape.points.tobytes()


def test_the_first_fault_of_a_long_table_is_named_with_its_place(monkeypatch):
    monkeypatch.setattr(document, "_RUN", 20)
    shapes = [TriangleMesh(np.add(TETRAHEDRON, x), [[0, 1, 2]]) for x in range(50)]
    scene = Scene(bodies=tuple(SceneBody(Body(s, name=f"B{k}")) for k, s in enumerate(shapes)))
    records, arrays = taken_apart(encode(scene, ["binary"])[".rkb"])
    assert decode(sealed(records, arrays)) == scene
    stored = json.loads(records)
    stored["bodies"][40]["name"], stored["bodies"][30]["mass"] = 7, -1
    with pytest.raises(RigidKitError, match=r"At bodies\[30\]\.mass: expected a number"):
        decode(sealed(json.dumps(stored).encode(), arrays))
    with pytest.raises(RigidKitError, match=r"At meshes\[49\]\.indices\[0\]: there is no vertex 4"):
        decode(sealed(records, arrays[:-16] + struct.pack("<4I", 4, 1, 2, 0)))


@pytest.mark.parametrize(
    ("good", "bad", "words"),
    [
        (b'"rotation":[0,0,0.6,0.8]', b'"rotation":[0,0,0,0]', "not zero"),
        (b'"rotation":[0.6,0,0,0.8]', b'"rotation":[0,0,0,0]', "collider's rotation"),
        (b'"rotation":[0,1,0,0]', b'"rotation":[0,0,0,0]', "not zero"),
        (b'"mass":40.5', b'"mass":0', "dynamic body's mass"),
        (b"[0.5,5,0]", b"[0.6,5,0]", "symmetric"),
        (b'"Coin","motion":"kinematic"', b'"Coin","motion":"static"', "follow keyframes"),
        (b'"region_materials":[1,2]', b'"region_materials":[1]', "one for each"),
        (b'"Urn/-1","motion":"dynamic"', b'"Urn/-1","motion":"static"', "dynamic"),
        (b'"visual":0,"clip":0', b'"visual":1,"clip":0', "its own visual"),
        (b'"mass":40.5', b'"mass":40.5,"mass":1', '"mass" stands twice'),
        (b'"mass":40.5', b'"mass":40.5,"mass"\n:1', '"mass" stands twice'),
    ],
)
def test_what_holds_between_values_is_checked_in_bulk_too(good, bad, words, monkeypatch):
    monkeypatch.setattr(document, "_MANY", 1)
    records, arrays = taken_apart(BINARY)
    assert good in records
    with pytest.raises(RigidKitError, match=words):
        decode(sealed(records.replace(good, bad, 1), arrays))


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ({"offset": 4, "count": 12}, "multiple of 16"),
        ({"offset": 1280, "count": 0}, None),
        ({"offset": 1296, "count": 0}, "past the 1,280"),
        ({"offset": 1264, "count": 12}, "past the 1,280"),
        ({"offset": 0, "count": 300}, "overlap"),
        ({"offset": 0, "count": 11}, "multiple of 3"),
        ({"offset": 0, "count": 12, "stride": 4}, "unknown"),
    ],
)
def test_each_array_of_a_long_table_must_lie_where_it_can(place, words):
    """Twenty meshes of 48 and 16 bytes."""
    meshes = [
        {"positions": {"offset": at, "count": 12}, "indices": {"offset": at + 48, "count": 3}}
        for at in range(0, 1280, 64)
    ]
    meshes[-1] = {"positions": place, "indices": {"offset": 0, "count": 0}}
    records = json.dumps({"format": "rigidkit", "version": 1, "meshes": meshes}).encode()
    if words is None:
        assert decode(sealed(records, bytes(1280))) == Scene()
    else:
        with pytest.raises(RigidKitError, match=words):
            decode(sealed(records, bytes(1280)))


@pytest.mark.parametrize("name", ['a":b', "a : b", '},{"name":"x', ',"motion":', "\0", "\1"])
def test_a_name_that_looks_like_json_stays_a_name(name):
    scene = Scene(bodies=tuple(SceneBody(Body((), name=each)) for each in ("A", name, "Z")))
    for data in encode(scene, ["json", "binary"]).values():
        assert decode(data) == scene


def test_among_many_hulls_only_the_false_surfaces_are_built_anew():
    rng, meshes, true = np.random.default_rng(0), [], []
    for index in range(15):
        hull = Hull(rng.normal(rng.normal(0, 50, 3), 10 ** rng.uniform(-1, 1), (8, 3)))
        points, faces = hull.points, hull.triangles.copy()
        beyond = np.vstack([points, 2 * points.max(axis=0) - points.min(axis=0)])
        kinds = [(points, faces), (points, faces[1:]), (points, faces[:, ::-1]), (beyond, faces)]
        meshes.append(Visual(*[*kinds, (points, faces[:0])][index % 5]))
        true.append(index % 5 == 0)
    hulls = build_hulls(meshes)
    assert [a.triangles is b.triangles for a, b in zip(hulls, meshes, strict=True)] == true
