"""Small cloths for Blender to simulate, and what Blender makes of them."""

import numpy as np
import painting as p
import staging as s


def sheet(name, frames, side=6, **attributes):
    """A level square metre of two materials, pinned along x = 0, on a timeline of `frames`."""
    bpy = s.blender()
    bpy.context.scene.frame_end = frames
    steps = np.linspace(0, 1, side)
    points = [(x, y, 0.05 * x * np.sin(5 * y)) for y in steps for x in steps]
    corners = [row * side + column for row in range(side - 1) for column in range(side - 1)]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], [(c, c + 1, c + side + 1, c + side) for c in corners])
    mesh.shade_smooth()
    obj = s.add(name, mesh, **attributes)
    p.material(obj, "Front"), p.material(obj, "Back")
    for polygon in mesh.polygons:
        polygon.material_index = int(polygon.center.y > 0.5)
    obj.vertex_groups.new(name="Pins").add(range(0, side * side, side), 1, "REPLACE")
    return obj


def simulated(obj, **settings):
    """`settings` are RigidKit's own."""
    cloth = s.modifier(obj, "CLOTH")
    s.assign(cloth.settings, vertex_group_mass="Pins", quality=3)
    cloth.point_cache.frame_end = s.blender().context.scene.frame_end
    s.assign(obj.rigidkit.cloth, **settings)
    return obj


def worn(frames, period, **settings):
    """A "Cape" on the bone "Lower" of a skinned cube, which sways in a cycle of `period` frames."""
    rig, _ = p.rigged(location=(1, 2, 3))
    rig.animation_data_clear()
    rest, bent = (1, 0, 0, 0), (0.98, 0.1, 0.1, 0.1)
    keys = {1: rest, 1 + period // 2: bent, 1 + period: rest}
    s.keyed(rig, 'pose.bones["Lower"].rotation_quaternion', keys)
    rig.animation_data.action.name = "Sway"
    for curve in _curves(rig):
        curve.modifiers.new("CYCLES")
    cape = sheet("Cape", frames, parent=rig)
    cape.vertex_groups.new(name="Lower").add(range(len(cape.data.vertices)), 1, "REPLACE")
    s.modifier(cape, "ARMATURE", object=rig)
    return simulated(cape, **settings)


def stepped(obj, frames):
    """(F, V, 3): its vertices in the world, as Blender shows them at each of `frames` in turn."""
    bpy, rows = s.blender(), []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        rows.append([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])
    return np.array(rows)


def _curves(obj):
    from rigidkit.addon.read.curves import curves_of

    data = obj.animation_data
    return curves_of(data.action, getattr(data, "action_slot_handle", 0))
