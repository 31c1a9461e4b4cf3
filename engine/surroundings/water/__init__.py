"""Water: what it bears, brakes and carries along.

polyhedra   every shape as flat faces
basins      the convex parts of the waters, and what is at a point
floats      bodies, as the water meets them
immersion   the volume under a surface, its centroid and its waterplane
sharing     how much of that lies within a basin, and in no other
wetting     the two together, for each pair of a body and a basin
bathers     which pairs there are
pressure    buoyancy and drag from what is displaced
system      the waters themselves, and who may sleep in them
"""
