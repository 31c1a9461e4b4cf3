"""The tab's buttons leave Blender's own rigid body cache valid, and still reach the live model."""

import pytest
import staging as s
from live_checks import assert_true_to, catch_up


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("auto", {}),
        ("set_metrics", {"preset": "VEHICLES"}),
        ("toggle_override", {"name": "stretch_fast"}),
    ],
)
def test_a_scene_setting_does_not_outdate_it(bpy, name, arguments):
    scene = bpy.context.scene
    s.body(s.cube("Crate")), s.cube("Floor", location=(0, 0, -9))
    scene.rigidkit.auto = name != "auto"
    for frame in range(1, 6):
        scene.frame_set(frame)
    catch_up(scene)
    cache = scene.rigidbody_world.point_cache
    assert not cache.is_outdated
    getattr(bpy.ops.rigidkit, name)(**arguments)
    model = catch_up(scene)
    assert not cache.is_outdated
    assert len(model.bodies) == 2
    assert_true_to(model, scene)
