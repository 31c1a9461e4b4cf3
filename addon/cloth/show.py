"""Clips, and what moves with them, against a clock. No bpy."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...engine.values import Array
from ..preview.figures import Figure
from .reel import Reel

HOLD_SECONDS = 0.75  # at the end of what plays once, so that its restart is not taken for a seam
RUN_UP_SECONDS = 0.5  # before a seam, for the eye to catch the motion


@dataclass(frozen=True, eq=False)
class Actor:
    """A mesh of V vertices that moves with the cloth, at each of a show's F frames."""

    uid: int
    corners: Array  # (3 T,): each one's vertex
    colors: Array  # (3 T, 4)
    smooth: Array  # (3 T, 1): 1 for a corner that has its vertex's normal, and else 0
    positions: Sequence[Array]  # F of (V, 3), in the world, in metres
    normals: Sequence[Array]  # F of (V, 3), of any length

    def figure(self, frame: int, following: int, share: float) -> Figure:
        def mixed(rows: Sequence[Array]) -> Array:
            between: Array = np.float32(1 - share) * rows[frame] + share * rows[following]
            return between.astype(np.float32)[self.corners]

        normals = mixed(self.normals) * self.smooth
        return Figure(mixed(self.positions), normals, self.colors)


class Show:
    """All clips start together, as in a game. The first one's frames are counted."""

    def __init__(self, reels: Sequence[Reel], actors: Sequence[Actor]) -> None:
        self.reels, self.actors = reels, actors
        self.clip, self.frames = reels[0].clip, len(reels[0].timeline)
        self.is_endless = self.clip.loop and not reels[0].travels
        self.playing = True
        self.tick = 0.0  # frames since the start. It counts on, for other loops are not as long
        self._drawn: tuple[float, list[Figure]] | None = None

    @property
    def uids(self) -> set[int]:
        """Of the objects that it stands in for."""
        return {reel.uid for reel in self.reels} | {actor.uid for actor in self.actors}

    @property
    def frame(self) -> int:
        return math.floor(self._place)

    @property
    def blended(self) -> list[int]:
        """The frames in which a loop's end becomes its start."""
        count, inside = len(self.clip.weights), set(self.clip.blended)
        return [frame for frame in range(self.frames) if frame % count in inside]

    def advance(self, seconds: float) -> None:
        if not self.playing:
            return
        self.tick += seconds * self.clip.frame_rate
        if not self.is_endless:
            self.tick %= self.frames - 1 + HOLD_SECONDS * self.clip.frame_rate

    def pause_at(self, frame: int) -> None:
        self.playing, self.tick = False, float(frame % self.frames)

    def play_seam(self) -> None:
        count = len(self.clip.weights)
        first = self.clip.blended[0] if self.clip.blended else count
        self.playing, self.tick = True, (first - RUN_UP_SECONDS * self.clip.frame_rate) % count

    def follow(self, earlier: Show) -> None:
        """Go on from where the show that this one replaces was."""
        self.playing, self.tick = earlier.playing, float(min(earlier.frame, self.frames - 1))

    def figures(self) -> list[Figure]:
        """As of now. Every view that draws this moment gets the same list."""
        if self._drawn is None or self._drawn[0] != self.tick:
            time = (self.tick if self.is_endless else self._place) / self.clip.frame_rate
            moment = self.frame, (self.frame + 1) % self.frames, self._place % 1
            figures = [reel.figure(time) for reel in self.reels]
            self._drawn = self.tick, figures + [actor.figure(*moment) for actor in self.actors]
        return self._drawn[1]

    @property
    def _place(self) -> float:
        return self.tick % self.frames if self.is_endless else min(self.tick, self.frames - 1)
