"""Templates in the editor: the button, the preview, the bake and Settle."""

import numpy as np
import pytest
import staging as s


@pytest.fixture
def level(bpy):
    """A crate over a shelf, which is a template with a lamp on it; a bullet; and a ghostly sign."""
    s.assign(bpy.context.scene, frame_end=20)
    s.assign(s.cube("Ground", scale=(30, 30, 1)).rigidkit, role="TERRAIN")
    s.assign(s.cube("Crate", location=(0, 0, 4.5)).rigidkit, role="PROP")
    shelf, bullet = s.cube("Shelf", location=(0, 0, 2.3)), s.cube("Bullet", location=(5, 0, 9))
    s.assign(shelf.rigidkit, role="TERRAIN")
    s.assign(bullet.rigidkit, role="PROP")
    s.cube("Lamp", parent=shelf, location=(3, 0, 0))
    select(shelf, bullet, s.cube("Sign", location=(9, 0, 9)))
    assert bpy.ops.rigidkit.set_template(template=True) == {"FINISHED"}
    return bpy.data.objects


def select(*chosen):
    layer = s.blender().context.view_layer
    layer.update()
    for obj in layer.objects:
        obj.select_set(obj in chosen)


def test_templates_vanish_from_the_preview_and_come_back(bpy, level):
    now = s.previewed(40)
    seen = {name for name, matrix in now.items() if np.abs(matrix[:3, :3]).max() > 0.01}
    assert seen == {"Ground", "Crate"} and now["Crate"][2, 3] < 2.5


def test_a_bake_leaves_templates_alone(bpy, level):
    assert bpy.ops.rigidkit.bake() == {"FINISHED"}
    assert [obj.name for obj in level if obj.animation_data] == ["Crate"]


def test_nothing_settles_on_a_template(bpy, level):
    select(level["Crate"])
    assert bpy.ops.rigidkit.settle() == {"FINISHED"}
    height = level["Crate"].dimensions.z
    assert level["Crate"].location.z == pytest.approx(height, abs=0.01)
