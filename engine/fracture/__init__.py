"""Bodies that break into pieces."""
