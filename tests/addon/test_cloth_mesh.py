"""A clip's normals beside Blender's own, on a sheet that lies flat at first and then waves."""

from dataclasses import replace

import numpy as np
import pytest

from waving import cloth, played, rebaked


def waving_sheet(bpy, shading, *, thickness=0.0, **settings):
    """As `read` would give it; and Blender's normals on its last frame, (T, 3, 3)."""
    from rigidkit.addon.read.smoothing import read_with_smoothing

    bpy.ops.mesh.primitive_grid_add(x_subdivisions=12, y_subdivisions=12)
    obj = bpy.context.object
    obj.modifiers.new("Triangulate", "TRIANGULATE").quad_method = "FIXED"
    if thickness:
        obj.modifiers.new("Solidify", "SOLIDIFY").thickness = thickness
    shading(obj.data)
    meshes = []
    for height in 0, 0.2:
        for vertex in obj.data.vertices:
            vertex.co.z = height * np.sin(3 * vertex.co.x + 2 * vertex.co.y)
        obj.data.update()
        evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        meshes.append(read_with_smoothing(evaluated.data))
    positions = np.stack([mesh.positions for mesh in meshes])
    item = cloth(np.zeros((2, 4, 3)), tolerance=1e-5, **settings)
    pins = np.zeros(positions.shape[1], np.float32)
    item = rebaked(item, mesh=meshes[0], positions=positions, pins=pins)
    return replace(item, materials=()), meshes[1].normals


def smooth(mesh):
    mesh.shade_smooth()


def flat(mesh):
    mesh.shade_flat()


def mixed(mesh):
    random = np.random.default_rng(1)
    mesh.polygons.foreach_set("use_smooth", random.random(len(mesh.polygons)) > 0.2)
    mesh.edges.foreach_set("use_edge_sharp", random.random(len(mesh.edges)) > 0.7)


@pytest.mark.parametrize("shading", [smooth, flat, mixed])
def test_normals_are_blenders(bpy, shading):
    item, expected = waving_sheet(bpy, shading)
    result, findings = played(item)
    normals = result.clip.sample(1)[1][result.clip.visual.triangles]
    assert normals == pytest.approx(expected, abs=2e-3)
    assert "cloth-normals" not in findings


def test_custom_normals_are_reported(bpy):
    def tilted(mesh):
        mesh.shade_smooth()
        mesh.normals_split_custom_set_from_vertices([(0.6, 0, 0.8)] * len(mesh.vertices))

    assert "cloth-normals" in played(waving_sheet(bpy, tilted)[0])[1]


@pytest.mark.parametrize("shading", [smooth, flat])
def test_a_simplified_shell_stays_closed_and_keeps_its_shading(bpy, shading):
    clip = played(waving_sheet(bpy, shading, thickness=0.05, max_triangles=300)[0])[0].clip
    triangles = clip.points[clip.visual.triangles]
    assert len(triangles) == 300
    edges = [(a, b) for a, b in triangles[:, (0, 1, 1, 2, 2, 0)].reshape(-1, 2).tolist()]
    assert len(set(edges)) == 900 and set(edges) == {(b, a) for a, b in edges}
    assert clip.smoothing.max() + 1 == (300 if shading is flat else 152)  # by Euler's formula
