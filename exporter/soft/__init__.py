"""From curves and meshes to the engine's ropes, cloths and particles, and on to clips.

settings             what the artist authored
assembling, weaving  the Scene's soft bodies, and those of one object
lines                chains of edges, and the particles along them
fastening, touching  what its pins hold on to
dressing, tubes      its visual; that of a rope or of particles
entry                a soft body in the Scene, and its visual in any state
filming, playing     its motion as frames of one mesh, and those as a clip
notes                what an artist should know of all this
"""
