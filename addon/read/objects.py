"""Each Blender object, read once, however many instances it has."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.findings import Finding
from ...exporter.source import RigidBody, SourceObject
from ..settings.body import read_body
from ..settings.explosion import read_explosion
from ..units import decimal, metres_per_unit
from . import modifiers
from .animation import Keyframes, animated_paths
from .baked import has_animated_flag, is_baked, was_hidden, was_made_passive
from .cloth.settings import read_cloth_settings
from .constraints import read_constraint
from .fields import read_field
from .layout import Layout
from .materials import MaterialReader, uids_of
from .meshes import MeshReader
from .physics import read_game_settings, read_rigid_body
from .properties import PropertyReader
from .ragdolls import read_rig, read_skin
from .soft import read_soft


class ObjectReader:
    """Reads objects as they stand alone, in Blender's units; `instances` then places them."""

    def __init__(self, layout: Layout, names: Mapping[Any, str], findings: list[Finding]) -> None:
        self.meshes = MeshReader()
        self.materials = MaterialReader()
        self._layout = layout
        self._names = names
        self._unit = metres_per_unit(layout.scene)
        self._start = layout.scene.frame_start
        self._properties = PropertyReader(names, findings)
        self._keyframes = Keyframes()

    def read(self, evaluated: Any, *, with_mesh: bool) -> SourceObject:
        """Whatever can be animated comes from the evaluated copy, which is at the start frame.

        A bare object has no copy, and is given itself.
        """
        obj = evaluated.original
        joins = obj.rigid_body_constraint is not None
        properties, addon_properties = self._properties.of_object(evaluated)
        pose = evaluated.matrix_world if evaluated.is_evaluated else obj.matrix_basis
        materials = [slot.material for slot in evaluated.material_slots[:]]
        return SourceObject(
            name=self._names[obj],
            matrix=matrix_array(pose),
            parent=self._names.get(obj.parent),
            mesh=self.meshes.of_object(evaluated) if with_mesh else None,
            materials=tuple(map(self.materials.of_material, materials)),
            surfaces=self.materials.surfaces(materials),
            visible=not _is_disabled(evaluated),
            renderable=not evaluated.hide_render or was_hidden(obj, "hide_render"),
            deforming=modifiers.deformation(obj),
            cloth=read_cloth_settings(obj, self._unit),
            rig=read_rig(evaluated),
            skin=read_skin(obj, evaluated, self._names) if with_mesh else None,
            soft=read_soft(obj, self._unit, self._start, self._names.__getitem__),
            keyframed=self._keyframes.moves(obj),
            empty_display=_display(obj) if obj.type == "EMPTY" else None,
            rigid_body=self._rigid_body(evaluated) if evaluated.rigid_body else read_body(obj),
            constraint=read_constraint(evaluated, self._layout, self._names) if joins else None,
            force_field=read_field(evaluated),
            explosion=read_explosion(obj, self._unit),
            lock_location=evaluated.lock_location[:],
            lock_rotation=evaluated.lock_rotation[:],
            game=read_game_settings(obj, self._unit, self._names.__getitem__),
            properties=properties,
            addon_properties=addon_properties,
            uid=obj.session_uid,
            material_uids=uids_of(materials),
        )

    def _rigid_body(self, evaluated: Any) -> RigidBody:
        in_world = evaluated.original in self._layout.in_world
        body = read_rigid_body(evaluated.rigid_body, self._unit, in_world)
        if not is_baked(evaluated.original):
            return body
        return replace(
            body,
            active=body.active or was_made_passive(evaluated.original),
            animated=has_animated_flag(evaluated, self._start),
        )


def matrix_array(matrix: Any) -> Array:
    return np.array([row[:] for row in matrix], np.float64)  # thrice as quick as the whole


def _display(empty: Any) -> tuple[str, float]:
    return empty.empty_display_type, decimal(empty.empty_display_size)


def _is_disabled(evaluated: Any) -> bool:
    """The stage clears this flag, so the copy's is the truth only where it is animated."""
    obj = evaluated.original
    flag = (evaluated if "hide_viewport" in animated_paths(obj) else obj).hide_viewport
    return bool(flag) and not was_hidden(obj, "hide_viewport")
