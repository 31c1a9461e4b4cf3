"""The shape factory."""
