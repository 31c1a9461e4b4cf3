"""The pieces of what broke, as new objects that are hidden until then."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...engine.values import Array
from . import actions
from .making import Maker
from .recording import Recording
from .reduction import kept_frames
from .rotations import leverage, matrices_of, values_of

_MODE = "QUATERNION"  # a piece tumbles freely, which Euler angles would need more keys for


def add_pieces(maker: Maker, whole: Recording, frames: Array, tolerance: float) -> int:
    """Returns how many objects it made. Their keys begin at the frame where the whole is gone."""
    pieces = [piece for piece in whole.pieces if piece.item.mesh]
    if not pieces:
        return 0
    start, unit = whole.gone_from, maker.metres_per_unit
    locations = np.array([piece.positions[start:] for piece in pieces]) / unit
    axes = np.array([matrices_of(piece.rotations[start:]) for piece in pieces])
    turns = values_of(axes, _MODE, np.tile((1.0, 0, 0, 0), (len(pieces), 1)))
    radii = np.array([_radius(piece) for piece in pieces]) / unit
    kept = kept_frames(locations, turns * leverage(_MODE) * radii[:, None, None], tolerance)
    for piece, location, turn, keys in zip(pieces, locations, turns, kept, strict=True):
        item = piece.item
        assert item.mesh is not None
        mesh = maker.mesh(item.name, item.mesh, item.materials, item.material_uids)
        obj = maker.object(item.name, mesh)
        obj.rotation_mode, obj.location, obj.rotation_quaternion = _MODE, location[0], turn[0]
        _key(
            maker.curves(f"{item.name} Bake", obj), frames[start:][keys], location[keys], turn[keys]
        )
    return len(pieces)


def _key(holder: Any, frames: Array, locations: Array, turns: Array) -> None:
    group = holder.groups.new(actions.GROUP)
    for path, table in ("location", locations), ("rotation_quaternion", turns):
        for index, column in enumerate(table.T):
            actions.add_curve(holder, group, path, index, frames, column)
    for path in "hide_viewport", "hide_render":
        actions.add_curve(holder, None, path, 0, frames[0] + np.array([-1, 0]), np.array([1, 0]))


def _radius(piece: Recording) -> float:
    assert piece.item.mesh is not None
    return float(np.linalg.norm(piece.item.mesh.positions, axis=1).max(initial=0))
