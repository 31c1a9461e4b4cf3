"""The shape factory: from a mesh and a request to colliders, their error, a reason and findings.

factory         the way in, and the shapes that an artist chose
rule            the choice, where it is left to the factory
rungs           each kind of collider for one mesh, with its error
traits          what the choice depends on: size, tolerance, openings
cleaning        makes the mesh sound
slivers         takes out triangles with no area, and leaves no crack
edges           what all of these need to know of a triangle's edges
measuring       what is inside it, and a collider's error
modelled        that error without a search, where the mesh was modelled as the primitive
convex          one primitive or one hull
decomposition   compounds of primitives and hulls
simplification  triangle meshes with fewer triangles
bounds          how far colliders reach
stretching      colliders scaled, or swept along a travel
memory          results kept by content
notes           findings
"""

from .factory import error_of, fit
from .measuring.distance import deviation
from .request import Fit, FitError, Request, Surface

__all__ = ["Fit", "FitError", "Request", "Surface", "deviation", "error_of", "fit"]
