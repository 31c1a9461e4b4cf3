"""Custom properties: their types, their faults, and whose they are."""

import pytest
import staging as s
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rigidkit.exporter.properties import Property, Reference

pytestmark = pytest.mark.usefixtures("bpy")


def plain(properties):
    return {name: item.at(0) for name, item in properties.items()}


def test_every_type(bpy):
    obj = s.add("Spawn")
    obj["on"], obj["count"], obj["speed"], obj["word"], obj["clock"] = True, 3, 0.1, "héj", 2.5
    obj["flags"], obj["path"], obj["stats"] = [True, False], ["a", "b"], {"hp": {"max": 9}}
    obj["door"], obj["paint"], obj["nobody"] = s.cube("Door"), bpy.data.materials.new("Red"), None
    for name in ("clock", "word", "gone"):
        obj.rigidkit.timers.add().name = name
    source = s.read()
    assert s.objects(source)["Spawn"].properties == {
        "on": Property("bool", True),
        "count": Property("int", 3),
        "speed": Property("float", 0.1),
        "word": Property("string", "héj"),
        "clock": Property("timer", 2.5),
        "flags": Property("array", (Property("bool", True), Property("bool", False))),
        "path": Property("array", (Property("string", "a"), Property("string", "b"))),
        "stats": Property("group", {"hp": Property("group", {"max": Property("int", 9)})}),
        "door": Property("reference", Reference("object", "Door")),
        "paint": Property("reference", Reference("material", "Red")),
        "nobody": Property("reference", None),
    }
    assert source.findings == ()


TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\ufffd"), max_size=8)
WHOLE, REAL = st.integers(-(2**31), 2**31 - 1), st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    st.one_of(st.booleans(), WHOLE, REAL, TEXT, *map(st.lists, (WHOLE, REAL, TEXT))),
    lambda inner: st.dictionaries(TEXT, inner, min_size=1, max_size=3),
    max_leaves=6,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(key=TEXT.map('x"\\]{}'.format), value=VALUES)
def test_any_value_comes_back(bpy, key, value):
    obj = bpy.data.objects.get("Holder") or s.add("Holder")
    obj.id_properties_clear()
    obj[key] = value
    assert plain(s.read().objects[0].properties) == {key: value}


def test_values_that_a_game_cannot_take(bpy):
    obj = s.add("Odd")
    obj["nan"], obj["range"], obj["blob"] = float("nan"), [1.0, float("-inf")], b"\x01\xff"
    obj["team"] = 1
    obj.id_properties_ui("team").update(items=[("RED", "Red", ""), ("BLUE", "Blue", "")])
    deep = {"leaf": 1}
    for _ in range(70):
        deep = {"in": deep}
    obj["deep"] = deep
    source = s.read()
    values = plain(source.objects[0].properties)
    assert str(values.pop("deep")).count("in") == 32
    assert values == {
        "nan": 0,
        "range": [1, -(2 - 2**-23) * 2**127],
        "blob": [1, 255],
        "team": "BLUE",
    }
    assert [(one.code, one.message.split("'")[1][:5]) for one in source.findings] == [
        ("property-bytes", "blob"),
        ("property-too-deep", "deep."),
        ("property-not-finite", "nan"),
        ("property-not-finite", "range"),
        ("property-enum", "team"),
    ]


def test_text_that_is_not_utf8(bpy, tmp_path):
    from rigidkit.addon.files import read_file

    obj = s.cube("CafQQQQ", s.collection("BoxQQQQ"))
    obj["keyQQQQ"], obj["text"], obj["z"] = 1, "valQQQQ", 2
    obj.data.materials.append(bpy.data.materials.new("MatQQQQ"))
    s.modifier(obj, "ARRAY", "ModQQQQ")
    bpy.context.scene.name = "SceQQQQ"
    bpy.context.scene["sceQQQQ"] = 1
    path = s.save(tmp_path / "latin.blend")
    path.write_bytes(path.read_bytes().replace(b"QQQQ", b"\xe9xyz"))
    source = read_file(path)
    (cube,) = source.objects
    assert plain(cube.properties) == {"key\ufffdxyz": 1, "text": "val\ufffdxyz", "z": 2}
    assert cube.name.startswith("Caf") and cube.name.encode()
    assert cube.materials[0].name.startswith("Mat") and cube.collections[0].name.startswith("Box")
    assert {code for code, _ in s.codes(source)} == {"text-not-utf8"}


def test_leftovers_are_set_apart(bpy):
    bpy.types.Object.some_addon_level = bpy.props.IntProperty()
    try:
        obj = s.cube()
        obj.some_addon_level, obj.rigidkit.ghost = 4, True
        obj["arm_length"], obj["spawn"] = 0.7, 1
        obj["cycles_visibility"], obj["bfu_export_type"], obj["unknown_addon"] = (
            {"camera": 1},
            2,
            {},
        )
        old = s.cube("Old")
        old["arm_cached"], old["spawn"], old["arm_rb_mass"] = 1, 1, float("nan")
        source = s.read()
    finally:
        del bpy.types.Object.some_addon_level
    cube, old = source.objects
    assert plain(cube.properties) == {"arm_length": 0.7, "spawn": 1}
    assert plain(cube.addon_properties) == {
        "some_addon_level": 4,
        "cycles_visibility": {"camera": 1},
        "bfu_export_type": 2,
        "unknown_addon": {},
    }
    assert (old.properties, len(old.addon_properties), source.findings) == ({}, 3, ())
