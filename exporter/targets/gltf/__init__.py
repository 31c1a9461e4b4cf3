"""The glTF target."""

from ..target import Target

GLTF = Target("gltf", "glTF", ".glb", 255, {}, lambda order: {})
