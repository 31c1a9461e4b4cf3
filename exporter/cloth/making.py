"""From a bake to a clip."""

from __future__ import annotations

from dataclasses import dataclass

from ...engine import Keyframes
from ..clip import Clip
from ..findings import Finding
from ..shapes.request import Progress
from ..source import SourceObject


@dataclass(frozen=True)
class Played:
    clip: Clip  # in the object's rigid frame, in metres: its scale is baked in
    keyframes: Keyframes | None  # that frame in the world, with the carrier held at its start


def make_clip(
    item: SourceObject,
    carrier: str | None,
    frame_rate: float,
    progress: Progress,
    findings: list[Finding],
) -> Played | None:
    """Of an object that has a `cloth_bake`. None, with a finding, if that cannot be played.

    `carrier` names the body that it goes with in the game, which may be itself.
    """
    return None
