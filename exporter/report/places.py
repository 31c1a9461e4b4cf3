"""Pictures of the level's colliders: where the findings are, and where each playtest went."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import product

import numpy as np

from ...engine import Collider, MultiSphere, TriangleMesh
from ...engine.values import Array, Vector
from ..assembly.frames import rotation_matrix
from ..findings import Finding
from ..playtests.statement import Played
from ..scene import Scene, SceneBody
from .drawing import Camera, draw, framing, points_of
from .markup import Content, Html, aside, figure, listed, tag
from .remarks import grouped
from .solids import Part, corners_of

MOST_PINS = 30  # more would hide the level
MOST_TRAILS = 12  # each is a picture of the level, and takes as long
_COLORS = {  # linear
    "static": (0.66, 0.67, 0.7),
    "kinematic": (0.3, 0.62, 0.48),
    "dynamic": (0.2, 0.45, 0.9),
    "warning": (0.95, 0.55, 0.08),
    "error": (0.85, 0.13, 0.1),
}
_SIDES = 16  # of a round shape, which is small here
_CREASE = np.cos(np.radians(30))  # more than the step between its facets
_HEADROOM = 1.5  # m above what matters: anything higher is a roof, and is left out
_MARGIN = 2.0  # m around a trail
_GROUND = 4.0  # times as wide as all else: such a body is ground, and may run out of the picture
_PIN = 10  # pixels of radius
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


class Places:
    """Triggers are left out, as they would hide what is in them."""

    def __init__(self, scene: Scene, findings: Sequence[Finding]) -> None:
        self._bodies = {entry.name: entry for entry in scene.bodies}
        self._grave = [f for group in grouped(findings) for f in group if f.severity != "note"]
        self._blame = {finding.object: finding.severity for finding in reversed(self._grave)}
        self._corners = cache(_rough_corners)

    @cached_property
    def pins(self) -> Mapping[Finding, int]:
        """The number of each finding that `overview` marks."""
        placed = [f for f in self._grave if f.position or f.object in self._bodies]
        pinned = list(dict.fromkeys(placed))[:MOST_PINS] if self._parts else []
        return {finding: number for number, finding in enumerate(pinned, 1)}

    def overview(self) -> Html | None:
        if not self._parts:
            return None
        spots = np.array([self._spot(finding) for finding in self.pins]).reshape(-1, 3)
        bounds = np.array([_bounds(part.corners) for part, _ in self._parts])
        widths = np.ptp(bounds, axis=1).max(axis=1)
        rest = np.delete(bounds, widths.argmax(), axis=0).reshape(-1, 3)
        parts = [part for part, _ in self._parts]
        framed = parts
        if len(rest) and widths.max() > _GROUND * np.ptp(rest, axis=0).max():
            framed = parts[: widths.argmax()] + parts[widths.argmax() + 1 :]
        camera = framing(np.vstack([points_of(framed), spots]), 640, 420, 32, 35)
        marks = _pins(camera, spots, [finding.severity for finding in self.pins])
        shown = {self._tint(entry) for entry in self._bodies.values() if not entry.body.trigger}
        keys = [tag("span", key, class_=f"key {key}") for key in _COLORS if key in shown]
        caption = tag("figcaption", "Colliders at the start: ", listed(keys, " "))
        picture = figure(draw(parts, camera), "The level's colliders", marks)
        return tag("figure", picture, caption, class_="place")

    def trail(self, trail: Sequence[Vector]) -> Html | None:
        """From above, with the roof off."""
        points = np.array(trail).reshape(-1, 3)
        points = points[np.isfinite(points).all(axis=1)]
        if not len(points):
            return None
        around = (points[:, None] + _CORNERS * (_MARGIN, _MARGIN, 0)).reshape(-1, 3)
        camera = framing(around, 440, 280, 15, 62)
        roof = points[:, 2].max() + _HEADROOM
        parts = [_below(part, roof, is_mesh) for part, is_mesh in self._parts]
        pixels = camera.pixels(points)[:, :2].round(1).tolist()
        line = " ".join(f"{x:g},{y:g}" for x, y in pixels)
        (x, y), (end_x, end_y) = pixels[0], pixels[-1]
        marks = (
            [tag("polyline", points=line, class_=part) for part in ("halo", "trail")],
            tag("circle", cx=x, cy=y, r=4, class_="start"),
            tag("circle", cx=end_x, cy=end_y, r=7, class_="stop"),
        )
        where = ", ".join(f"{value:z.2f}" for value in points[-1])
        picture = figure(draw(parts, camera), "The way that it took", marks)
        return tag("figure", picture, tag("figcaption", f"It ended at {where} m"), class_="place")

    @cached_property
    def _parts(self) -> list[tuple[Part, bool]]:
        """Each collider in the world, and whether it is a triangle mesh."""
        parts = []
        for entry in self._bodies.values():
            axes, color = rotation_matrix(entry.rotation), _COLORS[self._tint(entry)]
            for collider in () if entry.body.trigger else entry.body.colliders:
                corners = self._corners(collider) @ axes.T + entry.position
                part = Part(corners, np.broadcast_to(color, (len(corners), 3)), _CREASE)
                parts.append((part, isinstance(collider.shape, TriangleMesh)))
        return parts

    def _tint(self, entry: SceneBody) -> str:
        return self._blame.get(entry.name, entry.body.motion)

    def _spot(self, finding: Finding) -> Array:
        if finding.position:
            return np.nan_to_num(finding.position, posinf=0, neginf=0)
        entry = self._bodies[finding.object or ""]
        return rotation_matrix(entry.rotation) @ (entry.body.center_of_mass or (0, 0, 0)) + (
            entry.position
        )


def playtests(all_played: Sequence[Played], places: Places | None) -> Iterator[Content]:
    """Those that failed come first."""
    cards = []
    for number, played in enumerate(sorted(all_played, key=lambda each: each.passed)):
        state = "pass" if played.passed else "error"
        chip = tag("span", "Passed" if played.passed else "Failed", class_=f"chip {state}")
        picture = places.trail(played.trail) if places and number < MOST_TRAILS else None
        words = tag("h4", chip, " ", played.claim), tag("p", played.outcome)
        cards.append(tag("article", picture, words, class_=state))
    yield tag("div", cards, class_="cards playtests")
    if places and len(cards) > MOST_TRAILS:
        yield aside(f"Only the first {MOST_TRAILS} have a picture, to keep the page small.")


def _rough_corners(collider: Collider) -> Array:
    """A multi-sphere's hull is slow to find, so it has still fewer sides."""
    return corners_of(collider, _SIDES // 2 if isinstance(collider.shape, MultiSphere) else _SIDES)


def _bounds(corners: Array) -> tuple[Array, Array]:
    return corners.min(axis=(0, 1)), corners.max(axis=(0, 1))


def _below(part: Part, roof: float, is_mesh: bool) -> Part:
    """A mesh loses its triangles above the roof. A solid stays or goes whole."""
    low = part.corners[:, :, 2].min(axis=1) < roof
    kept = low if is_mesh else np.s_[:] if low.any() else np.s_[:0]
    return Part(part.corners[kept], part.colors[kept], part.crease)


def _pins(camera: Camera, spots: Array, severities: Sequence[str]) -> list[Html]:
    """Each stands beside its spot, at the nearest place that no other has."""
    turns = np.arange(8, 200)  # along a sunflower's spiral, which fills the plane evenly
    offsets = (
        _PIN * np.sqrt(turns)[:, None] * np.column_stack([np.cos(turns * 2.4), np.sin(turns * 2.4)])
    )
    points, size = camera.pixels(spots)[:, :2], np.array([camera.width, camera.height])
    taken, stems, heads = points, [], []
    for number, (point, severity) in enumerate(zip(points, severities, strict=True), 1):
        places = (point + offsets).clip(_PIN + 1, size - _PIN - 1)
        room = np.linalg.norm(places[:, None] - taken, axis=2).min(axis=1)
        place = places[np.minimum(room, 2.2 * _PIN).argmax()]
        taken = np.vstack([taken, place])
        (x, y), (to_x, to_y) = place.round(1).tolist(), point.round(1).tolist()
        stems.append(tag("line", x1=x, y1=y, x2=to_x, y2=to_y, class_="stem"))
        stems.append(tag("circle", cx=to_x, cy=to_y, r=2.5, class_="spot"))
        head = tag("circle", cx=x, cy=y, r=_PIN), tag("text", str(number), x=x, y=y + 4)
        heads.append(tag("g", head, class_=f"pin {severity}"))
    return stems + heads
