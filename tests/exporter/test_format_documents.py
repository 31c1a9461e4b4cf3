"""The schema and docs/format.md say what the code does."""

import dataclasses
import json
import re

import jsonschema
import page_reader
import pytest
from format_examples import CORE, DOCS, FROZEN, version_1

from rigidkit import engine
from rigidkit.engine import Body, Collider, Material, Shape, WorldSettings
from rigidkit.engine.joints.definitions import Joint
from rigidkit.engine.joints.parts import Freedom, Motor, Spring
from rigidkit.exporter import Scene, save
from rigidkit.exporter.clip import Clip
from rigidkit.exporter.formats import bodies, clips, joints, meshes, shapes, tables
from rigidkit.exporter.formats.controllers import CONTROLLER, vehicle
from rigidkit.exporter.formats.files import decode
from rigidkit.exporter.formats.kinds import Writer
from rigidkit.exporter.formats.records import REQUIRED
from rigidkit.exporter.formats.scalars import Index
from rigidkit.exporter.formats.schema import json_schema
from rigidkit.exporter.formats.soft import SOFT_BODY
from rigidkit.exporter.formats.surroundings import SURROUNDING
from rigidkit.exporter.ragdoll.bones import Bone
from rigidkit.exporter.scene import Placement, SceneBody, SceneFracture
from rigidkit.exporter.shapes.request import FitError
from rigidkit.exporter.soft.entry import SceneSoftBody, Surface
from rigidkit.exporter.visual import Visual, VisualMaterial, VisualPart

SCHEMA = json.loads((DOCS / "rigidkit.schema.json").read_text(encoding="utf-8"))
ROUTES = CONTROLLER.records["governor"].fields["route"].kind.kind
RECORDS = {
    "World": (tables.WORLD, WorldSettings),
    "Body": (bodies.BODY, Body, SceneBody),
    "Error": (bodies.ERROR, FitError),
    "Collider": (bodies.COLLIDER, Collider),
    "Material": (tables.MATERIAL, Material),
    "Mesh": (meshes.MESH, Visual),
    "Clip": (clips.CLIP, Clip),
    "Part": (meshes.PART, VisualPart),
    "Visual material": (meshes.VISUAL_MATERIAL, VisualMaterial),
    "Placement": (bodies.PLACEMENT, Placement),
    "Freedom": (joints.FREEDOM.kind, Freedom),
    "Motor": (joints.MOTOR.kind, Motor),
    "Spring": (joints.SPRING.kind, Spring),
    "Governor": (CONTROLLER.records["governor"], engine.Governor),
    "Patrol": (ROUTES.records["patrol"], engine.Patrol),
    "Follow": (ROUTES.records["follow"], engine.Follow),
    "Character": (CONTROLLER.records["character"], engine.Character),
    "Vehicle": (CONTROLLER.records["vehicle"], engine.Vehicle),
    "Tire": (vehicle.TIRE, engine.Tire),
    "Path follower": (CONTROLLER.records["path_follower"], engine.PathFollower),
    "Fracture": (bodies.FRACTURE, SceneFracture),
    "Bone": (bodies.BONE, Bone),
    "Water": (SURROUNDING.records["water"], engine.Water),
    "Air": (SURROUNDING.records["air"], engine.Air),
    "Force field": (SURROUNDING.records["force_field"], engine.ForceField),
    "Falloff": (SURROUNDING.records["force_field"].fields["falloff"].kind, engine.Falloff),
    "Explosion": (SURROUNDING.records["explosion"], engine.Explosion),
    "Pin": (SOFT_BODY.records["rope"].fields["pins"].kind.item, engine.Pin),
}


def field_names(*classes):
    return {field.name for cls in classes for field in dataclasses.fields(cls) if field.compare}


@pytest.mark.parametrize("heading", RECORDS)
def test_every_field_of_the_scene_is_stored(heading):
    record, *classes = RECORDS[heading]
    keys = {"triangles" if key == "indices" else key for key in record.fields} - {"frames"}
    assert keys == field_names(*classes) - ({"body"} if heading == "Body" else set())


def test_every_list_and_every_shape_is_stored():
    own = {table.key for table in tables.TABLES if not table.shared}
    assert own == field_names(Scene) - {"settings"}
    assert set(tables.KEYFRAMES.fields) == set(vars(version_1().bodies[2].body.keyframes))
    assert set(shapes.SHAPE.classes.values()) == set(Shape.__args__)


@pytest.mark.parametrize("heading", [*RECORDS, "Keyframes"])
def test_the_page_gives_every_key_with_its_default(heading):
    record = RECORDS[heading][0] if heading in RECORDS else tables.KEYFRAMES
    rows = page_reader.rows(heading)
    if record in CONTROLLER.records.values():
        rows = {"body": page_reader.rows("Controller")["body"], **rows}
    assert list(rows) == list(record.fields)
    for key, (starred, default) in rows.items():
        field = record.fields[key]
        assert starred == (field.core or field.default is REQUIRED), key
        if field.default is REQUIRED:
            assert not default, key
        else:
            kind = tables.MATERIAL if isinstance(field.kind, Index) else field.kind
            assert json.loads(default) == kind.write(field.default, Writer()), key


def test_the_page_gives_every_list_and_every_shape():
    assert page_reader.rows("Top level").keys() == SCHEMA["properties"].keys()
    for tag, record in shapes.SHAPE.records.items():
        keys = ", ".join(f"`{key}`" for key in record.fields)
        assert f"| `{tag}` | {keys} |" in page_reader.section("Shape")


