"""Making ragdolls of armatures, and giving their bones settings."""

from __future__ import annotations

from typing import Any

from ...exporter.ragdoll.fitting import fit_limbs
from ...exporter.ragdoll.rig import Limits
from ..read import read
from ..read.animation import lineage
from ..read.text import name_of
from ..read.weights import armature_of
from .bodies import Refused


def armature_for(obj: Any) -> Any:
    """The object itself, or the armature that bends or carries it; or None."""
    if obj is not None and obj.type == "MESH" and (armature := armature_of(obj)):
        return armature
    return next((each for each in lineage(obj) if each.type == "ARMATURE"), None)


def set_ragdoll(scene: Any, armature: Any, enabled: bool) -> None:
    """Its settings stay while it is off."""
    if enabled and not armature.data.bones:
        raise Refused("has no bones. Add some in Edit Mode")
    armature.rigidkit.ragdoll.enabled = enabled
    # Blender tells nobody when a script changes an add-on's property.
    for obj in scene.objects:
        if armature_for(obj) == armature:
            obj.update_tag()


def edit_bone(scene: Any, armature: Any, name: str) -> None:
    """Give the bone settings that change nothing yet. Its limits start as the fit has them."""
    bones = armature.rigidkit.ragdoll.bones
    if name not in armature.data.bones:
        raise Refused(f'has no bone named "{name}"')
    if name not in bones:
        limits = _fitted_limits(scene, armature).get(name)
        entry = bones.add()
        entry.name = name
        if limits is not None:
            entry.joint, entry.twist = limits.kind.upper(), limits.twist
            entry.swing, entry.sideways = limits.swing
            entry.bend_min, entry.bend_max = limits.bend
    armature.update_tag()


def reset_bone(armature: Any, name: str) -> None:
    bones = armature.rigidkit.ragdoll.bones
    if name in bones:
        bones.remove(bones.find(name))
    armature.update_tag()


def _fitted_limits(scene: Any, armature: Any) -> dict[str, Limits | None]:
    objects = read(scene).objects
    item = next((each for each in objects if each.uid == armature.session_uid), None)
    if item is None or item.rig is None:
        return {}
    worn = [
        each
        for each in objects
        if each.skin and each.mesh and each.renderable and each.instancer == item.instancer
        if each.skin.armature == name_of(armature) and each.soft is None
    ]
    fit = fit_limbs(item, item.rig, worn, [])
    return {limb.name: limits for limb, limits in zip(fit.limbs, fit.limits, strict=True)}
