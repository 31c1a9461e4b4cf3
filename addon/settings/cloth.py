"""How a cloth or a soft body is exported, as `obj.rigidkit.cloth`."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from ...exporter.cloth.bake import ClothSettings
from .fields import field

_LEAD_INS = (
    ("NONE", "None", "Start with the range's first frame", 0),
    ("AUTO", "Automatic", "Leave out the frames in which the cloth falls into place", 1),
    ("FRAMES", "Frames", "Leave out a given number of frames", 2),
)
_LOOPS = (
    ("NONE", "None", "Play once, and hold the last frame", 0),
    ("BEST", "Best Frames", "Loop between the two frames that match best", 1),
    ("RANGE", "Whole Range", "Loop over all frames after the lead-in", 2),
)
_SPLITS = (
    ("MATERIAL", "Material", "A part for each material", 0),
    ("COLOR", "Vertex Colour", "A part for each colour that is painted on its faces", 1),
)


class RigidKitClothSettings(bpy.types.PropertyGroup):
    export: field(
        BoolProperty, "Export Clip", "Export its motion. When off, it is at rest", default=True
    )
    use_range: field(BoolProperty, "Range", "Choose the frames, in place of those of the timeline")
    frame_start: field(IntProperty, "Start", "The first frame, before the lead-in", default=1)
    frame_end: field(IntProperty, "End", "The last frame that may be used", default=250)
    lead_in: field(
        EnumProperty, "Lead-In", "Frames that are simulated and left out", items=_LEAD_INS
    )
    lead_in_frames: field(IntProperty, "Frames", "How many frames to leave out", default=24, min=0)
    loop: field(EnumProperty, "Loop", "Blend the clip's end into its start", items=_LOOPS)
    use_blend: field(BoolProperty, "Use Blend", "Choose how long a loop's blend is")
    blend: field(
        IntProperty, "Blend", "Frames over which the end becomes the start", default=24, min=1
    )
    tolerance: field(
        FloatProperty,
        "Tolerance",
        "How far compression may move a vertex. More gives a smaller clip",
        default=ClothSettings.tolerance,
        min=1e-5,
        step=0.01,  # Blender counts in hundredths, so a drag goes by tenths of a millimetre
        precision=4,
        unit="LENGTH",
    )
    use_max_triangles: field(BoolProperty, "Use Max Triangles", "Simplify the exported mesh")
    max_triangles: field(
        IntProperty, "Max Triangles", "A mesh with more is simplified, once", default=2000, min=2
    )
    later_modifiers: field(
        BoolProperty,
        "Later Modifiers",
        "Include the modifiers after the simulation, such as Subdivision and Solidify",
        default=True,
    )
    split: field(EnumProperty, "Split By", "What divides the exported mesh in parts", items=_SPLITS)


CLASSES = (RigidKitClothSettings,)
