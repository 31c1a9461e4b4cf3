"""All that RigidKit stores in a .blend: the `rigidkit` groups, and how most are read.

objects, materials, collections, scenes   the group on each kind of data-block
fields, inherited                         what their properties are declared with
stated                                    how to look for a group without storing it
the rest                                  the group of one feature, inside one of those

Users' files store these names and the enum items' numbers, so neither may ever change. Lengths
and speeds are in Blender's units, like Blender's own: the reader applies the unit scale.
"""

import bpy
from bpy.props import PointerProperty

from . import (
    air,
    bake,
    body,
    cloth,
    collections,
    controls,
    explosion,
    fracture,
    joint,
    materials,
    objects,
    playtests,
    ragdoll,
    scenes,
    soft,
    water,
)
from .fields import field
from .stated import GROUP

__all__ = ["GROUP", "is_registered", "register", "unregister"]

_FEATURES = (
    air,
    bake,
    body,
    cloth,
    controls,
    explosion,
    fracture,
    joint,
    playtests,
    ragdoll,
    soft,
    water,
)
_INNER = (
    objects.RigidKitTimer,
    objects.RigidKitSilence,
    *(group for feature in _FEATURES for group in feature.CLASSES),
)
_OWNERS = (
    (bpy.types.Object, objects.RigidKitObjectSettings),
    (bpy.types.Material, materials.RigidKitMaterialSettings),
    (bpy.types.Collection, collections.RigidKitCollectionSettings),
    (bpy.types.Scene, scenes.RigidKitSceneSettings),
)


def is_registered() -> bool:
    return GROUP in bpy.types.Object.bl_rna.properties


def register() -> None:
    """Does nothing where the settings are there already, as after `files.read_file`."""
    if is_registered():
        return
    for inner in _INNER:
        bpy.utils.register_class(inner)
    for owner, group in _OWNERS:
        bpy.utils.register_class(group)
        setattr(owner, GROUP, field(PointerProperty, "RigidKit", "Game physics", type=group))


def unregister() -> None:
    if not getattr(objects.RigidKitTimer, "is_registered", False):
        return
    for owner, group in reversed(_OWNERS):
        delattr(owner, GROUP)
        bpy.utils.unregister_class(group)
    for inner in reversed(_INNER):
        bpy.utils.unregister_class(inner)
