"""The line that a curve object draws, in the world: for path joints, path bodies and patrols."""

from __future__ import annotations

from typing import TypedDict

import numpy as np

from ...engine.values import Vector
from ..findings import Finding
from .frames import NOISE, tidy
from .tree import Node


class Line(TypedDict):
    """The arguments that all of the engine's definitions with a curve take."""

    points: list[Vector]
    closed: bool
    smooth: bool


def line_of(curve: Node, user: Node, findings: list[Finding]) -> Line | None:
    """None if it draws no line."""
    track, matrix = curve.source.track, curve.source.matrix
    if track is None or len(track.points) < 2:
        return None
    if track.splines > 1:
        findings.append(_more_splines(user, curve))
    placed = track.points @ matrix[:3, :3].T + matrix[:3, 3]
    noise = NOISE * float(np.abs(placed).max())
    points = np.array([[tidy(value, noise) for value in row] for row in placed.tolist()])
    repeated = np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1) <= 4 * noise
    repeated[0] &= track.closed
    kept = [(x, y, z) for x, y, z in points[~repeated].tolist()]
    return Line(points=kept, closed=track.closed, smooth=track.smooth) if len(kept) > 1 else None


def _more_splines(user: Node, curve: Node) -> Finding:
    return Finding(
        "path-splines",
        "note",
        user.name,
        f'Its path "{curve.name}" has several splines. It follows the first.',
        "Separate the splines into objects, and choose the one that it should follow.",
    )
