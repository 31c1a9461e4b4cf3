"""The trial run: the level, left to itself, and what goes wrong in it."""
