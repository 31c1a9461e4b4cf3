"""Explosions."""
