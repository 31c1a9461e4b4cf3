"""From what the artist authored to what the game gets. Needs no Blender."""
