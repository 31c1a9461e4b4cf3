"""The formats of other programs. Each target is one package over the Scene.

target, known            what a target is and asks of Blender, and all of them by name
features, usage          all that a Scene can use, and who uses it
abilities, table         what a target says of each feature, and all that as the manual's table
adaptation, telling      a Scene made fit for a target, and a finding for each change and loss
conversions              colliders as other kinds of collider
polyhedra, slabs         hulls for round shapes, and convex parts for ground and rooms
controllers, fractures   what a target cannot run, as keyframes, motors and further files
surroundings, data       what it loses of water and air, and what goes along as data
carriers                 what goes with a body, as its child
glb, axes                editing a .glb, and Y up: for glTF and Godot
motion, together         keyframes as animations in a .glb, and all of those as one
morphs, poses            clips as morph targets, with their normals
names, ownership         names that a program or a disk accepts, and which files a target wrote
"""
