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
from .fracture.definition import Fracture
from .fracture.handle import FractureHandle
from .soft.definition import Cloth, Particles, Rope
from .soft.handle import SoftBodyHandle
from .surroundings.air.definition import Air
from .surroundings.air.handle import AirHandle
from .surroundings.explosions.definition import Explosion
from .surroundings.explosions.handle import ExplosionHandle
from .surroundings.fields.definition import ForceField
from .surroundings.fields.handle import ForceFieldHandle
from .surroundings.water.definition import Water
from .surroundings.water.handle import WaterHandle
from .systems import AdditionHandle

HANDLES: dict[type, type[AdditionHandle[Any, Any]]] = {
    Governor: GovernorHandle,
    Character: CharacterHandle,
    Vehicle: VehicleHandle,
    PathFollower: PathFollowerHandle,
    Water: WaterHandle,
    Air: AirHandle,
    ForceField: ForceFieldHandle,
    Explosion: ExplosionHandle,
    Fracture: FractureHandle,
    Rope: SoftBodyHandle,
    Cloth: SoftBodyHandle,
    Particles: SoftBodyHandle,
}
