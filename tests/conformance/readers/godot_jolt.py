"""Godot 4 with Jolt Physics, which new projects have from 4.6 on."""

from . import godot_project

FORMAT = "godot"
why_not = godot_project.why_not


def read(files, seconds):
    return godot_project.read(files, seconds, "Jolt Physics")
