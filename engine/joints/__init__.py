"""Joints: what they are made from, how they are measured, and how they are solved.

definitions, parts, handle   what programs see: the kinds, their limits, motors and springs
layout                       each kind as a choice of parts on six coordinates
jointset                     all of a world's joints
frames, tracks               where they sit on their bodies, and the curves of path joints
gauge, angles                their coordinates now, and how motion changes those
rows, layers, ends           their parts as rows, which are solved together, and on which bodies
solver, elimination          a direct solve in each sub-step
tension                      inertia that is lent to light bodies under a load
projection                   closing the joints after a tick
"""
