"""Finds the contacts: which pieces are near each other, and where they touch.

forms, geometry, meshes     each kind of shape in one form, all of a world's, and meshes' edges
pieces, surfaces            all colliders and their materials, as arrays
broad, tree, pairs          the broad phase, its hierarchies, and the pairs that it keeps
narrow, routines            the narrow phase, and its table of a routine for each pair of shapes
manifolds, memory           what a routine is asked and answers, and how that lasts to the next tick
primitives, convex          the routines: in closed form, and for any two convex shapes
closest, search             the latter's first guess, and its iteration
features, clipping          the faces that then meet, and the points between them
continuous, guard           keeping fast bodies out of thin ones
rays, points, advancement   casts and distances, for queries
ridges                      what of a shape can slip between the particles of a soft body
"""
