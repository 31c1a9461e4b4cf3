"""Governors: `routes` choose the target, `drive` pushes toward it and `heading` turns to it."""
