"""What the artist states of a level, and whether the engine bears it out."""
