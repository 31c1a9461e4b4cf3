"""Small scenes with what no object can show: soft bodies, pieces and water."""

import numpy as np
import staging as s


def floor():
    return solid("Floor", "TERRAIN", location=(0, 0, -0.5), scale=(40, 40, 1))


def solid(name, role="PROP", into=None, **attributes):
    obj = s.cube(name, into, **attributes)
    s.assign(obj.rigidkit, role=role, shape="BOX")
    return obj


def brittle(name="Jar", role="PROP", unit=1, **attributes):
    """A red cube of 1 m³ and 4 pieces, which hits a floor at z = 0 in a tenth of a second."""
    obj = solid(name, role, location=(0, 0, 1 / unit), scale=[1 / unit] * 3, **attributes)
    obj.data.materials.append(paint("Red", (1, 0, 0, 1)))
    obj.data.uv_layers.new(name="Label")
    obj.rigidkit.velocity = (0, 0, -5 / unit) if role == "PROP" else (0, 0, 0)
    s.assign(obj.rigidkit.fracture, enabled=True, count=4, use_threshold=True, threshold=10)
    return obj


def sheet(name="Sheet", into=None, **attributes):
    """A green cloth of 1 m², level and of 4 by 4 vertices, with nothing to hold it or slow it."""
    mesh = s.blender().data.meshes.new(name)
    quads = [(4 * i + j + np.array([0, 4, 5, 1])).tolist() for i, j in np.ndindex(3, 3)]
    mesh.from_pydata([(i / 3, j / 3, 0) for i, j in np.ndindex(4, 4)], [], quads)
    mesh.materials.append(paint("Green", (0, 1, 0, 1)))
    obj = s.add(name, mesh, into, **attributes)
    s.assign(obj.rigidkit.soft, type="CLOTH", damping=0, drag=0)
    return obj


def hung(obj, strength=None):
    """By the edge at x = 0."""
    obj.vertex_groups.new(name="Pins").add(range(4), 1, "REPLACE")
    s.assign(obj.rigidkit.soft, pin_group="Pins", pin_to="WORLD")
    if strength:
        s.assign(obj.rigidkit.soft, use_strength=True, strength=strength)
    return obj


def bomb(time, radius, **attributes):
    obj = s.add("Bomb", **attributes)
    s.assign(obj.rigidkit.explosion, enabled=True, time=time, radius=radius)
    return obj


def paint(name, color):
    materials = s.blender().data.materials
    material = materials.get(name) or s.assign(materials.new(name), diffuse_color=color)
    if material.node_tree:
        material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = color
    return material


def volume(corners):
    """Within closed triangles, (T, 3, 3)."""
    return np.linalg.det(corners.astype(float)).sum() / 6


def area(corners):
    sides = corners[:, 1:] - corners[:, :1]
    return np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum() / 2


def census():
    """The names of all that a bake may add, and each object's flags and actions."""
    data = s.blender().data
    kinds = "objects", "meshes", "materials", "actions", "collections", "shape_keys"
    flags = [(o.hide_viewport, o.hide_render, o.animation_data is None) for o in data.objects]
    return [getattr(data, kind).keys() for kind in kinds], flags
