"""Operators on the selected objects."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty

from ...exporter.wording import counted
from .. import live, preview
from ..editing import bodies, joining, revealing, substances
from ..editing.access import SOLIDS, SURFACES, assign, chosen, is_local
from ..live.reading import is_still
from ..read.text import name_of
from ..settings.inherited import ROLES
from ..settings.objects import SHAPES
from .base import SelectionOperator, described

OBJECT_ROLES = (*ROLES, ("AUTO", "Inherit", "Take the role of its collection, if that has one", 0))
MOTIONS = (
    ("STATIC", "Static", "Never moves"),
    ("KINEMATIC", "Animated", "Follows its keyframes and pushes others. It gets a rigid body"),
    ("DYNAMIC", "Dynamic", "Falls, and is moved by what hits it"),
)
PRESETS = (
    *((key, key.capitalize(), str(one)) for key, one in substances.SUBSTANCES.items()),
    (substances.NONE, "Default", "No preset: the rigid body's friction and bounce, or 0.5 and 0"),
)
JOINTS = (
    ("FIXED", "Fixed", "Glue them together"),
    ("HINGE", "Hinge", "Let them turn about the joint's Z axis"),
    ("POINT", "Ball", "Let them turn every way about the joint"),
    ("SLIDER", "Slider", "Let them slide along the joint's X axis"),
)
_WEIGHINGS = (
    ("DENSITY", "Density", "Work out the mass from the collider's volume"),
    ("MASS", "Mass", "State the mass itself, which is a setting of Blender's rigid body"),
)
_FOR_ALL = ".\nFor all selected objects"


def _own_body(context: Any, obj: Any) -> Any:
    """The body that it is the root of, as the panel showed it."""
    entry = live.model(context.scene).body_of(obj)
    return entry if entry and bodies.is_root(obj, entry) else None


class RIGIDKIT_OT_set_role(SelectionOperator):
    bl_idname = "rigidkit.set_role"
    bl_label = "Set Role"

    role: EnumProperty(name="Role", items=OBJECT_ROLES, default="PROP")

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return described(OBJECT_ROLES, properties.role, _FOR_ALL)

    def targets(self, objects: list[Any]) -> list[Any]:
        return bodies.takers_of_role(objects, self.role)

    def change(self, context: Any, obj: Any) -> None:
        bodies.set_role(obj, self.role)


class RIGIDKIT_OT_set_motion(SelectionOperator):
    bl_idname = "rigidkit.set_motion"
    bl_label = "Set Motion"

    motion: EnumProperty(name="Motion", items=MOTIONS)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return described(MOTIONS, properties.motion, _FOR_ALL)

    def change(self, context: Any, obj: Any) -> None:
        bodies.set_motion(context.scene, obj, self.motion.lower(), _own_body(context, obj))


class RIGIDKIT_OT_set_template(SelectionOperator):
    bl_idname = "rigidkit.set_template"
    bl_label = "Template"
    bl_description = f"Start disabled, with its children, for the game to spawn{_FOR_ALL}"

    template: BoolProperty(name="Template", default=True)

    def targets(self, objects: list[Any]) -> list[Any]:
        return [obj for obj in objects if not bodies.is_helper(obj)]

    def change(self, context: Any, obj: Any) -> None:
        assign(obj, template=self.template)


class RIGIDKIT_OT_set_shape(SelectionOperator):
    bl_idname = "rigidkit.set_shape"
    bl_label = "Set Shape"
    bl_description = "Choose the kind of collider for all selected objects"

    shape: EnumProperty(name="Shape", items=SHAPES)

    def targets(self, objects: list[Any]) -> list[Any]:
        return [obj for obj in objects if obj.type in SOLIDS and not obj.rigid_body_constraint]

    def change(self, context: Any, obj: Any) -> None:
        assign(obj, shape=self.shape)


class RIGIDKIT_OT_weigh(SelectionOperator):
    bl_idname = "rigidkit.weigh"
    bl_label = "Weigh"

    by: EnumProperty(name="By", items=_WEIGHINGS)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return described(_WEIGHINGS, properties.by, _FOR_ALL)

    def change(self, context: Any, obj: Any) -> None:
        bodies.weigh(context.scene, obj, _own_body(context, obj), by_density=self.by == "DENSITY")


class RIGIDKIT_OT_set_material(SelectionOperator):
    bl_idname = "rigidkit.set_material"
    bl_label = "Material Preset"
    bl_description = (
        "Set the friction and bounce of the selected objects' materials, and the objects' "
        "density. An object with no material gets one"
    )
    bl_options = {"INTERNAL", "REGISTER", "UNDO"}  # noqa: RUF012

    preset: EnumProperty(name="Preset", items=PRESETS)
    active_slot: BoolProperty(
        name="Active Slot Only",
        description="Change only the active material, and not the density",
        options={"SKIP_SAVE"},
    )
    separate: BoolProperty(
        name="Separate Material",
        description="Give the selection a copy of a shared material, so that no other changes",
        options={"SKIP_SAVE"},
    )

    def targets(self, objects: list[Any]) -> list[Any]:
        return [obj for obj in objects if obj.type in SURFACES]

    def change(self, context: Any, obj: Any) -> None:
        if self.active_slot:
            slot = obj.active_material_index
            self._changed[obj] = [substances.apply_to_slot(obj, slot, self.preset, self._copies)]
        else:
            self._changed[obj] = substances.apply(obj, self.preset, self._copies)

    def execute(self, context: Any) -> set[Any]:
        self._copies: Any = {} if self.separate else None
        self._changed: Any = {}
        result = super().execute(context)
        if others := substances.other_users(context.scene, self._changed):
            sharing = f"{counted(others, 'unselected object')} by a shared material"
            self.report({"WARNING"}, f"This also changed {sharing}. See Separate Material.")
        return result


class RIGIDKIT_OT_add_decimate(SelectionOperator):
    bl_idname = "rigidkit.add_decimate"
    bl_label = "Add Physics Decimate"
    bl_description = (
        "Add a Decimate modifier named physics, which simplifies the collider and never the visual"
    )

    def targets(self, objects: list[Any]) -> list[Any]:
        return [obj for obj in objects if obj.type in SURFACES]

    def change(self, context: Any, obj: Any) -> None:
        bodies.add_decimate(obj)


class RIGIDKIT_OT_set_collider(SelectionOperator):
    bl_idname = "rigidkit.set_collider"
    bl_label = "Collider of Parent"
    bl_description = "Let each selected child serve as a collider of its parent, unseen in the game"

    enable: BoolProperty(name="Enable", default=True)

    def targets(self, objects: list[Any]) -> list[Any]:
        return [obj for obj in objects if obj.type in SOLIDS and (obj.parent or not self.enable)]

    def change(self, context: Any, obj: Any) -> None:
        assign(obj, collider=self.enable)


class RIGIDKIT_OT_join(bpy.types.Operator):
    bl_idname = "rigidkit.join"
    bl_label = "Add Joint"
    bl_options = {"INTERNAL", "REGISTER", "UNDO"}  # noqa: RUF012

    type: EnumProperty(name="Type", items=JOINTS)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return described(
            JOINTS, properties.type, ".\nJoins two selected bodies, or one to the world"
        )

    @classmethod
    def poll(cls, context: Any) -> bool:
        if preview.is_running():
            cls.poll_message_set("Stop the preview first")
            return False
        cls.poll_message_set("Select one body or two, in Object Mode")
        ends = context.view_layer.objects.selected[:3]
        solid = all(obj.type in SOLIDS for obj in ends)
        return (
            len(ends) in (1, 2) and solid and context.mode == "OBJECT" and is_local(context.scene)
        )

    def execute(self, context: Any) -> set[Any]:
        *base, body = chosen(context)  # the active one is the base, as it is the parent in Ctrl+P
        scene = context.scene
        # A joint is read at the start frame, so it must be placed on its bodies as they are there.
        are_still = all(is_still(end, scene) for end in (*base, body))
        if scene.frame_current != scene.frame_start and not are_still:
            scene.frame_set(scene.frame_start)
        holder = joining.join(scene, body, base[0] if base else None, self.type)
        revealing.select_only(context.view_layer, holder)
        self.report({"INFO"}, f"Added {name_of(holder)}. Move and turn it to place the joint.")
        return {"FINISHED"}


CLASSES = (
    RIGIDKIT_OT_set_role,
    RIGIDKIT_OT_set_motion,
    RIGIDKIT_OT_set_template,
    RIGIDKIT_OT_set_shape,
    RIGIDKIT_OT_weigh,
    RIGIDKIT_OT_set_material,
    RIGIDKIT_OT_add_decimate,
    RIGIDKIT_OT_set_collider,
    RIGIDKIT_OT_join,
)
