"""Controllers: what makes a body go by itself, or where a player steers it."""
