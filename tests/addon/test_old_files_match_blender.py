"""What the game reader finds can be joined to what Blender loads from the same file."""

import pytest

from old_blends import RIGID, OldFile, box
from rigidkit.addon.read.text import name_of
from rigidkit.exporter.legacy.reading import read_game


@pytest.mark.parametrize(("version", "pointer"), [((249, 2), 4), ((279, 0), 8)])
def test_blender_opens_what_the_test_writer_writes(bpy, tmp_path, version, pointer):
    old = OldFile(version, pointer)
    cube = old.mesh("Cube", *box(1, 2, 3), [old.material("Ice")], solid=[1, 1, 1, 1, 1, 0])
    old.object(b"Caf\xe9", cube, RIGID, loc=(0, 0, 2))
    path = old.save(tmp_path / "old.blend", "gzip")
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    game = read_game(path)
    (loaded,) = bpy.data.objects
    assert list(game.objects) == [name_of(loaded)]
    assert list(game.materials) == [slot.name for slot in loaded.material_slots]
    assert (*loaded.location, *loaded.dimensions) == pytest.approx((0, 0, 2, 1, 2, 3))
    if version < (260, 0):
        not_top = [face.normal.z < 0.5 for face in loaded.data.polygons]
        assert game.solid_faces["Cube"].tolist() == not_top


def test_real_faces_are_counted_as_blender_counts_them(bpy, shared):
    path = shared / "corpus/legacy/yofrankie/props/pickups.blend"
    with bpy.data.libraries.load(str(path)) as (source, wanted):
        wanted.meshes = source.meshes
    counts = {name: len(faces) for name, faces in read_game(path).solid_faces.items()}
    assert counts and counts == {name: len(bpy.data.meshes[name].polygons) for name in counts}
