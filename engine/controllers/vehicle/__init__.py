"""Vehicles: a chassis on tires that are rays, or bodies on joints.

definition, handle        what programs see
design, figures           sound parts for a vehicle, and what it can do, in closed form
building, records         from a definition to arrays
system                    the order of a tick
driver                    from the three inputs to what each tire should do
ground, tread, traction   ray-cast tires: where they stand, what each would give, and the solve
wheels                    the bodies that show those
axles                     jointed tires
"""
