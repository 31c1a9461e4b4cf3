"""A library's hidden objects, whose flags reading cannot clear."""

import pytest
import staging


@pytest.mark.parametrize("hidden", ["object", "collection"])
def test_they_are_read_in_their_place_and_with_their_modifiers(bpy, tmp_path, hidden):
    kit = staging.collection("Kit")
    inner = staging.collection("Inner", kit, hide_viewport=hidden == "collection")
    wall = staging.cube("Wall", inner, location=(1, 2, 3), hide_viewport=hidden == "object")
    staging.modifier(wall, "ARRAY", count=3)
    staging.add("Lamp", bpy.data.lights.new("Lamp", "SUN"), inner, hide_viewport=True)
    path = staging.save(tmp_path / "library.blend")
    staging.start_over()
    bpy.context.scene.collection.children.link(staging.link(path, "collections", "Kit"))
    item = staging.objects()["Wall"]
    assert staging.place(item) == (1, 2, 3)
    assert staging.size(item) == pytest.approx((3, 1, 1))
    assert not item.visible
    assert len(bpy.data.objects) == 2
