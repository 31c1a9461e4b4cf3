"""Exporting a Scene to glTF without Blender."""

from rigidkit.engine import WorldSettings
from rigidkit.engine.mass import with_mass_properties
from rigidkit.exporter.scene import Scene, SceneBody
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.targets.adaptation import adapt
from rigidkit.exporter.targets.glb import Glb
from rigidkit.exporter.targets.gltf import GLTF
from rigidkit.exporter.targets.target import Order


class BarePainter:
    """A node for each entry, as the real painter gives, with nothing to draw."""

    def __init__(self, scene):
        self.scene = scene

    def glb(self):
        glb = Glb()
        for entry in self.scene.entries:
            (x, y, z), (i, j, k, w) = entry.position, entry.rotation
            pose = {"translation": [x, z, -y], "rotation": [i, k, -j, w]}
            glb.add_node({"name": entry.name, **pose})
        glb.document.setdefault("scenes", [{}])
        glb.document["scene"] = 0
        return glb.encode()


def scene_of(*bodies, joints=(), **settings):
    entries = tuple(SceneBody(with_mass_properties(body)) for body in bodies)
    return Scene(WorldSettings(**settings), entries, joints=tuple(joints))


def export(scene):
    """The file's content, and all findings."""
    adapted, changes = adapt(scene, GLTF, Metrics())
    findings = list(changes)
    files = GLTF.write(Order(adapted, "level", BarePainter(scene), findings))
    return files[".glb"], findings
