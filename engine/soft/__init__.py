"""Ropes, cloth and free particles: points with mass, and the links between them.

definition, handle        what programs see
making, topology, stock   from a definition to its rows, and the tables of all of those
system, resting           who comes and goes, tears, sleeps and wakes
batch                     those that are awake, and the order of their tick
medium                    gravity, air, fields and water
chains, tridiagonal       the links of ropes, solved directly
weave, bending, tethers   those of cloth, its stiffness, and the bound on its stretch
pinning, proxies          pins, and stand-ins for the bodies that are pulled on
contacts/                 what the particles touch
"""
