"""Reading files in other processes, each a whole Blender.

pool, process   in the command: sharing jobs out, and one worker as it is seen from there
jobs            what passes between the two
boot, worker    in the worker: its start, and its loop over jobs
missing         why it could not load Blender
lifetime        ending it together with its command
scratch         its temporary folder
"""
