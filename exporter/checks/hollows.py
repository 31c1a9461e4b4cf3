"""Overlaps that only the colliders have: a ball in a bowl whose hull fills it."""

from __future__ import annotations

from functools import cache

import numpy as np

from ...engine import TriangleMesh
from ...engine.facets import area_vectors, unit, weld
from ...engine.values import Array
from ..rotations import rotation_matrix
from ..scene import SceneBody
from ..shapes.measuring.winding import Winding
from ..visual import Visual
from .intrusions import Intrusion
from .subject import Subject

SAMPLES = 128  # of a mesh's triangles
DRAWN_IN = 0.9  # a corner, toward its triangle's middle, so that it lies under that one alone
DENT = 0.03  # the share of its thickness by which a mesh that rests on another may reach into it
SOLID = 0.95  # the least winding number of a point inside. An open vessel's is less


class Hollows:
    def __init__(self, subject: Subject) -> None:
        self._bodies = subject.scene.bodies
        self._winding = cache(_winding)

    def filler(self, intrusion: Intrusion) -> int | None:
        """The body whose collider fills the room that the other's mesh takes, if one does."""
        if intrusion.kind in ("sealed", "under"):
            return None
        guest, host = sorted((intrusion.body, intrusion.other), key=self._bulge)
        if self._bulge(host) < intrusion.depth / 2:
            return None
        if any(isinstance(each.shape, TriangleMesh) for each in self._bodies[guest].body.colliders):
            return None  # a sheet has no inside, and can cut a mesh between the samples
        return host if self._is_outside(self._bodies[guest], self._bodies[host]) else None

    def _bulge(self, row: int) -> float:
        error = self._bodies[row].error
        return error.bulge if error else 0.0

    def _is_outside(self, guest: SceneBody, host: SceneBody) -> bool:
        """Whether neither mesh has a sample in the other."""
        return not any(self._reaches_into(*pair) for pair in ((guest, host), (host, guest)))

    def _reaches_into(self, one: SceneBody, other: SceneBody) -> bool:
        if not (one.visual and other.visual and len(one.visual.triangles)):
            return True
        points = _samples(one.visual) @ rotation_matrix(one.rotation).T + one.position
        local = (points - other.position) @ rotation_matrix(other.rotation)
        winding = self._winding(other.visual)
        return winding is None or bool((winding.numbers(local) > SOLID).any())


def _samples(visual: Visual) -> Array:
    """(n, 3): points just under the surface, at corners and at the middles of triangles."""
    corners = visual.positions[visual.triangles[:: -(-len(visual.triangles) // SAMPLES)]]
    corners = corners.astype(np.float64)
    middles = corners.mean(axis=1)
    inward = -unit(area_vectors(corners))
    depth = DENT * np.ptp(visual.positions, axis=0).min()
    near_corners = middles + DRAWN_IN * (corners[:, 0] - middles)
    return np.vstack([middles + depth * inward, near_corners + depth * inward])


def _winding(visual: Visual) -> Winding | None:
    if not len(visual.triangles):
        return None
    first, place = weld(visual.positions)  # a visual is split at its sharp edges
    return Winding(visual.positions[first].astype(np.float64), place[visual.triangles])
