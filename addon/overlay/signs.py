"""Strokes for water, explosions and pins. It needs neither Blender nor a GPU."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from ...engine import Explosion, Surrounding, Water
from ...engine.values import Array, Vector
from ...exporter.scene import SceneBody
from ...exporter.soft.entry import SceneSoftBody
from ...exporter.wires.curves import globe, joined
from ...exporter.wires.signs import blast_sign, water_sign
from . import palette
from .sheets import Page, dots, loose_page, strokes

FLASH_SECONDS = 0.3  # in which a blast's rings spread to its radius: just long enough to see


def carried_signs(
    surroundings: Iterable[Surrounding], entries: Mapping[str, SceneBody], up: Array
) -> dict[str, Array]:
    """By the name of the body that they go with, and in its frame."""
    found = defaultdict(list)
    for each in surroundings:
        if isinstance(each, Water | Explosion) and (entry := entries.get(str(each.body or ""))):
            if isinstance(each, Water):
                found[entry.name].append(strokes(water_sign(each, entry.body, up), palette.WATER))
            else:
                found[entry.name].append(_reach(each))
    return {name: np.concatenate(signs) for name, signs in found.items()}


def loose_signs(
    surroundings: Iterable[Surrounding],
    soft_bodies: Iterable[SceneSoftBody],
    shows: Callable[[str], bool],
) -> Page:
    """What lies in the world, of the objects whose names it `shows`."""
    explosions = (each for each in surroundings if isinstance(each, Explosion))
    layers = {
        "signs": [_reach(each) for each in explosions if each.body is None and shows(each.name)],
        "pins": [
            dots(
                entry.body.points[list(pin.particles)],
                palette.JOINT if pin.body else palette.STATIC,
            )
            for entry in soft_bodies
            if not entry.sources or shows(entry.sources[0].name)
            for pin in entry.body.pins
        ],
    }
    return loose_page({name: np.concatenate(each) for name, each in layers.items() if each})


def flashes(blasts: Sequence[tuple[float, Vector, float]]) -> Page | None:
    """For explosions that have just gone off, each given by its age, centre and radius."""
    rings = [
        globe(radius * np.sqrt(age / FLASH_SECONDS)) + center
        for age, center, radius in blasts
        if 0 <= age < FLASH_SECONDS
    ]
    return loose_page({"signs": strokes(joined(rings), palette.BLAST)}) if rings else None


def _reach(explosion: Explosion) -> Array:
    return strokes(blast_sign(explosion.radius) + explosion.position, palette.BLAST)
