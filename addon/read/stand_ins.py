"""Temporary objects that show what an object would be with other modifiers on.

Switching a modifier on the object itself, even for a moment, puts the file's caches out of date.
An object in Edit Mode needs a stand-in too: its edits have not yet reached its mesh, and some
modifiers, Decimate among them, are skipped there.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import bpy

_NAME = ".RigidKit"

# These hold bindings or curves that Python cannot copy from one modifier to another.
_UNCOPYABLE = frozenset(
    {"HOOK", "MESH_DEFORM", "SURFACE_DEFORM", "LAPLACIANDEFORM", "CORRECTIVE_SMOOTH", "MULTIRES"}
    | {"WARP", "VERTEX_WEIGHT_EDIT", "VERTEX_WEIGHT_PROXIMITY", "UV_PROJECT"}
)
# These leave the mesh as it is, and adding one would make data-blocks or caches.
_INERT = frozenset({"PARTICLE_SYSTEM", "COLLISION"})


def is_being_edited(obj: Any) -> bool:
    return bool(obj.type == "MESH" and obj.data.is_editmode)


class StandIns:
    """A context, at whose end all that it made is deleted."""

    def __init__(self) -> None:
        self._made: list[Any] = []

    def __enter__(self) -> StandIns:
        return self

    def __exit__(self, *_: object) -> None:
        if self._made:
            bpy.data.batch_remove(self._made)

    def follower_of(self, obj: Any) -> Any:
        """An empty that has Blender work out the pose of `obj`, but unlike a child not its mesh."""
        empty = self._keep(bpy.data.objects.new(_NAME, None))
        empty.constraints.new("COPY_TRANSFORMS").target = obj
        return empty

    def watcher_of(self, obj: Any) -> Any:
        """An empty that has Blender work out the mesh of `obj` too, however that is hidden."""
        empty = self.follower_of(obj)
        empty.constraints[0].subtarget = _NAME  # a vertex group, which need not exist
        return empty

    def copy_of(self, obj: Any) -> Any:
        """A copy in Object Mode."""
        copy = self._keep(obj.copy())
        if is_being_edited(obj):
            copy.data = self._edited_mesh(obj.data)
        return copy

    def frozen(self, evaluated: Any, modifiers: list[Any]) -> Any:
        """The mesh as it was evaluated, under other modifiers."""
        mesh = self._keep(bpy.data.meshes.new_from_object(evaluated))
        return self._rebuilt(evaluated, mesh, modifiers)

    def collection_of(self, objects: Iterable[Any]) -> Any:
        collection = self._keep(bpy.data.collections.new(_NAME))
        for obj in objects:
            collection.objects.link(obj)
        return collection

    def holding(self, data: Any) -> Any:
        """A bare object, with no modifiers. It is an empty if `data` is None."""
        return self._keep(bpy.data.objects.new(_NAME, data))

    def armature_like(self, armature: Any) -> Any:
        """A copy, which Blender poses though the armature's bones are being edited."""
        copy = self._keep(armature.copy())
        if armature.data.is_editmode:
            copy.data = self._keep(armature.data.copy())
        return copy

    def sibling_of(self, obj: Any) -> Any:
        """An empty that hangs from the same parent, bone or vertices as `obj`."""
        empty = self._keep(bpy.data.objects.new(_NAME, None))
        empty.parent = obj.parent
        # A parent that deforms its children moves them as any other does.
        if obj.parent_type not in ("ARMATURE", "LATTICE"):
            empty.parent_type, empty.parent_bone = obj.parent_type, obj.parent_bone
            empty.parent_vertices = obj.parent_vertices
        return empty

    def bare_lines(self, curve: Any) -> Any:
        """A copy of a curve's data, with no bevel and no fill."""
        lines = self._keep(curve.copy())
        lines.dimensions, lines.bevel_mode = "3D", "ROUND"
        lines.bevel_depth = lines.extrude = lines.offset = 0
        return lines

    def centre_line(self, curve: Any) -> Any:
        """An object with the curve's first spline, as a bare line."""
        line = self.bare_lines(curve)
        for spline in line.splines[1:]:
            line.splines.remove(spline)
        return self._keep(bpy.data.objects.new(_NAME, line))

    def like(self, evaluated: Any, switches: Sequence[bool]) -> Any:
        """The object in Object Mode, with each modifier on or off as `switches` says."""
        obj = evaluated.original
        wanted = [one for one, on in zip(evaluated.modifiers, switches, strict=True) if on]
        # The copy of a rigid body joins the world, and puts an unbaked cache out of date.
        if (obj.rigid_body or obj.rigid_body_constraint) and all(map(_is_copyable, wanted)):
            data = self._edited_mesh(obj.data) if is_being_edited(obj) else obj.data
            return self._rebuilt(evaluated, data, wanted)
        copy = self.copy_of(obj)
        for modifier, on in zip(copy.modifiers, switches, strict=True):
            modifier.show_viewport = on
        return copy

    def _rebuilt(self, evaluated: Any, data: Any, modifiers: list[Any]) -> Any:
        copy = self._keep(bpy.data.objects.new(_NAME, data))
        if evaluated.is_evaluated:
            copy.matrix_world = evaluated.matrix_world
        else:  # an original's matrix is as the viewport left it, if that has shown it at all
            copy.constraints.new("COPY_TRANSFORMS").target = evaluated
        copy.show_only_shape_key = evaluated.show_only_shape_key
        if evaluated.show_only_shape_key:
            copy.active_shape_key_index = evaluated.active_shape_key_index
        for modifier in modifiers:
            if modifier.type not in _INERT:
                twin = copy.modifiers.new("", modifier.type)
                _copy_settings(modifier, twin)
                twin.show_viewport = True
        return copy

    def _edited_mesh(self, mesh: Any) -> Any:
        import bmesh  # in the bpy wheel it exists only once bpy is imported

        copy = self._keep(mesh.copy())
        edits = bmesh.from_edit_mesh(mesh).copy()
        edits.to_mesh(copy)
        edits.free()
        return copy

    def _keep(self, block: Any) -> Any:
        self._made.append(block)
        return block


def _is_copyable(modifier: Any) -> bool:
    custom_profile = modifier.type == "BEVEL" and modifier.profile_type == "CUSTOM"
    return modifier.type not in _UNCOPYABLE and not custom_profile


def _copy_settings(source: Any, target: Any) -> None:
    for field in source.bl_rna.properties:
        name = field.identifier
        if not field.is_readonly:
            value = _original(getattr(source, name))
            # Some settings are other views of one value, and some do not apply beside others.
            if value != getattr(target, name):
                with suppress(TypeError, AttributeError):
                    setattr(target, name, value)
    for field in source.bl_rna.properties:
        if field.is_readonly and field.type == "POINTER" and field.identifier != "rna_type":
            inner, twin = getattr(source, field.identifier), getattr(target, field.identifier)
            if inner and twin and not isinstance(inner, bpy.types.ID):
                _copy_settings(inner, twin)
    if isinstance(source, bpy.types.NodesModifier):
        with suppress(TypeError):  # later versions keep the inputs among the settings above
            for key in source.keys():  # noqa: SIM118 (a modifier cannot be iterated)
                target[key] = _original(source[key])


def _original(value: Any) -> Any:
    return value.original if isinstance(value, bpy.types.ID) else value
