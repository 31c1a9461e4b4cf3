"""Explosions: radial impulses, by area and with cover."""
