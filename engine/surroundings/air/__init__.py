"""Atmosphere."""
