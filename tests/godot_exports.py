"""Exporting a Scene to Godot without Blender."""

from gltf_exports import BarePainter
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.targets.adaptation import adapt
from rigidkit.exporter.targets.godot import GODOT
from rigidkit.exporter.targets.target import Order


def export(scene, stem="level", painter=None):
    """Each file's content by its suffix, and all findings."""
    adapted, changes = adapt(scene, GODOT, Metrics())
    findings = list(changes)
    return GODOT.write(Order(adapted, stem, painter or BarePainter(scene), findings)), findings


def save(scene, folder, stem):
    for suffix, content in export(scene, stem)[0].items():
        (folder / f"{stem}{suffix}").write_bytes(content)
    return folder / f"{stem}.tscn"
