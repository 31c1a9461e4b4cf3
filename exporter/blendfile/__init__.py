"""Reads a .blend without Blender: its packing, its blocks, and the structures that they hold."""
