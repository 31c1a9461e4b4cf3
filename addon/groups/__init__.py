"""Settings for bodies, water, air, soft bodies, ragdolls, fracture and playtests.

Users' files store their names and their enum items' numbers, so neither may ever change.
"""

from . import air, body, explosion, fracture, playtests, ragdoll, soft, water

CLASSES = (
    *air.CLASSES,
    *body.CLASSES,
    *explosion.CLASSES,
    *fracture.CLASSES,
    *playtests.CLASSES,
    *ragdoll.CLASSES,
    *soft.CLASSES,
    *water.CLASSES,
)
