"""Which of the errors' marks get a figure beside them, and where on the screen."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...engine.values import Array
from ...exporter.wording import error_text
from .pictures import LEAST_ERROR, Picture
from .playing import turned
from .sheets import COLOR, POSITION, ROTATION

MOST = 40  # more figures than this hide the level
CANDIDATES = 400  # the worst in view, among which those are sought that do not overlap


@dataclass(frozen=True)
class Label:
    x: float  # pixels
    y: float
    text: str


def error_labels(picture: Picture, projection: Array, region: Array, room: Array) -> list[Label]:
    """The greatest errors in view first, no two within `room`, (2,), pixels of each other.

    `projection`, (4, 4), takes metres to clip space, and `region`, (2,), is the view's size.
    """
    if not (pages := picture.bodies.pages):
        return []
    errors = np.concatenate([page.errors for page in pages])
    marked = errors[:, 3:].max(axis=1) >= LEAST_ERROR
    poses, errors = np.concatenate([page.poses for page in pages])[marked], errors[marked]
    places = poses[:, POSITION, :3] + turned(poses[:, ROTATION], errors[:, :3])
    clip = places @ projection[:, :3].T + projection[:, 3]
    inside = (np.abs(clip[:, :3]) < clip[:, 3:]).all(axis=1) & (poses[:, COLOR, 3] > 0)
    clip, (bulges, sinks) = clip[inside], errors[inside, 3:].T
    pixels = (clip[:, :2] / clip[:, 3:] + 1) / 2 * region
    waiting = np.argsort(-np.maximum(bulges, sinks), kind="stable")[:CANDIDATES]

    labels: list[Label] = []
    while len(waiting) and len(labels) < MOST:
        worst = waiting[0]
        bulge, sink = float(bulges[worst]), float(sinks[worst])
        text = f"bulges {error_text(bulge)}" if bulge >= sink else f"sinks {error_text(sink)}"
        labels.append(Label(float(pixels[worst, 0]), float(pixels[worst, 1]), text))
        waiting = waiting[(np.abs(pixels[waiting] - pixels[worst]) >= room).any(axis=1)]
    return labels
