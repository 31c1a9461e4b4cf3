"""Line drawings of what a Scene holds. Each is an array of segments, (S, 2, 3), in metres.

curves    arcs and polylines
outlines  colliders
glyphs    joints: their frames and their limits
marks     ray-cast wheels and dummies
signs     water, explosions and cracks
"""
