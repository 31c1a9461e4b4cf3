"""What Recover is to store for a scene: the same translation that reading the old file gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...engine.values import Array, Vector
from ...exporter.findings import Finding
from ...exporter.legacy.translating import world_of
from ...exporter.legacy.translation import Translated
from ..read.evaluate import evaluate
from ..read.layout import Layout, object_names
from .faces import passable_faces
from .games import Games
from .matching import has_layers, match, old_scene


@dataclass(frozen=True)
class Recovery:
    """In Blender's units, for a scene whose Unit Scale is 1. It holds linked data too."""

    objects: dict[Any, Translated]  # by Blender object
    named: dict[str, Any]  # every Blender object, by the name that constraints and pins use
    passable: dict[Any, Array]  # by mesh: for `faces.mark`
    rendered: list[Any]  # the collections made of layers that were off, which must render again
    world: tuple[Vector, float] | None  # gravity and the tick rate
    findings: list[Finding]


def recovery_of(scene: Any, games: Games) -> Recovery:
    """Raises RigidKitError."""
    layout, names = Layout(scene), object_names()
    matched = match(layout, evaluate(layout, names, []).objects, names, games)
    passable = passable_faces(layout.objects(), games, matched.findings)
    layers = scene.collection.children_recursive if has_layers(scene, games) else []
    old = old_scene(scene, games)
    return Recovery(
        matched.objects,
        {name: obj for obj, name in names.items()},
        passable,
        [collection for collection in layers if collection.hide_render],
        world_of(old) if old else None,
        matched.findings,
    )
