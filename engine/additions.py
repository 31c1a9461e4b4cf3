"""Which handle, and so which system, each kind of addition gets."""

from __future__ import annotations

from typing import Any

from .controllers.character.definition import Character
from .controllers.character.handle import CharacterHandle
from .controllers.governor.definition import Governor
from .controllers.governor.handle import GovernorHandle
from .controllers.path.definition import PathFollower
from .controllers.path.handle import PathFollowerHandle
from .controllers.vehicle.definition import Vehicle
from .controllers.vehicle.handle import VehicleHandle
from .systems import AdditionHandle

HANDLES: dict[type, type[AdditionHandle[Any, Any]]] = {
    Governor: GovernorHandle,
    Character: CharacterHandle,
    Vehicle: VehicleHandle,
    PathFollower: PathFollowerHandle,
}
