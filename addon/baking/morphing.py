"""A soft body's motion, as a new object with an absolute shape key for each frame that counts."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...engine.values import Array
from ...exporter.playback.thinning import needed_frames, share_between
from ...exporter.soft.entry import SceneSoftBody
from ...exporter.soft.filming import Film
from . import actions
from .making import Maker
from .meshes import flat


def add_double(
    maker: Maker, entry: SceneSoftBody, film: Film, frames: Array, tolerance: float
) -> None:
    """It has the origin of the object that it stands for, and no rotation or scale."""
    assert entry.surface is not None and entry.surface.finish is not None
    name, unit, origin = f"{entry.name} Bake", maker.metres_per_unit, entry.sources[0].matrix[:3, 3]
    shapes: Array = film.positions - origin.astype(np.float32)
    materials = [part.material for part in entry.surface.visual.parts]
    start = replace(film.mesh, positions=shapes[0])
    obj = maker.object(name, maker.mesh(name, start, materials, entry.surface.finish.material_uids))
    obj.location = origin / unit

    kept, times = _needed(shapes, tolerance * unit), []
    for frame, shape in zip(frames[kept].tolist(), shapes[kept], strict=True):
        block = obj.shape_key_add(name=f"Frame {frame}", from_mix=False)
        block.interpolation = "KEY_LINEAR"
        block.data.foreach_set("co", flat(shape / unit))
        times.append(block.frame)
    keys = obj.data.shape_keys
    keys.use_relative = False  # only now, or each key would have been added at the same time
    actions.add_curve(maker.curves(name, keys), None, "eval_time", 0, frames[kept], np.array(times))


def _needed(shapes: Array, tolerance: float) -> Array:
    """(F,) bool: which of the `shapes`, (F, V, 3), keep every vertex within `tolerance`."""

    def errors(_: Array, frames: Array, before: Array, after: Array) -> Array:
        share = share_between(frames, before, after)[:, None].astype(np.float32)
        gaps = shapes[before] + share * (shapes[after] - shapes[before]) - shapes[frames]
        result: Array = np.sqrt(np.einsum("fvi,fvi->fv", gaps, gaps).max(axis=1))
        return result

    kept: Array = needed_frames(1, len(shapes), errors, tolerance)[0]
    return kept
