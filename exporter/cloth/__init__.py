"""Blender's cloth and soft bodies as clips."""
