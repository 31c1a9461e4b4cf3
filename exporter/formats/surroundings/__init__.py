"""Surroundings in a document."""

from __future__ import annotations

from ....engine import Air, Explosion, ForceField, Water
from ..records import Record, Tagged
from . import air, explosions, fields, water

SURROUNDING = Tagged(
    water=(Water, Record(Water, *water.FIELDS)),
    air=(Air, Record(Air, *air.FIELDS)),
    force_field=(ForceField, Record(ForceField, *fields.FIELDS)),
    explosion=(Explosion, Record(Explosion, *explosions.FIELDS)),
)
