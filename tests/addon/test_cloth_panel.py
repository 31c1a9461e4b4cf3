"""The Cloth section, and the fields through which it edits."""

from pathlib import Path

import pytest
import recording
import staging as s
from pytest import approx

from rigidkit.exporter.cloth.bake import ClothSettings

pytestmark = pytest.mark.usefixtures("bpy")


def cloth(name="Flag", kind="CLOTH"):
    obj = s.cube(name)
    s.modifier(obj, kind)
    obj.modifiers[0].point_cache.frame_end = 4
    return obj


def section(*objects):
    from rigidkit.addon.cloth.panel import CLASSES

    layout, context = recording.Recorder(), recording.Context()
    recording.select(*objects)
    for panel in (one for one in CLASSES if one.poll(context)):
        for method in ("draw_header", "draw"):
            if method in vars(panel):
                vars(panel)[method](recording._standing_for(panel, layout), context)
    layout.fields = [name.removeprefix("rigidkit_cloth_") for name in layout.fields]
    return layout


def edit(bpy, **values):
    s.assign(bpy.context.scene, **{f"rigidkit_cloth_{key}": one for key, one in values.items()})


def settings(obj, unit=1.0):
    from rigidkit.addon.read.cloth.settings import read_cloth_settings

    return read_cloth_settings(obj, unit)


@pytest.mark.parametrize("kind", ["CLOTH", "SOFT_BODY"])
def test_it_shows_for_cloth_alone_and_stores_nothing(bpy, kind):
    flag = cloth(kind=kind)
    assert not section(s.cube()).fields
    shown = section(flag)
    assert "It is not baked Frames 1 to 4 are simulated on a copy." in shown.text
    assert "rigidkit.preview_clip" in shown.operators
    assert not flag.is_property_set("rigidkit") and not flag.keys()
    assert not [key for key in bpy.context.scene.keys() if "rigidkit" in key]  # noqa: SIM118


def test_every_setting_has_a_field_where_it_applies(bpy):
    flag = cloth()
    assert not {"frame_start", "lead_in_frames", "blend"} & set(section(flag).fields)
    edit(bpy, use_range=True, lead_in="FRAMES", loop="BEST")
    declared = set(flag.rigidkit.cloth.bl_rna.properties.keys()) - {"rna_type", "name"}
    assert set(section(flag).fields) == declared


def test_it_says_why_there_is_no_clip(bpy):
    flag = cloth()
    flag.hide_render = True
    assert "disabled in renders" in section(flag).text
    edit(bpy, export=False)
    shown = section(flag)
    assert "Tick Cloth" in shown.text and shown.fields == ["export"] and not shown.buttons


def test_fields_set_the_selected_cloths_and_show_the_first(bpy):
    flag, cape, other, crate = cloth(), cloth("Cape"), cloth("Other"), s.cube()
    recording.select(flag, cape, crate)
    edit(bpy, loop="RANGE", split="COLOR", tolerance=0.005, lead_in="AUTO")
    wanted = ClothSettings(loop="range", split="color", tolerance=0.005, lead_in=None)
    assert (settings(flag), settings(cape), settings(other)) == (wanted, wanted, ClothSettings())
    assert bpy.context.scene.rigidkit_cloth_loop == "RANGE"
    assert not crate.is_property_set("rigidkit")
    recording.select(other)
    assert bpy.context.scene.rigidkit_cloth_loop == "NONE"


def test_a_custom_range_starts_as_the_automatic_one_and_never_runs_backwards(bpy):
    flag, bpy.context.scene.frame_start = cloth(), 2
    recording.select(flag)
    edit(bpy, use_range=True)
    assert settings(flag).frames == (2, 4)
    edit(bpy, frame_start=9)
    assert settings(flag).frames == (9, 9)
    edit(bpy, frame_end=3)
    assert settings(flag).frames == (3, 3)


def test_the_tolerance_that_is_shown_is_the_one_that_is_used(bpy):
    flag, bpy.context.scene.unit_settings.scale_length = cloth(), 0.01
    recording.select(flag)
    assert bpy.context.scene.rigidkit_cloth_tolerance == approx(0.1)  # centimetres
    edit(bpy, tolerance=0.5)
    assert settings(flag, 0.01).tolerance == approx(0.005)


def test_an_edit_keeps_the_bake_and_reaches_the_live_model(bpy):
    from rigidkit.addon import live
    from rigidkit.addon.live import keeper

    flag, scene = cloth(), bpy.context.scene
    with bpy.context.temp_override(point_cache=flag.modifiers[0].point_cache):
        bpy.ops.ptcache.bake(bake=True)
    recording.select(flag)
    model = live.refresh(scene)
    edit(bpy, loop="BEST")
    scene.update_tag()  # as the interface does to the field's owner
    bpy.context.view_layer.update()
    assert "It is baked Frames 1 to 4 are read" in section(flag).text
    keeper._watches[scene.session_uid].session.work(scene, None)
    assert model._ledger.objects()[0].cloth.loop == "best"


def test_settings_that_were_stored_by_blender_4_2_are_read(bpy):
    with bpy.data.libraries.load(str(Path(__file__).parent / "frozen" / "cloth_1.blend")) as pair:
        pair[1].objects = pair[0].objects
    assert {obj.name: settings(obj) for obj in bpy.data.objects} == {
        "Stated": ClothSettings((-3, 40), 7, "range", 5, 0.004, 90, False, "color"),
        "Automatic": ClothSettings(lead_in=None, loop="best"),
        "Off": None,
    }
