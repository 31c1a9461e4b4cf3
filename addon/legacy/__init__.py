"""Joins the game settings in old files to the objects that Blender has loaded from them."""
