"""The game settings in files of the Blender Game Engine and UPBGE, which Blender now drops.

game                        what an old file says
reading, stored             from a file to its Game, and what all its readers need
read_objects, read_joints   an object's settings, and its joints

translation                 a Game in RigidKit's terms
translating                 the rules for bodies and their children
translating_joints          those for joints
translating_kinds           those for characters and soft bodies
translating_numbers         numbers, as Blender would store them
translating_notes           the findings

openers, outline            other ways into a file that Blender refuses, and what they miss
"""
