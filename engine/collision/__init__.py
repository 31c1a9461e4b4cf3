"""Finds the contacts: which pieces are near each other, and where they touch."""
