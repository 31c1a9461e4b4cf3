"""Reading Blender's cloth and soft bodies.

settings               RigidKit's own, on the object
setup, rigs            what a simulation starts from, for the advice; read with the scene
motion                 the cloth at every frame, which only an export or a preview asks for
caches, staleness      whether its bake can be read and trusted
cast, stage, recording the objects that take part, where they play, and what is kept of it
memory, periods, notes simulations that are remembered, loops, and findings
"""
