"""`scene.rigidkit`: how colliders are fitted, how the world runs, and what Export writes."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...engine import WorldSettings
from ...exporter.settings import Metrics, Settings
from .air import RigidKitAirSettings
from .fields import amount, field, length, share
from .inherited import max_parts_field, max_triangles_field, playback_field
from .playtests import RigidKitPlaytest

FORMATS = (
    ("JSON", "JSON", "NAME.rk.json: text that any language can read", 1),
    ("BINARY", "Binary", "NAME.rkb: arrays that a game can map without parsing", 2),
    ("GLTF", "glTF", "NAME.glb: materials, animations and the KHR physics extensions", 4),
    ("GODOT", "Godot", "NAME.tscn and its .glb: a scene that Godot 4 opens with no plug-in", 8),
    ("UNREAL", "Unreal", "A folder NAME, with an FBX for each prop and its colliders", 16),
)
# Blender 4.5 began to ask that a path say whether it understands "//"; 4.2 refuses the option.
RELATIVE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


class RigidKitSceneSettings(bpy.types.PropertyGroup):
    """A value counts only once it is assigned; `property_unset` lets rigidkit.toml through."""

    small: length("Small", "Objects up to this long get one convex shape", Metrics.small)
    large: length("Large", "Static objects from this long are level geometry", Metrics.large)
    fast: field(
        FloatProperty,
        "Fast",
        "Bodies from this speed get continuous collision",
        default=Metrics.fast,
        min=1e-4,
        unit="VELOCITY",
    )
    tolerance: length("Tolerance", "How far a collider may stray from its mesh", 0.02)
    max_parts: max_parts_field()
    max_triangles: max_triangles_field()
    max_hull_vertices: field(
        IntProperty,
        "Hull Vertices",
        "The most vertices in a convex hull",
        default=Metrics.max_hull_vertices,
        min=4,
    )
    auto: field(
        BoolProperty,
        "Auto",
        "Let RigidKit choose every shape, and make every other visible mesh static level geometry",
    )
    keep_addon_properties: field(
        BoolProperty, "Add-on Properties", "Also export the custom properties that add-ons left"
    )
    stretch_fast: field(
        BoolProperty,
        "Stretch Fast",
        "Stretch fast bodies' shapes along their travel, for engines with no continuous collision",
    )
    playback: playback_field()
    playback_tolerance: length(
        "Key Tolerance",
        "How far any point of a played body may stray from its simulation",
        Settings.playback_tolerance,
        1e-6,
    )
    tick_rate: field(
        FloatProperty,
        "Tick Rate",
        "Simulation steps per second",
        default=WorldSettings.tick_rate,
        min=1.0,
        max=10000.0,
        soft_max=480.0,
        step=100,
        precision=0,
    )
    sleep: field(BoolProperty, "Sleep", "Stop simulating bodies that rest", default=True)
    sleep_speed: field(
        FloatProperty,
        "Sleep Speed",
        "A body counts as still while no point of it is faster",
        default=WorldSettings.sleep_speed,
        min=0.0,
        unit="VELOCITY",
    )
    sleep_time: amount(
        "Sleep Time",
        "How long touching bodies must be still before they sleep",
        WorldSettings.sleep_time,
        unit="TIME_ABSOLUTE",
    )
    penetration_tolerance: length(
        "Overlap Allowed", "How far bodies may overlap before they are pushed apart", 0.001, 1e-6
    )
    penetration_correction: share(
        "Overlap Push",
        "The share of an overlap that each tick pushes out",
        WorldSettings.penetration_correction,
    )
    simulation_distance: length(
        "Sim Distance", "Bodies farther than this from the game's viewer wait", 100.0
    )
    length_scale: length(
        "Length Scale",
        "The size of a typical thing, for worlds far from human size",
        WorldSettings.length_scale,
    )
    air: field(PointerProperty, "Air", "Its resistance, and the wind", type=RigidKitAirSettings)
    playtests: field(
        CollectionProperty,
        "Playtests",
        "What must be true when the level runs",
        type=RigidKitPlaytest,
        override={"LIBRARY_OVERRIDABLE", "USE_INSERTION"},
    )
    active_playtest: field(IntProperty, "Playtest", "The one that the panel shows", min=0)
    recovered: field(BoolProperty, "Recovered", "The game engine's settings were brought across")
    export_folder: field(
        StringProperty,
        "Folder",
        "Where Export writes. Empty, or a leading //, stands for the folder of the .blend",
        subtype="DIR_PATH",
        options=RELATIVE,
    )
    export_formats: field(
        EnumProperty,
        "Formats",
        "The files that Export writes",
        items=FORMATS,
        default={"JSON", "BINARY"},
        options={"ENUM_FLAG"},
    )
    export_check: field(
        BoolProperty, "Check First", "Check the level on Export, and write nothing if it fails"
    )
