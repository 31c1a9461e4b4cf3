"""Game properties: an object's custom properties, with their types."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

PropertyType = Literal["bool", "int", "float", "string", "timer", "array", "group", "reference"]


@dataclass(frozen=True)
class Reference:
    """Points at a Blender data-block. An object goes by the name that it has in the Scene."""

    kind: str  # Blender's ID type in lower case: "object", "collection", "material", ...
    name: str


@dataclass(frozen=True)
class Property:
    """A typed value. An array holds a tuple of properties, and a group a mapping of them.

    A timer is a float that counts up as the simulation runs. Floats are finite. A reference to
    nothing holds None.
    """

    type: PropertyType
    value: bool | int | float | str | Reference | tuple[Property, ...] | Properties | None

    def at(self, time: float) -> object:
        """The value as plain Python data, `time` seconds into a simulation."""
        if isinstance(self.value, tuple):
            return [item.at(time) for item in self.value]
        if isinstance(self.value, Mapping):
            return {name: item.at(time) for name, item in self.value.items()}
        if self.type == "timer" and isinstance(self.value, (int, float)):
            return self.value + time
        return self.value


Properties = Mapping[str, Property]
