"""The formats of other programs. Each target is one package over the Scene.

target        what a target is, and what it asks of Blender
known         all of them, by name
features      all that a Scene can use, and who uses it
abilities     what a target says of each feature
adaptation    a Scene made fit for a target
telling       a finding for each change and loss
conversions   colliders as other kinds of collider
controllers   as data, and as keyframes and motors
polyhedra     hulls for round shapes
slabs         ground and rooms as convex parts
glb, axes     editing a .glb, and Y up: for glTF and Godot
motion        keyframed bodies as animation in a .glb
names         users' names as unique names that a program or a disk accepts
ownership     which files on a disk a target wrote
table         the abilities of all targets, for the manual
"""
