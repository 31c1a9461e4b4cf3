"""Each old game of the corpus, recovered and saved, exports what the original does."""

from recovering import assert_alike, exported, recover, save


def test_each_recovered_game_exports_what_its_original_does(bpy, shared, tmp_path):
    paths = sorted((shared / "corpus" / "legacy").rglob("*.blend"))
    assert paths
    for path in paths:
        direct = exported(path)
        recover()
        recovered = exported(save(tmp_path / path.name))
        # A plain save, with no Recover, already moves one linked character's skin by 2 mm.
        assert_alike(drawn(direct), drawn(recovered), path.name, tolerance=5e-3)
        assert_alike(direct, recovered, path.name)


def drawn(document):
    """Takes the positions and the normals out of the meshes that no collider uses."""
    solid = {shape.get("mesh") for shape in document["shapes"]}
    meshes = [mesh for index, mesh in enumerate(document["meshes"]) if index not in solid]
    return [[len(mesh.pop("normals", ())), mesh.pop("positions")] for mesh in meshes]
