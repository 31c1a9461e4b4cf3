"""The shape factory: from a mesh and a request to colliders, their error, a reason and findings.

factory         the way in, and the shapes that an artist chose
rule            the choice, where it is left to the factory
rungs           each kind of collider for one mesh, with its error
traits          what the choice depends on: size, tolerance, openings
cleaning        makes the mesh sound
solid           what is inside it, by topology, winding, cavities and nearest
measure         holds colliders against that: forms and union are their skin, search finds the peak
envelope        its convex outside, given thickness where it has none
primitives      boxes and round shapes as candidates; fitting sizes and turns them
parts           which of them match a convex body; rolling, which would roll falsely
boxes, rounds   where each kind is laid, as in multispheres; symmetry breaks the ties
tightening      how it is then shrunk, by the methods in optima
hulls           hulls within the vertex budget; corners and footing choose their vertices
decomposition   compounds of primitives and hulls; weighing gives their mass
simplification  triangle meshes with fewer triangles
stretching      colliders scaled, or swept along a travel
distance        how far one surface strays from another
memory          results kept by content
notes, wording  findings, and numbers as they say them
"""

from .distance import deviation
from .factory import error_of, fit
from .request import Fit, FitError, Request, Surface

__all__ = ["Fit", "FitError", "Request", "Surface", "deviation", "error_of", "fit"]
