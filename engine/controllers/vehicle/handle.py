"""A vehicle controller that is in a world."""

from __future__ import annotations

from ..base import ControllerHandle
from .definition import Vehicle
from .system import Vehicles


class VehicleHandle(ControllerHandle[Vehicle, Vehicles]):
    system = Vehicles
