"""Convex decomposition: the fewest convex parts that cover a mesh and keep out of the air round it.

Nothing is cut in two and merged again. Parts are grown over small pieces of the mesh until free
space stops them, and may overlap, so that a beam runs whole through the beams that it crosses.
docs/shapes.md gives the method and its sources.

frame    coordinates that turn with the mesh, and the directions of the parts' faces
space    the solid in those coordinates, and the room round it that must stay free
crumbs   the small pieces of the mesh that must be covered
growth   one part, grown until that room stops it
cover    the search for few parts
shaping  from a part's crumbs to a primitive or a hull
attempt  those steps at one tolerance, checked by the measure
stages   looser attempts, where the budget of parts is too small
"""

from .attempt import Compound
from .stages import decompose

__all__ = ["Compound", "decompose"]
