"""The Godot target."""

from ..target import Target

GODOT = Target("godot", "Godot", ".tscn", 255, {}, lambda order: {})
