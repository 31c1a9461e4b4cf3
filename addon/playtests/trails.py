"""The trails in the viewport: that of the chosen playtest, and those of all that failed."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from ...exporter.playtests.statement import Played
from ..overlay import palette
from ..overlay.painter import Pen, Tip
from ..overlay.sheets import Page, dots, loose_page, strokes
from ..settings.playtests import stored_playtests
from .operators import active_playtest
from .results import has_results, result_of

# A trail leads through doors and round corners, so nothing may hide it.
_PENS = Pen("trails", Tip.LINE, 2.5), Pen("starts", Tip.DOT, 8), Pen("ends", Tip.RING, 20)


def trails(scene: Any) -> list[tuple[list[Page], Pen]]:
    """Work for the overlay's painter."""
    if not has_results(scene):
        return []
    active = active_playtest(scene)
    found = ((result_of(scene, item), item == active) for item in stored_playtests(scene))
    shown = tuple(one for one, chosen in found if one and one.trail and (chosen or not one.passed))
    return [([_page(shown)], pen) for pen in _PENS] if shown else []


@lru_cache(maxsize=1)
def _page(shown: tuple[Played, ...]) -> Page:
    lines, starts, ends = [], [], []
    for played in shown:
        points, color = np.array(played.trail), palette.DYNAMIC if played.passed else palette.ERROR
        lines.append(strokes(np.stack([points[:-1], points[1:]], axis=1), color))
        starts.append(dots(points[:1], color))
        ends.append(dots(points[-1:], color))
    layers = zip(_PENS, (lines, starts, ends), strict=True)
    return loose_page({pen.layer: np.concatenate(parts) for pen, parts in layers})


def forget() -> None:
    """The page holds textures, which must go before the GPU does."""
    _page.cache_clear()
