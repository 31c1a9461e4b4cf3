"""One convex shape for a set of points: the tightest primitive of each kind, or a hull.

envelope       the points' convex outside, given thickness where it has none
primitives     boxes and round shapes as candidates; fitting sizes and turns them
parts          which of them match a convex body; rolling, which would roll falsely
boxes, rounds  where each kind is laid, as in multispheres; symmetry breaks the ties
tightening     how it is then shrunk, by the methods in optima
hulls          hulls within the vertex budget; corners and footing choose their vertices
wrapping       the whole hull of a few hundred points, quickly
"""
