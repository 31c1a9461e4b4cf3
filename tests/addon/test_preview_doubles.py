"""Soft bodies, pieces, water and explosions in the preview and the overlay, with no window."""

import breakage as b
import numpy as np
import pytest
import staging as s
from scipy.spatial.transform import Rotation
from test_overlay import look, overlay, painted, points  # noqa: F401
from test_preview import channels, played, preview  # noqa: F401

# ruff: noqa: F811
DOWN = (0, 0, -1)


def at(session, tick):
    session.player.seek(tick)
    session.wait()
    return session


def drawn(figure):
    """(T, 3, 3) in the world, as the shader places them."""
    corners = figure.positions
    if figure.poses is not None:
        parts = np.zeros(len(corners), int) if figure.parts is None else figure.parts
        places, turns = (each[parts] for each in figure.poses)
        corners = Rotation.from_quat(turns).apply(corners) + places
    return corners.reshape(-1, 3, 3)


def sizes():
    return {name: round(np.linalg.det(m) ** (1 / 3), 2) for name, m in s.shown().items()}


def news(session):
    return [text for _, text in session.moment.score.news]


def test_doubles_stand_in_for_their_objects_and_going_back_mends_all(bpy, preview, overlay):
    from rigidkit.addon.preview import status

    b.floor()
    s.cube("Lid", parent=b.brittle(), scale=(0.5, 0.5, 0.5))
    s.add("Tassel", parent=b.sheet(location=(5, 0, 9)), location=(1, 0, 0))
    b.hung(b.sheet("Weak", location=(9, 0, 9)), strength=1e-3)
    b.solid("Pond", "WATER", location=(-9, 0, 1), scale=(2, 2, 2))
    bpy.context.view_layer.update()
    before, shown, census = channels(), s.shown(), b.census()

    session = played(preview, 30)
    sheet, weak, rubble, pond = session.figures
    assert drawn(sheet)[..., 2] == pytest.approx(9 - 9.81 / 8, abs=0.02)
    assert b.area(drawn(sheet)) == pytest.approx(1, rel=1e-3) and b.area(drawn(weak)) < 0.9
    assert (sheet.colors == (0, 1, 0, 1)).all() and (1, 0, 0, 1) in map(tuple, rubble.colors)
    assert b.volume(drawn(rubble)) == pytest.approx(1, rel=0.15)  # and the lid within
    assert drawn(rubble)[..., 2].min() == pytest.approx(0, abs=0.02)
    assert b.volume(drawn(pond)) == pytest.approx(8) and pond.opacity < 1
    assert {name for name, size in sizes().items() if size} == {"Floor", "Tassel"}
    assert s.shown()["Tassel"] == pytest.approx(shown["Tassel"])
    assert sorted(news(session)) == ["Jar shattered", "Weak tore"]
    assert status.warnings(session) == []

    def outlines():
        ends = painted(overlay.update(bpy.context).bodies.pages, "colliders")[0]
        return (np.abs(ends) < 3).all(axis=(1, 2)).sum()

    assert outlines() >= 4 * 6  # a piece has at least a tetrahedron's edges
    sheet, weak, pond = at(session, 0).figures
    assert b.area(drawn(weak)) == pytest.approx(1) and sizes()["Jar"] == 1
    assert outlines() == 12 and not news(session)

    at(session, 30)
    preview.stop()
    assert channels() == before and b.census() == census
    assert all(s.shown()[name] == pytest.approx(matrix) for name, matrix in shown.items())


def test_an_explosion_is_told_and_breaks_a_wall_for_the_view_too(bpy, preview, overlay):
    from rigidkit.addon.play.walls import Walls

    b.brittle("Wall", "TERRAIN")
    b.bomb(0.1, 4, location=(2, 0, 1))
    session = played(preview, 15)
    assert sorted(news(session)) == ["Bomb exploded", "Wall shattered"] and not sizes()["Wall"]
    assert drawn(session.figures[0])[..., 0].mean() < -0.1
    ring = painted([overlay.drawing.flashes(overlay.drawing._state.run.blasts)], "signs")[0]
    assert 2 < np.linalg.norm(ring - (2, 0, 1), axis=2).min() < 4
    assert not overlay.drawing.flashes([(1.0, (0, 0, 0), 4)])
    assert Walls(session.scene).clear_share(np.array([-3, 0, 1.0]), np.array([3, 0, 1.0]), 0.1) == 1


def test_an_instanced_cloth_is_veiled_and_its_pole_stays(bpy, preview):
    kit = s.collection("Kit", linked=False)
    flag = b.hung(b.sheet("Flag", kit))
    b.solid("Pole", "TERRAIN", kit, location=(-3, 0, 0))
    for y in (0, 5):
        s.instance(f"At {y}", kit, location=(0, y, 0))

    def display():
        return flag.evaluated_get(bpy.context.evaluated_depsgraph_get()).display_type

    session = played(preview, 2)
    assert [round(drawn(each)[..., 1].min()) for each in session.figures] == [0, 5]
    assert (display(), flag.display_type, sizes()["At 5/Pole"]) == ("BOUNDS", "TEXTURED", 1)
    preview.stop()
    assert display() == "TEXTURED"


