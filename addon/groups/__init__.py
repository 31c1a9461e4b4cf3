"""Settings for water, air, soft bodies, ragdolls, fracture and playtests, and how each is read.

Users' files store their names and their enum items' numbers, so neither may ever change.
"""

from . import air, explosion, fracture, playtests, ragdoll, soft, water

CLASSES = (
    *air.CLASSES,
    *explosion.CLASSES,
    *fracture.CLASSES,
    *playtests.CLASSES,
    *ragdoll.CLASSES,
    *soft.CLASSES,
    *water.CLASSES,
)
