"""The operators that rig vehicles."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

from bpy.props import BoolProperty, EnumProperty

from ...exporter.findings import RigidKitError
from ...exporter.wording import counted
from ..editing import vehicles
from ..editing.access import chosen
from ..words import line
from .base import SelectionOperator, described

PRESETS = (
    ("CAR", "Car", "A family car", 0),
    ("SPORTS_CAR", "Sports Car", "Low, stiff and strong, with much grip and little drag", 1),
    ("TRUCK", "Truck", "Heavy and slow, with a speed limiter and much drag", 2),
)


class VehicleOperator(SelectionOperator):
    """It takes the selection as a whole."""

    def apply(self, scene: Any, objects: list[Any]) -> None:
        """May raise RigidKitError."""
        raise NotImplementedError

    def execute(self, context: Any) -> set[Any]:
        try:
            self.apply(context.scene, chosen(context))
        except RigidKitError as error:
            self.report({"ERROR"}, line(error.finding))
            return {"CANCELLED"}
        return {"FINISHED"}


class RIGIDKIT_OT_rig_vehicle(VehicleOperator):
    bl_idname = "rigidkit.rig_vehicle"
    bl_label = "Rig Vehicle"
    bl_description = "Make a vehicle of the selected chassis and wheels, and of their children"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    flip: BoolProperty(
        name="Flip Front", description="Take the other end for the front", options={"SKIP_SAVE"}
    )

    def apply(self, scene: Any, objects: list[Any]) -> None:
        found = vehicles.rig(scene, objects, flip=self.flip)
        wheels, axles = counted(len(found.wheels), "wheel"), counted(len(found.axles), "axle")
        front = ", ".join(sorted(piece.name for piece in found.axles[0]))
        self.report(
            {"INFO"}, f"Rigged {found.chassis.name}: {wheels} on {axles}. In front: {front}."
        )


class RIGIDKIT_OT_vehicle_preset(VehicleOperator):
    bl_idname = "rigidkit.vehicle_preset"
    bl_label = "Vehicle Preset"

    preset: EnumProperty(name="Preset", items=PRESETS)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        more = ".\nSets the mass, the balance and the settings below, scaled to the vehicle"
        return described(PRESETS, properties.preset, more)

    def apply(self, scene: Any, objects: list[Any]) -> None:
        vehicles.apply_preset(scene, objects, self.preset)


CLASSES = (RIGIDKIT_OT_rig_vehicle, RIGIDKIT_OT_vehicle_preset)
