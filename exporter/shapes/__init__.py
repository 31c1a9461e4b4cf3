"""The shape factory: from a mesh and a request to colliders, a reason and findings.

cleaning    makes the mesh sound
envelope    its convex outside, given thickness where it has none
primitives  boxes and round shapes as candidates; fitting sizes and turns them
hulls       hulls within the vertex budget
distance    how far one surface strays from another
traits      what the choice depends on: size, concavity, openness
factory     the choice
wording     numbers as findings say them
"""

from .distance import deviation
from .factory import fit
from .request import Fit, Request, Surface

__all__ = ["Fit", "Request", "Surface", "deviation", "fit"]
