"""Godot 4 with Godot Physics, which a project has unless it chooses Jolt."""

from . import godot_project

FORMAT = "godot"
why_not = godot_project.why_not


def read(files, seconds):
    return godot_project.read(files, seconds, "GodotPhysics3D")