def kinds_of(cls):
    found = {one for sub in cls.__subclasses__() for one in (sub, *kinds_of(sub))}
    return {one for one in found if not one.__name__.startswith("_")}


def test_every_joint_is_stored_whole_and_is_on_the_page():
    assert set(joints.JOINT.classes.values()) == kinds_of(Joint)
    assert set(map(type, version_1().joints)) == kinds_of(Joint)
    common = page_reader.rows("Joint")
    rows = page_reader.rows("Joint types") | page_reader.rows("Freedom") | common
    for tag, record in joints.JOINT.records.items():
        assert set(record.fields) == field_names(joints.JOINT.classes[tag])
        keys = ", ".join(f"`{key}`" for key in record.fields if key not in common)
        assert f"| `{tag}` | {keys} |".replace("  ", " ") in page_reader.section("Joint types")
        for key, field in record.fields.items():
            starred, default = rows[key]
            assert starred == (field.core or field.default is REQUIRED), key
            if field.default is not REQUIRED:
                assert json.loads(default) == field.kind.write(field.default, Writer()), key


@pytest.mark.parametrize("tag", SOFT_BODY.records)
def test_every_soft_body_is_stored_whole_and_is_on_the_page(tag):
    record = SOFT_BODY.records[tag]
    own = field_names(SOFT_BODY.classes[tag], SceneSoftBody, Surface)
    assert set(record.fields) == own - {"body", "surface", "finish"}
    rows = page_reader.rows("Soft body") | page_reader.rows(tag.title())
    assert rows.keys() == {"type", *record.fields}
    for key, field in record.fields.items():
        assert rows[key][0] == (field.core or field.default is REQUIRED), key
        if field.default is not REQUIRED:
            assert json.loads(rows[key][1]) == field.kind.write(field.default, Writer()), key


@pytest.mark.parametrize(
    ("table", "kinds", "base"),
    [
        ("controllers", CONTROLLER, engine.Controller),
        ("surroundings", SURROUNDING, engine.Surrounding),
        ("soft_bodies", SOFT_BODY, engine.SoftBody),
    ],
)
def test_the_frozen_example_has_every_key_of_every_kind(table, kinds, base):
    stored = json.loads((FROZEN / "version_1.rk.json").read_text("utf-8"))[table]
    assert set(kinds.classes.values()) == {one for one in kinds_of(base) if not kinds_of(one)}
    for tag, record in kinds.records.items():
        keys = {key for one in stored if one["type"] == tag for key in one}
        assert keys == {"type", *record.fields}


def test_the_pages_example_loads():
    example = re.search(r"```json\n(.*?)```", page_reader.PAGE, re.DOTALL)[1]
    assert decode(example.encode()).bodies[0].body.mass == 20


def test_a_loader_written_from_the_page_reads_both_forms(tmp_path):
    for suffix in (".rk.json", ".rkb"):
        save(version_1(), tmp_path / f"a{suffix}")
    top = page_reader.read(tmp_path / "a.rkb")
    assert top == page_reader.read(tmp_path / "a.rk.json")
    for read, entry in zip(top["bodies"], version_1().bodies, strict=True):
        for key in field_names(Body) - {"colliders", "keyframes"}:
            assert read[key] == json.loads(json.dumps(getattr(entry.body, key))), key
    cart = top["bodies"][0]
    assert cart["colliders"][1]["shape"] == {"type": "cylinder", "radius": 0.3, "height": 0.1}
    assert cart["colliders"][1]["material"]["friction"] == 0.9
    assert len(cart["colliders"][5]["shape"]["mesh"]["indices"]) == 4 * 3
    assert cart["visual"]["positions"] == version_1().bodies[0].visual.positions.ravel().tolist()
    assert cart["visual"]["parts"][0]["material"]["name"] == "Brass"
    assert cart["properties"]["mixed"] == [1, ["a"]]
    assert top["bodies"][1]["colliders"][0]["shape"]["regions"] == [1, 0]
    assert top["bodies"][2]["keyframes"]["times"] == pytest.approx([0, 1 / 3])
    assert top["scenery"][0]["clip"]["targets"][3:9] == [0, 0, 32767, 5, 0, -32768]
    assert top["markers"][0]["properties"] == {"team": 2}


def test_the_published_schema_follows_the_tables():
    remake = "python -m rigidkit.exporter.formats.schema > docs/rigidkit.schema.json"
    assert json_schema() == SCHEMA, f"run: {remake}"
    jsonschema.Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("text", [CORE, (FROZEN / "version_1.rk.json").read_text("utf-8")], ids=len)
def test_the_schema_passes_good_files(text):
    assert list(jsonschema.Draft202012Validator(SCHEMA).iter_errors(json.loads(text))) == []


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ('"mass": 8', '"mass": -8'),
        ('"mass"', '"mas"'),
        ('"dynamic"', '"moving"'),
        ("[1, 2, 3]", "[1, 2]"),
        ('"value": 7', '"value": "7"'),
        ('"version": 1', '"version": 2'),
    ],
)
def test_the_schema_fails_bad_files(good, bad):
    validator = jsonschema.Draft202012Validator(SCHEMA)
    assert not validator.is_valid(json.loads(CORE.replace(good, bad)))
