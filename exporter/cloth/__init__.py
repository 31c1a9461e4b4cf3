"""Blender's cloth and soft bodies as clips.

bake                      what Blender simulated, and what the artist wants of it
playing, making           a Scene's clips, and one clip from one bake
sheet                     the one mesh that is exported, and how it follows the bake
splitting, shading        its parts, and which of its corners share a normal
simplifying               fewer triangles, judged by the whole motion, and their error
collapsing, quadrics      merging vertices, and what each merge costs
anchors, corners          points that ride on a mesh, and rearranging a mesh
take, course              the frames that are played, and the object's own motion
settling                  the automatic lead-in
cycles, loops, blending   what comes round by itself, where to loop, and how the seam is closed
compression, components   frames as few morph targets
algebra                   arithmetic that gives the same bits on any number of threads
clip_notes, sheet_notes   what an artist should know of all this
"""
