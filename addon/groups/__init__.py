"""The groups of settings for water, air, soft bodies, ragdolls and fracture, and how each is read.

Users' files store their names and their enum items' numbers, so neither may ever change.
"""

from . import air, explosion, fracture, ragdoll, soft, water

CLASSES = (
    *air.CLASSES,
    *explosion.CLASSES,
    *fracture.CLASSES,
    *ragdoll.CLASSES,
    *soft.CLASSES,
    *water.CLASSES,
)
