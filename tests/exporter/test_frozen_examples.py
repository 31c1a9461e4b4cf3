"""The files in frozen/ stand for those that users have stored, and hold every key between them.

Never make one anew: a new key gets a new file.
"""

import json
import tomllib
from dataclasses import replace

from format_examples import FROZEN, version_1

from rigidkit.engine import Path, WorldSettings
from rigidkit.exporter import config, load
from rigidkit.exporter.formats.schema import json_schema
from rigidkit.exporter.scene import SceneFracture
from rigidkit.exporter.settings import Metrics, Settings


def test_every_key_of_the_project_file_has_an_example():
    documents = [tomllib.loads(path.read_text("utf-8")) for path in FROZEN.glob("*.toml")]
    stored = {(name, key) for each in documents for name, table in each.items() for key in table}
    assert stored == {(name, key) for name, table in config.TABLES.items() for key in table}


def test_the_frozen_project_file_keeps_its_meaning():
    sizes = {"small": 0.25, "large": 8, "fast": 30, "tolerance": 0.005}
    assert Settings().under(config.read(FROZEN / "project_1.toml")) == Settings(
        Metrics(**sizes, max_parts=12, max_hull_vertices=24, max_triangles=500),
        {
            **{"terrain": ("Ground*",), "prop": ("Clutter",), "actor": ("Enemies", "NPC*")},
            **{"collectible": ("Coins",), "projectile": ("Arrows",), "trigger": ("Zones",)},
            "water": ("Lakes",),
        },
        world=WorldSettings((0, 0, -9.81), 120, False, 0.05, 2, 0.002, 0.75, 80, 3),
        auto=True,
        keep_addon_properties=True,
        stretch_fast=True,
        playback="skin",
        playback_tolerance=0.004,
    )


def shared_keys():
    """`version_1`, with the keys that joints share on every kind, and those of bodies on pieces."""
    scene = version_1()
    frame = {"base_position": (1, 2, 4), "base_rotation": (0, 0.6, 0, 0.8)}
    common = {"collide": True, "break_force": 50, "break_torque": 7}
    joints = [replace(j, **common, **({} if isinstance(j, Path) else frame)) for j in scene.joints]
    loose = {"motion": "dynamic", "keyframes": None, "mass": 2}
    pieces = tuple(
        replace(one, body=replace(one.body, name=f"{one.name} piece", **loose), fracture=None)
        for one in scene.bodies
    )
    bodies = [
        replace(one, fracture=SceneFracture(pieces, 5)) if one.fracture else one
        for one in scene.bodies
    ]
    return replace(scene, bodies=tuple(bodies), joints=tuple(joints))


def test_the_frozen_file_of_shared_keys_keeps_its_meaning():
    assert load(FROZEN / "version_1_shared_keys.rk.json") == shared_keys()


def record_of(schema):
    """What tells a kind of object from the others, wherever it stands."""
    keys = schema["properties"]
    return keys.get("type", {}).get("const"), *keys


def keys_allowed(schema):
    if isinstance(schema, dict) and "additionalProperties" in schema and "properties" in schema:
        yield from ((record_of(schema), key) for key in schema["properties"])
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from keys_allowed(part)


def keys_held(data, schema, known):
    if "$ref" in schema:
        schema = known[schema["$ref"].rpartition("/")[2]]
    for option in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from keys_held(data, option, known)
    if isinstance(data, list) and "items" in schema:
        for item in data:
            yield from keys_held(item, schema["items"], known)
    elif isinstance(data, dict) and "properties" in schema:
        if (
            record_of(schema)[0] in (None, data.get("type"))
            and data.keys() <= schema["properties"].keys()
        ):
            for key, value in data.items():
                yield record_of(schema), key
                yield from keys_held(value, schema["properties"][key], known)
    elif isinstance(data, dict) and isinstance(schema.get("additionalProperties"), dict):
        for value in data.values():
            yield from keys_held(value, schema["additionalProperties"], known)


def test_every_key_of_the_native_format_has_an_example():
    schema = json_schema()
    documents = [json.loads(path.read_bytes()) for path in FROZEN.glob("*.rk.json")]
    held = {key for each in documents for key in keys_held(each, schema, schema["$defs"])}
    allowed = set(keys_allowed(schema))
    assert len(allowed) > 300
    lacking = sorted((record[0] or record[1], key) for record, key in allowed - held)
    # The schema has these, but the engine refuses them: a piece's keyframes, and a path's frame.
    assert lacking == [("name", "keyframes"), ("path", "base_position"), ("path", "base_rotation")]
