"""Cutting a body into pieces."""
