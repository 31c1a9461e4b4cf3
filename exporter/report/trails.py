"""The playtests, each with the way that its body took."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...engine.values import Vector
from ..playtests.statement import Played
from .drawing import framing
from .level import Level
from .markup import Content, Html, aside, figure, tag
from .remarks import place_text
from .solids import CUBE

MOST_TRAILS = 12  # each is a picture of the level, and takes about as long
_WIDTH, _HEIGHT = 440, 280  # pixels
_HEADING, _PITCH = 15, 62  # degrees: nearly a plan, in which steps and walls still have sides
_HEADROOM = 1.5  # m above the trail: anything higher is a roof, and is left out
_SURROUNDINGS = (4.0, 4.0, 0.0)  # m that show around each point


def playtests(all_played: Sequence[Played], level: Level | None) -> Iterator[Content]:
    """Those that failed come first."""
    cards = []
    for number, played in enumerate(sorted(all_played, key=lambda each: each.passed)):
        word, tone = ("Passed", "pass") if played.passed else ("Failed", "error")
        if not played.passed and not played.trail:
            word, tone = "Not run", "warning"
        title = tag("h4", tag("span", word, class_=f"chip {tone}"), " ", played.claim)
        picture = _picture(played.trail, level) if level and number < MOST_TRAILS else None
        cards.append(tag("article", picture, title, tag("p", played.outcome), class_=tone))
    yield tag("div", cards, class_="cards")
    if level and len(cards) > MOST_TRAILS:
        yield aside(f"Only the first {MOST_TRAILS} have a picture, to keep the page small.")


def _picture(trail: Sequence[Vector], level: Level) -> Html | None:
    points = np.array(trail, float).reshape(-1, 3)
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return None
    around = [points + corner for corner in CUBE * _SURROUNDINGS]
    camera = framing(around, _WIDTH, _HEIGHT, _HEADING, _PITCH)
    pixels = camera.pixels(points)[:, :2].round(1).tolist()
    line = " ".join(f"{x:g},{y:g}" for x, y in pixels)
    (x, y), (end_x, end_y) = pixels[0], pixels[-1]
    marks = (
        [tag("polyline", points=line, class_=part) for part in ("halo", "trail")],
        tag("circle", cx=x, cy=y, r=4, class_="start"),
        tag("circle", cx=end_x, cy=end_y, r=7, class_="stop"),
    )
    drawn = level.picture(camera, points[:, 2].max() + _HEADROOM)
    caption = tag("figcaption", f"Ends at {place_text(points[-1])}")
    return tag("figure", figure(drawn, "The way that it took", marks), caption, class_="place")
