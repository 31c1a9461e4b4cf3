"""The tab's buttons on baked objects, at a frame where those are not at their start."""

import pytest
import staging as s
from recording import select
from test_bake import thrown


@pytest.fixture
def boxes(bpy):
    boxes = thrown("Left", location=(0, 0, 9)), thrown("Right", location=(1, 0, 9))
    bpy.context.scene.frame_end = 24
    bpy.ops.rigidkit.bake()
    bpy.context.scene.frame_set(24)
    select(*boxes)
    return boxes


def test_a_joint_is_placed_where_its_bodies_start(bpy, boxes):
    bpy.ops.rigidkit.join(type="HINGE")
    assert bpy.context.object.location[:] == pytest.approx((0.5, 0, 9), abs=1e-5)
    assert bpy.context.scene.frame_current == 1


def test_joining_still_objects_keeps_the_frame(bpy, boxes):
    select(s.cube("Post"), s.cube("Gate"))
    bpy.ops.rigidkit.join(type="HINGE")
    assert bpy.context.scene.frame_current == 24


def test_no_rigid_body_is_added_to_overrule_the_keys(bpy, boxes):
    assert bpy.ops.rigidkit.weigh(by="MASS") == {"CANCELLED"}
    assert not any(box.rigid_body for box in boxes)
