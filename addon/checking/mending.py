"""The one-click fixes. Each is planned first, so that the panel can say why there is none."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...engine.mass import mass_properties
from ...exporter.assembly.bodies import DEFAULT_DENSITY
from ...exporter.findings import Finding
from ...exporter.fixes import JoinLayer, Move, SetMass
from ...exporter.scene import SceneBody
from ...exporter.source import SourceObject
from ..blocks import by_uid
from ..editing.access import assign, is_editable
from ..editing.bodies import Refused, ancestors
from ..live import Model
from ..live.reading import drives_itself
from ..settings.objects import RigidKitObjectSettings
from ..words import measure

_LINKED = "is linked. Change it in its library, or override it"
_LEAST_SCALE = 1e-18  # of a parent's volume, below which its children cannot be placed


@dataclass(frozen=True)
class Mending:
    """It holds Blender's objects, so it must not outlast an edit."""

    label: str
    apply: Callable[[], None]


def mending_of(scene: Any, model: Model, finding: Finding) -> Mending:
    """For a finding that has a fix. Raises Refused."""
    fix, entry = finding.fix, model.bodies.get(finding.object or "")
    item = model.source_of(finding.object or "")
    if entry is None or item is None:
        raise Refused("is not one object's body")
    if isinstance(fix, Move):
        distance = measure(scene, float(np.linalg.norm(fix.offset)), "LENGTH")
        return Mending(f"Move {distance}", _mover(model, item, fix, finding.others))
    obj = by_uid(bpy.data.objects).get(item.uid)  # for an instance, the object that it repeats
    if obj is None:
        raise Refused("is made by geometry nodes")
    if not is_editable(obj):
        raise Refused(_LINKED)
    if isinstance(fix, SetMass):
        label = f"Make It {measure(scene, fix.mass, 'MASS')}"
        return Mending(label, _weigher(obj, item, entry, fix.mass))
    if isinstance(fix, JoinLayer):
        return Mending("Join the First Layer", lambda: _join_layer(obj))
    return Mending("Refit the Collider", lambda: _refit(obj, item, entry, model))


def _mover(
    model: Model, item: SourceObject, fix: Move, others: tuple[str, ...]
) -> Callable[[], None]:
    """An instance moves with its instancer, if no other body does."""
    obj = model.object_for(item.name)
    if obj is None or not is_editable(obj):
        raise Refused(_LINKED)
    if item.instancer and (obj.instance_type != "COLLECTION" or len(model.bodies_of(obj)) > 1):
        raise Refused("is an instance that cannot move alone")
    if drives_itself(obj):
        raise Refused("is placed by keys, drivers, constraints or a part of its parent")
    if any(obj in ancestors(other) for other in filter(None, map(model.object_for, others))):
        raise Refused("would take its neighbour along, as that is its child")
    step = np.linalg.solve(_location_axes(model, obj), fix.offset)

    def move() -> None:
        obj.location = np.add(obj.location, step)

    return move


def _location_axes(model: Model, obj: Any) -> Any:
    """(3, 3): from its Location to metres, at the start frame, wherever the timeline stands."""
    if obj.parent is None:
        return np.eye(3) * model.metres_per_unit
    parent = model.source_of_object(obj.parent)
    if parent is None:
        raise Refused("has a parent outside the scene")
    axes = parent.matrix[:3, :3] @ np.array(obj.matrix_parent_inverse)[:3, :3]
    if abs(np.linalg.det(axes)) < _LEAST_SCALE:
        raise Refused("has a parent that is scaled flat")
    return axes


def _weigher(obj: Any, item: SourceObject, entry: SceneBody, mass: float) -> Callable[[], None]:
    """A body that is weighed by its density stays so."""
    is_solid = mass_properties(entry.body.colliders).volume > 0
    if is_solid and entry.body.mass and (item.game.density or item.rigid_body is None):
        density = (item.game.density or DEFAULT_DENSITY) * mass / entry.body.mass
        _require_range(RigidKitObjectSettings, "density", density)
        return lambda: assign(obj, use_density=True, density=density)
    if obj.rigid_body is None:
        raise Refused("has no volume to weigh, and no rigid body to state its mass")
    _require_range(obj.rigid_body, "mass", mass)
    return lambda: setattr(obj.rigid_body, "mass", mass)


def _require_range(owner: Any, name: str, value: float) -> None:
    """Blender would clamp the value, and say nothing."""
    if np.float32(value) < owner.bl_rna.properties[name].hard_min:
        raise Refused(f"would need a lower {name} than Blender takes")


def _join_layer(obj: Any) -> None:
    game = obj.rigidkit
    if obj.rigid_body and not (game.use_group and game.use_mask):
        obj.rigid_body.collision_collections[0] = True
    for used, layers in ((game.use_group, game.group), (game.use_mask, game.mask)):
        if used:
            layers[0] = True
    obj.update_tag()


def _refit(obj: Any, item: SourceObject, entry: SceneBody, model: Model) -> None:
    """Without Auto a rigid body's shape would count again, so the truest kind overrules it."""
    is_free = item.rigid_body is None or model.basis.settings.auto
    truest = "MESH" if entry.body.motion == "static" else "COMPOUND"
    assign(obj, use_bounds=True, shape="AUTO" if is_free else truest)
