"""Mistakes in the way a cloth is set up, found with no simulation.

setup       what Blender's solver starts from, as plain data
giving      all the advice on a Source
garment     the cloth itself: its pieces, its fineness and what moves its pins
contact     cloth against its colliders: inside them, too near, and over holes
neighbours  meshes that it would lie on, if they were colliders
nearby      the part of a mesh that matters to a cloth
"""
