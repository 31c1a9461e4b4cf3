"""What will go wrong in the game: found at rest, by a trial run, and by the artist's playtests.

checking                      the way in: all checks, in their order
subject, verdict              what is checked, and what comes of it
layout, contacts, bulks       what the checks share: the bodies at the start, who touches, and sizes
masses, ratios                figures that nothing has, and heavy bodies on light ones
colliders, layers             colliders far from their meshes, and bodies that can meet nothing
overlaps                      bodies that start inside one another
intrusions, burial, hollows   which of those are faults, and of what kind
escapes                       the moves that mend them
cracks, gaps, rims            cracks in a floor, found from the edges that face each other
joints, jams, pivots          joints that cannot hold, that fight, or that lie far from their bodies
joint_facts                   what those three share
wedges                        pieces of the level that only their neighbours hold up
budgets                       what the level costs
trial/                        what only a run shows
"""
