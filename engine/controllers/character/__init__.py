"""The character controller: a kinematic body that walks.

definition, handle        what programs see
suitability               which bodies can be walked
system, walkers           all characters, and their arrays
stride                    the order of a tick
surroundings, sightings   what is around each, and what it last measured
walking, sweeps, planes   its course, how far it gets, and the motion that its contacts allow
footing                   what it can stand on
riding, pushing           what platforms do to it, and what it does to bodies
"""
