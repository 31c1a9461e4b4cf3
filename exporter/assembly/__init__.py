"""Source to Scene."""
