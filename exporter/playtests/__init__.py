"""What the artist states of a level, and whether the engine bears it out.

statement, outcome  a playtest, and how it ended
playing             running them all
naming              from the objects that one names to bodies and places
watching            "stays" and "enters": one run with nobody playing
walking             "walks": plan, walk, learn and try again
walker, goal        who walks, and what counts as being there
extent              the room that bodies take up
ground              the level held still, on which many scouts walk at once
scouting, chart     finding a route with them
shortcuts           straightening it
following           the real walk along a route
obstacles           why it stopped
"""
