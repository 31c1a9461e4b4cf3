"""Controllers in a document. They refer to bodies and joints by name."""

from __future__ import annotations

from ....engine import Character, Controller, Governor, PathFollower, Vehicle
from ..common import TEXT
from ..records import Field, Record, Tagged
from . import character, governor, path, vehicle


def _kind(cls: type[Controller], fields: tuple[Field, ...]) -> tuple[type, Record]:
    return cls, Record(cls, Field("body", TEXT), *fields)


CONTROLLER = Tagged(
    governor=_kind(Governor, governor.FIELDS),
    character=_kind(Character, character.FIELDS),
    vehicle=_kind(Vehicle, vehicle.FIELDS),
    path_follower=_kind(PathFollower, path.FIELDS),
)
