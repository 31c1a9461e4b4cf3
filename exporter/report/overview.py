"""The level at a glance, with a numbered pin at each error and warning."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from ...engine.values import ORIGIN, Array
from ..findings import Finding
from ..rotations import rotation_matrix
from ..scene import Scene
from .drawing import framing
from .level import TINTS, Level
from .markup import Html, figure, listed, tag

MOST_PINS = 30  # more would hide the level
_WIDTH, _HEIGHT = 640, 420  # pixels
_HEADING, _PITCH = 32, 35  # degrees: as on the cards, from a little higher
_PIN = 10  # pixels of radius
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def spots_of(scene: Scene, findings: Sequence[Finding]) -> dict[Finding, Array]:
    """Where the first few are, of those that have a place."""
    bodies = {entry.name: entry.body for entry in scene.bodies}
    spots = {}
    for finding in findings:
        if finding.position and np.isfinite(finding.position).all():
            spots[finding] = np.array(finding.position)
        elif body := bodies.get(finding.object or ""):
            center = rotation_matrix(body.rotation) @ (body.center_of_mass or ORIGIN)
            spots[finding] = center + body.position
    return dict(islice(spots.items(), MOST_PINS))


def overview(level: Level, spots: Mapping[Finding, Array]) -> Html:
    points = np.array(list(spots.values())).reshape(-1, 3)
    camera = framing([*level.sights(), points], _WIDTH, _HEIGHT, _HEADING, _PITCH)
    marks = _pins(camera.pixels(points)[:, :2], [finding.severity for finding in spots])
    keys = [tag("span", tint, class_=f"key {tint}") for tint in TINTS if tint in level.tints]
    caption = tag("figcaption", "Colliders at the start: ", listed(keys, " "))
    picture = figure(level.picture(camera), "The level's colliders", marks)
    return tag("figure", picture, caption, class_="place")


def _pins(points: Array, severities: Sequence[str]) -> list[Html]:
    """Each stands beside its point, at the nearest free place on a sunflower's spiral."""
    seeds = np.arange(8, 200)[:, None]
    angles = seeds * _GOLDEN_ANGLE
    offsets = _PIN * np.sqrt(seeds) * np.hstack([np.cos(angles), np.sin(angles)])
    taken, stems, heads = points, [], []
    for number, (point, severity) in enumerate(zip(points, severities, strict=True), 1):
        places = (point + offsets).clip(_PIN + 1, np.array([_WIDTH, _HEIGHT]) - _PIN - 1)
        room = np.linalg.norm(places[:, None] - taken, axis=2).min(axis=1)
        place = places[np.minimum(room, 2.2 * _PIN).argmax()]
        taken = np.vstack([taken, place])
        (x, y), (to_x, to_y) = place.round(1).tolist(), point.round(1).tolist()
        stems.append(tag("line", x1=x, y1=y, x2=to_x, y2=to_y, class_="stem"))
        stems.append(tag("circle", cx=to_x, cy=to_y, r=2.5, class_="spot"))
        head = tag("circle", cx=x, cy=y, r=_PIN), tag("text", str(number), x=x, y=y + 4)
        heads.append(tag("g", head, class_=f"pin {severity}"))
    return stems + heads
