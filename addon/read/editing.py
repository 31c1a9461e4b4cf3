"""Stand-ins for objects whose mesh is in Edit Mode.

There the edits have not yet reached the mesh, and some modifiers, Decimate among them, are
skipped. Leaving Edit Mode would change the file, so a temporary copy is read instead.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy

from ...engine.values import Array
from .modifiers import is_simulation

# These hold data that Python cannot copy from one modifier to another.
_BOUND = frozenset(
    {"HOOK", "MESH_DEFORM", "SURFACE_DEFORM", "LAPLACIANDEFORM", "CORRECTIVE_SMOOTH", "MULTIRES"}
)


def is_being_edited(obj: Any) -> bool:
    return bool(obj.type == "MESH" and obj.data.is_editmode)


@contextmanager
def stand_ins() -> Iterator[dict[Any, Any]]:
    """A table for the results of `stand_in`, which are deleted on the way out."""
    table: dict[Any, Any] = {}
    try:
        yield table
    finally:
        for obj in table.values():
            mesh = obj.data
            bpy.data.objects.remove(obj)
            bpy.data.meshes.remove(mesh)


def stand_in(obj: Any, matrix: Array) -> Any:
    """`obj` as it would be in Object Mode, at `matrix`."""
    import bmesh  # in the bpy wheel it exists only once bpy is imported

    mesh = obj.data.copy()
    edits = bmesh.from_edit_mesh(obj.data).copy()
    edits.to_mesh(mesh)
    edits.free()
    if obj.rigid_body is None or any(modifier.type in _BOUND for modifier in obj.modifiers):
        copy = obj.copy()
        copy.data = mesh
        return copy
    # The copy of a rigid body would join the world, and put an unbaked cache out of date.
    copy = bpy.data.objects.new(".RigidKit", mesh)
    copy.matrix_world = matrix.T  # Blender reads an array by columns
    for modifier in obj.modifiers:
        if is_simulation(modifier) or modifier.type in ("PARTICLE_SYSTEM", "COLLISION"):
            # Adding one of these would make data-blocks. Any harmless modifier keeps its place.
            copy.modifiers.new("", "DISPLACE").strength = 0
        else:
            _copy_settings(modifier, copy.modifiers.new("", modifier.type))
    return copy


def _copy_settings(source: Any, target: Any) -> None:
    for field in source.bl_rna.properties:
        name = field.identifier
        if not field.is_readonly:
            with suppress(TypeError, AttributeError):  # does not apply to these other settings
                setattr(target, name, getattr(source, name))
        elif field.type == "POINTER" and name != "rna_type":
            inner, twin = getattr(source, name), getattr(target, name)
            if inner and twin and not isinstance(inner, bpy.types.ID):
                _copy_settings(inner, twin)
    if isinstance(source, bpy.types.NodesModifier):
        with suppress(TypeError):  # later versions keep the inputs among the settings above
            for key, value in source.items():
                target[key] = value
