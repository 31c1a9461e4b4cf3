"""Fewer triangles, to a tolerance or a budget, with borders, holes and regions' outlines kept.

stars      how the mesh hangs together, and where each vertex may go
floors     level ground, which must stay level
collapses  which edge collapses are sound
witnesses  what a collapse costs in distance from the full mesh
reduction  rounds of collapses
history    taking them back
checking   the measured error
stages     from lossless, through the tolerance, to the budget
"""

from .stages import Simplified, simplify

__all__ = ["Simplified", "simplify"]
