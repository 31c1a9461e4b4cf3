"""Loads a RigidKit scene into pybullet. Copy this folder: it needs only pybullet and NumPy.

pybullet.connect(pybullet.DIRECT)
level = Level(read("level.rkb"))
level.step()
position, rotation = level.pose("Crate")
"""

from .drives import STEP
from .level import Level
from .scenes import read

__all__ = ["STEP", "Level", "read"]
