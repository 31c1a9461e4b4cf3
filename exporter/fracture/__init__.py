"""Cutting a mesh into pieces. `assembly/fractures.py` makes bodies of them.

settings    what the artist asks for
closing     any mesh as a solid: openings get lids, and sheets a thickness
patterns    the convex cells that divide space: Voronoi's, or slices
polyhedra   what a cell holds of the solid
polygons    triangles for the faces that the cuts leave
chunks      closed meshes, their islands, and crumbs
hulls       their colliders
faces       their UVs, normals, colours and materials
shards      all of these steps, remembered by content
remarks     what an artist should know about them
"""
