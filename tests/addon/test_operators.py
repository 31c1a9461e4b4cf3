"""The operators and registration, with no window."""

import json

import pytest
import staging as s

import rigidkit

pytestmark = pytest.mark.usefixtures("bpy")


def test_export_writes_beside_the_file_and_leaves_it_alone(bpy, tmp_path):
    s.body(s.cube("Crate", location=(0, 0, 2)), mass=3)
    (tmp_path / "rigidkit.toml").write_text("[world]\ntick_rate = 90\n")
    path = s.save(tmp_path / "my.level.blend")
    before = path.read_bytes()
    assert bpy.ops.rigidkit.export() == {"FINISHED"}
    document = json.loads((tmp_path / "my.level.rk.json").read_text())
    (crate,) = document["bodies"]
    assert (crate["name"], crate["mass"], crate["position"]) == ("Crate", 3, [0, 0, 2])
    assert document["world"]["tick_rate"] == 90
    assert (tmp_path / "my.level.rkb").is_file()
    assert (path.read_bytes(), bpy.context.scene.is_property_set("rigidkit")) == (before, False)


@pytest.mark.parametrize("folder", ["//out/game", "//out\\game\\", "out/game", "{}/out/game"])
def test_the_folder_and_the_formats(bpy, tmp_path, folder):
    s.body(s.cube())
    settings = bpy.context.scene.rigidkit
    settings.export_folder, settings.export_formats = folder.format(tmp_path), {"BINARY"}
    s.save(tmp_path / "level.blend")
    bpy.ops.rigidkit.export()
    assert [one.name for one in (tmp_path / "out/game").iterdir()] == ["level.rkb"]


def test_an_unsaved_file_needs_a_folder(bpy, tmp_path):
    s.body(s.cube())
    with pytest.raises(RuntimeError, match="has not been saved"):
        bpy.ops.rigidkit.export()
    bpy.context.scene.rigidkit.export_folder = str(tmp_path)
    bpy.ops.rigidkit.export()
    assert (tmp_path / "untitled.rkb").is_file()


@pytest.mark.parametrize("fault", ["format", "folder", "toml"])
def test_an_error_is_one_message_and_stays_for_the_panel(bpy, tmp_path, fault):
    from rigidkit.addon.exporting import last_outcome

    s.body(s.cube())
    s.save(tmp_path / "level.blend")
    if fault == "format":
        bpy.context.scene.rigidkit.export_formats = set()
    elif fault == "folder":
        bpy.context.scene.rigidkit.export_folder = "//level.blend/inside"
    else:
        (tmp_path / "rigidkit.toml").write_text("[metrics]\nsmal = 1\n")
    with pytest.raises(RuntimeError) as caught:  # how Blender hands a report to a script
        bpy.ops.rigidkit.export()
    (finding,) = last_outcome(bpy.context.scene).findings
    assert finding.message in str(caught.value) and "Traceback" not in str(caught.value)
    assert not list(tmp_path.glob("*.rk*"))
    s.start_over()
    assert last_outcome(bpy.context.scene) is None


def test_auto_is_a_switch_that_shows_the_colliders(bpy):
    from rigidkit.addon.overlay.switches import of

    s.cube()
    for _ in range(2):
        assert bpy.ops.rigidkit.auto() == {"FINISHED"}
        assert len(s.exported().scene.bodies) == 1 and of(bpy.context).show
    bpy.ops.rigidkit.auto(enable=False)
    assert not s.exported().scene.bodies


def test_a_collection_exports_itself(bpy, tmp_path):
    props = s.collection("Props")
    s.cube("Crate", props)
    s.body(s.cube("Elsewhere"))
    bpy.context.scene.rigidkit.export_formats = {"BINARY"}
    view_layer = bpy.context.view_layer
    view_layer.active_layer_collection = view_layer.layer_collection.children["Props"]
    bpy.ops.collection.exporter_add(name="RIGIDKIT_FH_export")
    props.exporters[0].export_properties.filepath = "//out/props.rkb"
    s.save(tmp_path / "level.blend")
    bpy.ops.collection.export_all()
    document = json.loads((tmp_path / "out/props.rk.json").read_text())
    assert [body["name"] for body in document["bodies"]] == ["Crate"]
    with pytest.raises(RuntimeError, match="no collection 'Prop'"):
        bpy.ops.rigidkit.export(collection="Prop")


def test_metric_presets_are_in_metres_and_can_be_taken_back(bpy):
    from rigidkit.addon.editing import metrics

    bpy.context.scene.unit_settings.scale_length = 0.01
    for preset in ("MOBILE", "VEHICLES", "HUMAN", "TABLETOP"):
        bpy.ops.rigidkit.set_metrics(preset=preset)
        assert metrics.preset_of(bpy.context.scene) == preset
    assert bpy.context.scene.rigidkit.small == pytest.approx(3)
    bpy.ops.rigidkit.set_metrics(preset="PROJECT")
    assert not s.read().settings.metrics


def test_a_collection_gets_its_role_from_the_list(bpy):
    s.cube(into=(clutter := s.collection("Clutter")))
    with bpy.context.temp_override(collection=clutter):
        bpy.ops.rigidkit.set_collection_role(role="PROP")
    assert s.exported().scene.bodies[0].role == "prop"


def test_showing_opens_eyes_but_changes_nothing_that_is_exported(bpy):
    from rigidkit.addon import live

    s.cube("Hidden", s.collection("Props")).hide_set(True)
    bpy.context.view_layer.layer_collection.children["Props"].hide_viewport = True
    disabled = s.body(s.cube("Disabled", hide_viewport=True))
    s.cube("Crate", (kit := s.collection("Kit", linked=False))).rigidkit.role = "PROP"
    s.instance("Copy", kit)
    live.refresh(bpy.context.scene)
    for name, selected in (("Hidden", ["Hidden"]), ("Copy/Crate", ["Copy"]), ("Disabled", [])):
        bpy.ops.rigidkit.show(name=name)
        assert [obj.name for obj in bpy.context.selected_objects] == selected
    assert bpy.context.view_layer.objects.active == disabled and disabled.hide_viewport


def test_an_override_starts_from_the_projects_value(bpy, tmp_path):
    (tmp_path / "rigidkit.toml").write_text("[metrics]\nsmall = 0.25\n[export]\nauto = true\n")
    bpy.context.scene.unit_settings.scale_length = 0.01
    s.save(tmp_path / "level.blend")
    for name in ("small", "auto", "tolerance", "large", "large"):
        bpy.ops.rigidkit.toggle_override(name=name)
    layer = s.read().settings
    assert (layer.metrics, layer.auto) == ({"small": 0.25, "tolerance": 0.02}, False)


def test_settings_outlast_disabling_the_addon(bpy):
    obj = s.cube()
    obj.rigidkit.role = "PROP"
    rigidkit.unregister()
    try:
        assert not hasattr(obj, "rigidkit") and not hasattr(bpy.types, "RIGIDKIT_PT_export")
    finally:
        rigidkit.register()
    rigidkit.register()
    assert obj.rigidkit.role == "PROP"
