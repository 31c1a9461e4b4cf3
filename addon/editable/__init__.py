"""Fitted colliders as child objects that the artist can adjust."""

from .operators import draw_buttons, register, unregister

__all__ = ["draw_buttons", "register", "unregister"]
