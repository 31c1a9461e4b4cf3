"""The editor's benchmark, which `editor.py` runs.

keys      baking to keys, beside Blender's Bake to Keyframes
scenario  what is timed in a real window: the preview, the panels and the overlay
stock     the scenes for that
clock     the time that Blender spends in the extension
figures   what a run finds, and whether the targets hold
"""
