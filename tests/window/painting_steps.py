"""Exports a textured, skinned mesh as glTF while it is in Edit Mode."""

from pathlib import Path

import bpy
import painting as p
import staging as s


def scenario(window):
    folder, shown = Path(window.folder), bpy.context.window_manager.windows[0]

    def state():
        counts = [len(each) for each in (bpy.data.objects, bpy.data.scenes, bpy.data.images)]
        return [shown.scene.name, shown.scene.frame_current, skin.mode, counts]

    yield from window.redraw()
    with bpy.context.temp_override(window=shown):
        bpy.data.batch_remove(bpy.data.objects)
        rig, skin = p.rigged()
        p.stash(rig)
        p.bend(rig, "Bow", "Lower", (0.6, 0, 0.8, 0))
        p.shape_key(skin, "Bulge", 1, (0, 0, 1), {1: 0, 10: 1})
        p.textured(skin, p.png(folder / "paint.png"))
        s.body(s.cube("Wall", location=(4, 0, 0)), type="PASSIVE")
        window.notes["points"] = p.blenders_points(7).tolist()
        bpy.context.view_layer.objects.active = skin
        bpy.ops.object.mode_set(mode="EDIT")
        window.notes["before"] = state()
        bpy.ops.rigidkit.export(filepath=str(folder / "level.glb"), formats={"GLTF"})
    yield from window.redraw()
    window.notes["after"] = state()
