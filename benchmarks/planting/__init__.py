"""Seeded levels, sound or with one planted fault. Nothing here knows the checks' thresholds."""
