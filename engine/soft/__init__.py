"""Ropes, cloth and free particles: points with mass, and the links between them."""
