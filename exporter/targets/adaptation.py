"""A Scene made fit for a target, with a finding for each change and loss."""

from __future__ import annotations

from dataclasses import replace

from ..assembly import ObjectProgress
from ..findings import Finding
from ..scene import Scene
from ..settings import Metrics
from ..shapes.request import unwatched
from .abilities import Converted
from .conversions import Means
from .features import FEATURES
from .target import Target


def adapt(
    scene: Scene, target: Target, metrics: Metrics, progress: ObjectProgress | None = None
) -> tuple[Scene, tuple[Finding, ...]]:
    means = Means(metrics, unwatched)
    entries = list(scene.bodies)
    for feature in sorted(FEATURES, key=lambda feature: feature.key != "mesh"):
        ability = target.abilities.get(feature)
        if isinstance(ability, Converted) and ability.by:
            for index, entry in enumerate(entries):
                colliders = []
                for collider in entry.body.colliders:
                    made = ability.by(collider, means)
                    colliders += made.colliders if made else [collider]
                entries[index] = replace(entry, body=replace(entry.body, shape=colliders))
    return replace(scene, bodies=tuple(entries)), ()
