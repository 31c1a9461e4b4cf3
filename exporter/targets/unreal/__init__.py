"""The Unreal target: a folder with one FBX file for each prop, which holds its colliders too.

abilities   what such a file can hold
props       which objects get a file, and under what name
colliders   meshes from which Unreal recovers each shape
channels    a prop's UV maps
records     binary FBX as a tree
finishing   Blender's FBX with exact names, its textures, and the same bytes each time
"""

from ..target import Order, Target
from .abilities import ABILITIES
from .props import models_of

HULL_VERTICES = 64  # Chaos states no limit; PhysX, in Unreal 4, takes this many even on a GPU


def write(order: Order) -> dict[str, bytes]:
    models = models_of(order.scene, order.findings)
    files = order.painter.fbx(models) if models else []
    return {f"/{model.name}.fbx": data for model, data in zip(models, files, strict=True)}


UNREAL = Target("unreal", "Unreal", "", HULL_VERTICES, ABILITIES, write)
