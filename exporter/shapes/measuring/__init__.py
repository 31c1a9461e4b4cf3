"""What is inside a mesh, and how far colliders stray from it.

solid     the inside, by topology, winding and cavities
nearest   the nearest triangle to each of many points
measure   the error both ways: forms and union are the colliders' skin, search finds the peak
radial    a shorter way to that peak, round a mesh that is all in sight from its middle
distance  how far one surface strays from another
weighing  the mass of colliders that overlap
"""
