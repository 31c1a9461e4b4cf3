"""All targets, by name."""

from .gltf import GLTF
from .godot import GODOT
from .unreal import UNREAL

TARGETS = {target.name: target for target in (GLTF, GODOT, UNREAL)}
