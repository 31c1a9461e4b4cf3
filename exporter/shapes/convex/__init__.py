"""One convex shape for a set of points: the tightest primitive of each kind, or a hull.

envelope       the points' convex outside; thickening makes it, also of what is flat
primitives     boxes and round shapes as candidates; fitting sizes and turns them
spanning       round shapes as an artist who chose them expects; drums tells a true cylinder
frames         their axes, turned as little as can be
parts          which of them match a convex body; rolling, which would roll falsely
boxes, rounds  where each kind is laid, as in multispheres; symmetry breaks the ties
tightening     how it is then shrunk, by the methods in optima
hulls          hulls within the vertex budget; corners and footing choose their vertices
wrapping       the whole hull of a few hundred points, quickly
"""
