"""Reads the open .blend into a Source."""
