"""A vehicle's settings and what they add up to, and the button that rigs one."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ....engine import Vehicle
from ....engine.controllers.vehicle import figures
from ... import live
from ...editing.access import is_editable
from ...operators.vehicles import PRESETS
from ...read.physics import read_gravity
from ...settings.controls import group_of
from ...words import measure
from ..base import FoldedPanel, choices, labelled, optional, paragraph
from ..selection import lead
from .base import KindPanel

HORSEPOWER = 745.7  # W: the mechanical one, of 550 foot-pounds a second
# By the scene's system of units: the speedometer's unit in m/s, its name, and the usual brake test.
_DIALS = {"IMPERIAL": (0.44704, "mph", 60)}
_METRIC_DIAL = (1 / 3.6, "km/h", 100)


class RIGIDKIT_PT_rig_vehicle(KindPanel):
    bl_label = "Rig Vehicle"
    kind = "NONE"

    def draw_settings(self, layout: Any, context: Any, obj: Any, group: Any) -> None:
        layout.operator("rigidkit.rig_vehicle", icon="AUTO")


class RIGIDKIT_PT_vehicle(KindPanel):
    bl_label = "Vehicle"
    kind = "VEHICLE"

    def draw_settings(self, layout: Any, context: Any, obj: Any, group: Any) -> None:
        model = live.model(context.scene)
        entry = model.body_of(obj)
        vehicle = model.controllers.get(entry.name) if entry else None
        if entry and isinstance(vehicle, Vehicle):
            choices(layout.row(align=True), "rigidkit.vehicle_preset", "preset", PRESETS, None)
            column = layout.box().column(align=True)
            mass = entry.body.mass + _mass_of_wheels(model, vehicle)
            for label, text in _figures(context.scene, vehicle, mass):
                labelled(column, label).label(text=text)
        elif entry:
            paragraph(layout, context, "It has no wheels yet. Select them too, and press:")
            layout.operator("rigidkit.rig_vehicle", icon="AUTO")
        layout.row().prop(group, "wheels", expand=True)
        layout.prop(group, "forward")


def _mass_of_wheels(model: live.Model, vehicle: Vehicle) -> float:
    joints = (model.joint_named.get(str(tire.joint)) for tire in vehicle.tires if tire.joint)
    wheels = (model.bodies.get(str(joint.body)) for joint in joints if joint)
    return sum(wheel.body.mass for wheel in wheels if wheel)


def _figures(scene: Any, vehicle: Vehicle, mass: float) -> Iterator[tuple[str, str]]:
    gravity = math.hypot(*read_gravity(scene))
    step, unit, test = _DIALS.get(scene.unit_settings.system, _METRIC_DIAL)
    top = figures.top_speed(vehicle, mass, gravity)

    def stop(speed: float) -> str:
        distance = figures.stopping_distance(vehicle, mass, speed, gravity)
        return "Never" if math.isinf(distance) else measure(scene, distance, "LENGTH")

    yield "Mass", measure(scene, mass, "MASS")
    if math.isinf(top):
        yield "Top Speed", "Unlimited"
    else:
        power = figures.power_at(vehicle, mass, top, gravity)
        yield "Top Speed", f"{_digits(top / step)} {unit}"
        yield "It Takes", f"{_digits(power / 1000)} kW, {_digits(power / HORSEPOWER)} hp"
        yield "Stops In", stop(top)
    if top > test * step:
        yield f"From {test}", stop(test * step)


def _digits(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.12g}"


class _Section(FoldedPanel):
    bl_parent_id = "RIGIDKIT_PT_controller"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return RIGIDKIT_PT_vehicle.poll(context)

    def draw(self, context: Any) -> None:
        layout, obj = self.form(), lead(context)
        layout.enabled = is_editable(obj)
        self.draw_settings(layout, group_of(obj))

    def draw_settings(self, layout: Any, group: Any) -> None:
        raise NotImplementedError


class RIGIDKIT_PT_vehicle_drive(_Section):
    bl_label = "Drive and Brakes"

    def draw_settings(self, layout: Any, group: Any) -> None:
        labelled(layout, "Torque").prop(group, "torque", text="N·m")
        optional(layout, group, "use_power", "power", "Power Limit", "kW")
        optional(layout, group, "use_speed_limit", "speed_limit", "Speed Limit", "")
        layout.prop(group, "reverse_speed")
        labelled(layout, "Brakes").prop(group, "brake_torque", text="N·m")


class RIGIDKIT_PT_vehicle_steering(_Section):
    bl_label = "Steering"

    def draw_settings(self, layout: Any, group: Any) -> None:
        layout.prop(group, "steer_angle")
        layout.prop(group, "steer_time")
        optional(layout, group, "use_cornering", "cornering", "Cornering", "")


class RIGIDKIT_PT_vehicle_suspension(_Section):
    bl_label = "Suspension"

    def draw_settings(self, layout: Any, group: Any) -> None:
        labelled(layout, "Frequency").prop(group, "frequency", text="Hz")
        for name in ("damping_ratio", "bump", "droop"):
            layout.prop(group, name)


class RIGIDKIT_PT_vehicle_resistance(_Section):
    bl_label = "Tires and Air"

    def draw_settings(self, layout: Any, group: Any) -> None:
        layout.prop(group, "grip")
        layout.prop(group, "rolling_resistance", text="Rolling (Cr)")
        layout.prop(group, "drag_coefficient", text="Drag (Cd)")
        layout.prop(group, "frontal_area")


class RIGIDKIT_PT_vehicle_start(_Section):
    bl_label = "At the Start"

    def draw_settings(self, layout: Any, group: Any) -> None:
        for name in ("throttle", "brake", "steering"):
            layout.prop(group, name)


CLASSES = (
    RIGIDKIT_PT_rig_vehicle,
    RIGIDKIT_PT_vehicle,
    RIGIDKIT_PT_vehicle_drive,
    RIGIDKIT_PT_vehicle_steering,
    RIGIDKIT_PT_vehicle_suspension,
    RIGIDKIT_PT_vehicle_resistance,
    RIGIDKIT_PT_vehicle_start,
)
