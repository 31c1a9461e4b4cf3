"""Where in a thing a value lies, what an artist calls it there, and its unit."""

from __future__ import annotations

from dataclasses import dataclass

from ...engine import Cloth, Explosion, Falloff, ForceField, Governor, Hinge, Joint, Motor, Spring

_FIELDS_BY_UNIT = {
    "kg": "mass",
    "kg/m³": "density",
    "kg m²": "inertia",
    "m": "radius radii height size length length_scale penetration_tolerance simulation_distance"
    " bulge sink error seam step_height jump_height wheelbase distance travel limit rest",
    "m²": "frontal_area",
    "m/s": "velocity speed sleep_speed scatter wind current max_speed speed_limit reverse_speed"
    " target",
    "m/s²": "gravity acceleration max_correction",
    "s": "sleep_time pause time steer_time handovers",
    "Hz": "tick_rate frame_rate",
    "N": "break_force max_force push_force stiffness strength",
    "N m": "break_torque torque brake_torque",
    "N s": "threshold",
    "W": "power",
    "deg": "slope_limit steer_angle swing twist max_bend",
    "deg/s": "angular_velocity sleep_spin turn_rate",
}
_UNITS = {name: unit for unit, names in _FIELDS_BY_UNIT.items() for name in names.split()}
_OWN_UNITS = {
    (Cloth, "stiffness"): "N/m",
    (Cloth, "strength"): "N/m",
    (Explosion, "impulse"): "N s/m²",
    (Falloff, "power"): "",
    (ForceField, "strength"): "",
    (Governor, "gain"): "N s/m",
    (Motor, "target"): "m",
    (Spring, "stiffness"): "N/m",
    (Spring, "damping"): "N s/m",
}
# The same settings, on an axis that turns.
_TURNING_AXES = frozenset({"turn", "steer", "spin", "angular"})
_TURNING_UNITS = {"m": "deg", "m/s": "deg/s", "N": "N m", "N/m": "N m/rad", "N s/m": "N m s/rad"}
_LABELS = {"error": "fit error", "properties": "property", "visual": "mesh", "linear": "slide"}
_LABELS |= {"angular": "turn", "group": "layers", "mask": "collides with", "ray_mask": "ray layers"}


@dataclass(frozen=True)
class Place:
    path: tuple[str, ...] = ()
    label: str = ""
    name: str = ""  # of the nearest field
    unit: str = ""  # in words; the Scene has radians where this says degrees
    turns: bool = False

    @property
    def field(self) -> str:
        return ".".join(self.path)

    def member(self, owner: object, name: str, label: str | None = None) -> Place:
        turns = self.turns or name in _TURNING_AXES or isinstance(owner, Hinge)
        unit = _OWN_UNITS.get((type(owner), name), _UNITS.get(name, ""))
        if turns and (name == "limit" or isinstance(owner, Motor | Spring)):
            unit = _TURNING_UNITS.get(unit, unit)
        if isinstance(owner, Joint) and name == "friction":
            unit = "N m"
        label = _LABELS.get(name, name.replace("_", " ")) if label is None else label
        return Place((*self.path, name), f"{self.label} {label}".strip(), name, unit, turns)

    def item(self, key: object, label: str) -> Place:
        words = f"{self.label} {label}".strip()
        return Place((*self.path, str(key)), words, self.name, self.unit, self.turns)

    def says(self, words: str) -> str:
        return f"{self.label} {words}".strip()
