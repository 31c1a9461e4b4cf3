"""Playtests in the editor. frozen/playtests_1.blend stands for users' files: never make it anew.

Blender 4.2 wrote it, at a unit scale of 0.5.
"""

from pathlib import Path

import pytest
import recording
import staging as s

from rigidkit.exporter.playtests.statement import Playtest

FROZEN = Path(__file__).parent / "frozen" / "playtests_1.blend"


def shown():
    from rigidkit.addon.playtests.panel import RIGIDKIT_PT_playtests as panel

    layout = recording.Recorder()
    panel.draw(recording._standing_for(panel, layout), recording.Context())
    return layout


def test_stored_playtests_come_back(bpy):
    from rigidkit.addon.read import read

    with bpy.data.libraries.load(str(FROZEN)) as (_, wanted):
        wanted.scenes = ["Stored"]
    scene = bpy.data.scenes["Stored"]
    assert read(scene).playtests == (
        Playtest("stays", "Crate", None, 3, drift=0.125),
        Playtest("enters", "Ball", "Basket", 4.5),
        Playtest("walks", "Hero", "Exit", 20, reach=1.5),
        Playtest("walks", "Hero", "Basket"),
    )
    assert [item.enabled for item in scene.rigidkit.playtests] == [True] * 4 + [False]
    assert scene.rigidkit.active_playtest == 2


def test_looking_stores_nothing(bpy):
    assert shown().operators == ["rigidkit.add_playtest"] * 3
    assert s.read().playtests == () and not bpy.ops.rigidkit.run_playtests.poll()
    assert not bpy.context.scene.is_property_set("rigidkit")


def test_a_plain_actor_walks_to_a_plain_empty_at_any_unit_scale(bpy):
    from rigidkit.addon.playtests.results import result_of

    scene = bpy.context.scene
    scene.unit_settings.scale_length = 0.01
    s.cube("Floor", s.collection("Terrain"), scale=(600, 200, 100), location=(0, 0, -50))
    hero = s.cube("Hero", s.collection("Actors"), scale=(50, 50, 180), location=(0, 0, 90))
    recording.select(hero, s.add("Exit", location=(150, 0, 0)))
    bpy.ops.rigidkit.add_playtest(kind="WALKS")
    hero.name = "Knight"
    assert bpy.ops.rigidkit.run_playtests() == {"FINISHED"}
    (item,) = scene.rigidkit.playtests
    played = result_of(scene, item)
    assert played.passed and played.claim == "Knight can walk to Exit"
    assert played.trail[-1][0] == pytest.approx(1.5 - 0.5 - 0.3, abs=0.12)
    assert "Last run: Passed" in shown().text

    item.use_time_limit = True
    assert "Last run" not in shown().text
    item.goal.users_collection[0].objects.unlink(item.goal)  # as Delete does
    bpy.ops.rigidkit.run_playtests()
    assert "Exit is not in this scene" in shown().text
    bpy.ops.rigidkit.remove_playtest()
    assert s.read().playtests == ()


def test_an_instance_or_a_part_stands_for_its_body(bpy):
    from rigidkit.addon.playtests.results import result_of

    kit = s.collection("Kit", linked=False)
    s.assign(s.cube("Barrel", kit).rigidkit, role="PROP")
    lid = s.cube("Lid", parent=s.cube("Chest", s.collection("Props"), location=(5, 0, 0)))
    recording.select(s.instance("Placed", kit), lid)
    bpy.ops.rigidkit.add_playtest(kind="STAYS")
    items = bpy.context.scene.rigidkit.playtests
    items.foreach_set("seconds", [0.3, 0.3])
    bpy.ops.rigidkit.run_playtests()
    ends = [result_of(bpy.context.scene, item).trail[-1] for item in items]
    fall = 9.81 * 0.3**2 / 2
    assert ends == [pytest.approx((x, 0, -fall), abs=0.03) for x in (0, 5)]