def test_the_hand_reaches_through_water_lifts_cloth_and_survives_a_break(bpy):
    from dataclasses import replace

    from rigidkit.addon.preview.run import Run

    b.floor()
    b.brittle()
    b.sheet(location=(5, 0, 0.02))
    b.solid("Pond", "WATER", location=(0, 0, 9), scale=(30, 30, 2))
    rope = s.add("Rope", bpy.data.meshes.new("Rope"))
    rope.data.from_pydata([(-5, 0, 3), (-3, 0, 3)], [(0, 1)], [])
    rope.rigidkit.soft.type = "ROPE"
    run = Run(s.exported().scene)
    assert run.pick((7, 0.5, 20), DOWN) is None and run.pick((-4, 0.5, 20), DOWN) is None
    assert run.pick((-4.03, 0, 20), DOWN).target == pytest.approx((-4, 0, 3), abs=0.2)

    slant = np.array([0.8, 0, -0.6])  # the nearest particle lies farther off than the floor does
    assert run.pick((5.2, 0.3, 0.02) - 3 * slant, slant).particle == 5

    pull = replace(run.pick((0, 0, 20), DOWN), target=(0, 0, -5))
    pinch = run.pick((5.4, 0.3, 20), DOWN)
    assert pull.body == "Jar" and pinch.target == pytest.approx((5 + 1 / 3, 1 / 3, 0.02))
    for _ in range(12):
        run.advance(pull)
    assert not run.world["Jar"].in_play
    for _ in range(30):
        run.advance(replace(pinch, target=(5, 0, 2)))
    assert run.moment().grab[0] == pytest.approx((5, 0, 2), abs=0.3)


def test_a_hero_that_breaks_is_steered_no_more(bpy):
    from rigidkit.addon.preview.run import Run
    from rigidkit.addon.preview.steering import Steer

    b.floor()
    b.brittle().rigidkit.role = "ACTOR"
    run = Run(s.exported().scene)
    for tick in range(16):
        run.advance(None, Steer("Jar", ahead=1, action=tick > 12))
    run.advance()
    assert not run.world["Jar"].in_play and run.world["Jar"].controller is None


def test_the_overlay_shows_water_reach_pins_and_cracks(bpy, overlay):
    pond = b.solid("Pond", "WATER", location=(-9, 0, 1), scale=(6, 4, 2))
    pond.rotation_euler.z, pond.rigidkit.water.current = np.pi / 2, (0.5, 0, 0)
    bomb, jar = b.bomb(1, 3, location=(0, 9, 0)), b.brittle()
    b.hung(b.sheet(location=(5, 0, 9)))
    picture = look(bpy, overlay)

    water = painted(picture.bodies.pages, "signs")[0]
    assert water[..., 2] == pytest.approx(2, abs=1e-5)
    assert points([water.min(axis=(0, 1)), water.max(axis=(0, 1))])[:, :2].tolist() == [
        [-11, -3],
        [-7, 3],
    ]
    shafts = water[np.isclose(np.linalg.norm(water[:, 0] - water[:, 1], axis=1), 0.5)]
    assert len(shafts) == 3 * 5 and np.allclose(shafts[:, 0] - shafts[:, 1], (0, 0.5, 0), atol=1e-5)
    pins = painted([picture.signs], "pins")[0]
    assert points(pins) == pytest.approx(points([(5, j / 3, 9) for j in range(4)]))
    for place in (0, 9, 0), (4, 4, 4):
        bomb.location = place
        reach = painted([look(bpy, overlay).signs], "signs")[0]
        assert np.linalg.norm(reach - place, axis=2).max() == pytest.approx(3)

    assert not len(painted(picture.bodies.pages, "cracks")[0])
    jar.select_set(True)
    bomb.hide_set(True)
    picture = look(bpy, overlay)
    cracks = painted(picture.bodies.pages, "cracks")[0] - (0, 0, 1)
    assert len(cracks) >= 12 and np.abs(cracks).max() == pytest.approx(0.5, abs=1e-5)
    assert not len(painted([picture.signs], "signs")[0])


def test_a_ragdolls_limbs_go_with_its_armature_in_the_overlay(bpy, overlay):
    rig = s.add("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    upper, lower = map(rig.data.edit_bones.new, ("Upper", "Lower"))
    s.assign(upper, head=(0, 0, 3), tail=(0, 0, 2))
    s.assign(lower, head=(0, 0, 2), tail=(0, 0, 1), parent=upper)
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.select_set(True)
    bpy.ops.rigidkit.make_ragdoll()
    ends, colors = painted(look(bpy, overlay).bodies.pages, "colliders")
    assert (ends[..., 2].min(), ends[..., 2].max()) == pytest.approx((1, 3), abs=0.3)
    assert (colors[:, 3] == 1).all()  # as strong as what is selected
    rig.hide_set(True)
    assert not len(painted(look(bpy, overlay).bodies.pages, "colliders")[0])
