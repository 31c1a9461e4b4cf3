"""The settings that an object takes from its collection or its scene, unless it has its own."""

from typing import Any

from bpy.props import (
    EnumProperty,
    IntProperty,
)

from ...exporter.settings import Metrics
from .fields import field

ROLES = (
    ("NONE", "None", "No role, whatever the collections around it say", 1),
    ("TERRAIN", "Terrain", "Static level geometry", 2),
    ("PROP", "Prop", "Falls, tumbles and can be pushed", 3),
    ("ACTOR", "Actor", "Moves and stays upright, as a character does", 4),
    ("COLLECTIBLE", "Collectible", "Stays in place and reports what touches it", 5),
    ("PROJECTILE", "Projectile", "Moves fast without passing through walls", 6),
    ("TRIGGER", "Trigger", "A volume that reports what enters it", 7),
    ("WATER", "Water", "A body of water", 8),
)
PLAYBACKS = (
    ("AUTO", "Inherit", "As the collection says, or else the scene, or else rigidkit.toml", 0),
    ("PHYSICS", "Physics", "Export bodies, which the game simulates", 1),
    ("NODES", "Nodes", "Simulate at export, and give each piece an animation and no collider", 2),
    ("SKIN", "Skin", "Simulate at export, into one skinned mesh with a bone for each piece", 3),
)


def max_parts_field() -> Any:
    description = "The most shapes in a compound"
    return field(IntProperty, "Max Parts", description, default=Metrics.max_parts, min=1)


def max_triangles_field() -> Any:
    description = "A mesh collider with more triangles is simplified"
    return field(IntProperty, "Max Triangles", description, default=1000, min=1)


def playback_field() -> Any:
    description = "Whether the game simulates moving bodies, or plays their simulation"
    return field(EnumProperty, "Playback", description, items=PLAYBACKS)
