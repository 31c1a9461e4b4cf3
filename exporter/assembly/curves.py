"""The line that a curve object draws, in the world: for path joints, path bodies and patrols."""

from __future__ import annotations

import math
from typing import TypedDict

import numpy as np

from ...engine.values import Array, Vector
from ..findings import Finding
from ..tidying import NOISE, tidy
from .tree import Node

# Blender samples a bend far more finely than this, so a sharper turn is a corner.
CORNER = math.radians(50)
# It samples a straight only at its ends: a chord this many times as long as the next is one.
STRAIGHT = 4.0
# A corner is rounded over this share of its chords, which is under a millimetre in a room.
PIN = 1e-4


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
    if len(points := points[~repeated]) < 2:
        return None
    if track.smooth:
        points = _pinned(points, track.closed)
    kept = [(x, y, z) for x, y, z in points.tolist()]
    return Line(points=kept, closed=track.closed, smooth=track.smooth)


def _pinned(points: Array, closed: bool) -> Array:
    """(N, 3), with a point added beside each corner and each end of a straight.

    The engine's curve through the points would otherwise swing wide there.
    """
    before, after = (np.roll(points, shift, axis=0) - points for shift in (1, -1))
    back, ahead = np.linalg.norm(before, axis=1), np.linalg.norm(after, axis=1)
    corner = -(before * after).sum(axis=1) < math.cos(CORNER) * back * ahead
    pins = np.array([corner | (back > STRAIGHT * ahead), corner | (ahead > STRAIGHT * back)])
    pins[:, [0, -1]] &= closed
    options = np.stack([points + PIN * before, points, points + PIN * after], axis=1)
    pinned: Array = options[np.stack([pins[0], np.ones(len(points), bool), pins[1]], axis=1)]
    return pinned


def _more_splines(user: Node, curve: Node) -> Finding:
    return Finding(
        "path-splines",
        "note",
        user.name,
        f'Its path "{curve.name}" has several splines. It follows the first.',
        "Separate the splines into objects, and choose the one that it should follow.",
    )
