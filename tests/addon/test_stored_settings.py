"""The files in frozen/ stand for those that users have saved: never make one anew.

Blender 4.2 wrote them. Between them, those with a .json hold every setting away from its default,
and each item of each menu. marks_1.blend holds what is stored outside the `rigidkit` groups.
"""

import json

import pytest
import staging as s
from frozen_settings import FROZEN, NOTES, blocks_of, held, lacking
from test_stored_controllers import plain

from public_surface import stored_fields


def append_all(bpy, path):
    with bpy.data.libraries.load(str(path)) as (stored, wanted):
        for kind in ("objects", "materials", "collections", "scenes"):
            setattr(wanted, kind, getattr(stored, kind))


@pytest.mark.parametrize("note", NOTES, ids=lambda note: note.stem)
def test_every_setting_comes_back(bpy, note):
    append_all(bpy, note.with_suffix(".blend"))
    for owner, name, expected in held(note):
        block = blocks_of(bpy)[owner][name]
        found = {path: plain(block.path_resolve(path)) for path in expected}
        assert json.loads(json.dumps(found)) == expected


def test_every_setting_and_every_item_of_a_menu_has_an_example(bpy):
    assert lacking(stored_fields(bpy)) == [], "frozen_settings.py says how to add one."


def test_a_collections_exporter_and_faces_that_do_not_collide_come_back(bpy):
    bpy.ops.wm.open_mainfile(filepath=str(FROZEN / "marks_1.blend"))
    stored = bpy.data.collections["Terrain"].exporters[0].export_properties
    assert stored.filepath == "//out/ground.rkb"
    assert (stored.formats, stored.use_check) == ({"JSON", "GODOT"}, True)
    (ground,) = s.exported().scene.bodies  # two squares of 1 m, of which one does not collide
    assert len(ground.visual.triangles) == 4
    assert max(abs(one) for one in ground.body.colliders[0].shape.points[:, 0]) == 1
