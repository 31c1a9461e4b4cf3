"""How far colliders reach."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...engine import Collider, TriangleMesh
from ...engine.collision.forms import form_of
from ...engine.collision.search import reach_along
from ...engine.maths import matrix_of, unit
from ...engine.values import Array


def bounds_along(colliders: Sequence[Collider], axes: Array) -> Array:
    """(2, 3) m: the least and the most that they reach along the columns of `axes`."""
    directions, reaches = np.hstack([-axes, axes]), []
    for collider in colliders:
        turn = matrix_of(unit(np.array([collider.rotation]).T))[..., 0]
        own = turn.T @ directions
        if isinstance(collider.shape, TriangleMesh):
            reach = (collider.shape.points @ own).max(axis=0)
        else:
            form = form_of(collider.shape)
            core = reach_along(form.vertices[..., None], own[..., None])[:, 0]
            reach = core + form.rounding + form.center @ own
        reaches.append(reach + np.array(collider.position) @ directions)
    bounds: Array = np.max(reaches, axis=0).reshape(2, 3) * [[-1], [1]]
    return bounds
