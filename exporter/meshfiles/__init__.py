"""Mesh files as props: all that comes before and after Blender's importers, and needs no bpy.

kinds            which files these are, and what the user may say of their axes and units
vetting          what is wrong with a file, judged from its bytes: importers say little, or crash
vetted           what that gives
gltf, obj, ply   the longer checks
props, packs     which of the imported objects make which prop
"""
