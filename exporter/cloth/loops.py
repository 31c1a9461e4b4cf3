"""Which of a bake's frames make the loop."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...engine.values import Array
from .algebra import gram
from .bake import ClothSettings
from .cycles import Cycle, longest, repeats
from .settling import spans, witnesses

FEWEST_FRAMES = 4  # with fewer, there is no speed to match
# Neighbouring frames always match best, so the best loop has at least this share of the frames.
SHORTEST_SHARE = 0.5
# An automatic blend lasts about as long as a wave takes down a flag, and leaves most of the loop.
BLEND_SECONDS, BLEND_SHARE = 1.0, 1 / 3
# A seam in a gust reads as a jump. Its step may be this many times the median, if any such is.
CALM_STEP = 1.2
# A pin that leaves its bone shows about this many times as much as a fold that moves as far.
PIN_WEIGHT = 10
# A last frame that is within this share of a step from the first is the first again.
REPEAT_SHARE = 0.25


@dataclass(frozen=True)
class Loop:
    """`length` rows of a bake from `first` on. The last `blend` of them turn into the start."""

    first: int
    length: int
    blend: int
    turn: int = 0  # the clip starts this many frames into the loop, to be in step with an action

    @property
    def end(self) -> int:
        """The row that `first` stands in for."""
        return self.first + self.length

    @property
    def rows(self) -> Array:
        """In the order in which they play."""
        return np.roll(np.arange(self.first, self.end), -self.turn)


def choose_loop(
    frames: Array,
    pins: Array,
    settled: int,
    cycle: Cycle | None,
    settings: ClothSettings,
    frame_rate: float,
) -> Loop | None:
    """Among (F, P, 3) frames, from the row `settled` on. None if those are too few.

    `pins`, (F, N, 3), is the track of the points that are held fast.
    """
    poses, count = witnesses(frames), len(frames) - settled
    if count < FEWEST_FRAMES:
        return None
    if cycle is not None and not FEWEST_FRAMES <= cycle.period <= count:
        cycle = None

    def loop_of(first: int, length: int) -> Loop:
        usual = round(min(BLEND_SECONDS * frame_rate, BLEND_SHARE * length))
        blend = min(max(settings.blend or usual, 1), length - 1)
        return Loop(first, length, blend, int(cycle.wait(first)) if cycle else 0)

    if cycle is not None:
        length = count - count % cycle.period
        in_step = settled + int(cycle.wait(settled))
        # What does not fill a period goes from the start, where the cloth is least settled.
        whole = loop_of(min(in_step, len(frames) - length), length)
        lengths = range(cycle.period, count, cycle.period)
    else:
        doubled = _ends_as_it_starts(poses[settled:]) or _ends_as_it_starts(pins[settled:])
        whole = loop_of(settled, count - doubled)
        lengths = range(max(round(SHORTEST_SHARE * count), FEWEST_FRAMES), count)
    if settings.loop == "range":
        return whole
    shapes = [loop_of(settled, length) for length in lengths]
    distances = _square_distances(poses) + PIN_WEIGHT**2 * _square_distances(witnesses(pins))
    wanted = cycle.wait(np.arange(len(poses))) == 0 if cycle else _calm(poses, settled)
    best = _best(shapes, distances, wanted, settings.tolerance)
    return _on_bones([loop_of(*best), whole], pins, settled, settings.tolerance) if best else whole


def _on_bones(loops: list[Loop], pins: Array, settled: int, tolerance: float) -> Loop:
    """The first whose pins come round, if any. An action that fills the range does so only once."""
    for loop in loops:
        track = pins[max(loop.first - 1, settled) : loop.end + 2]  # two rows show the speed too
        if repeats(track, loop.length, tolerance):
            return loop
    return loops[0]


def _ends_as_it_starts(poses: Array) -> bool:
    """As a cycle does that is keyed on its first and its last frame."""
    return longest(poses[0] - poses[-1]) < REPEAT_SHARE * longest(poses[-2] - poses[-1])


def _best(
    shapes: list[Loop], distances: Array, wanted: Array, tolerance: float
) -> tuple[int, int] | None:
    """The first row and the length of the best loop that one of `shapes` gives, moved later.

    A loop is as good as the frames that are blended are alike, which matches their speeds too.
    It starts at a row that is `wanted`, (F,) bool, if it can.
    Where several close within the tolerance, the shortest wins, for the smallest file.
    """
    ranked = []
    for shape in shapes:
        gaps = np.diagonal(distances, shape.length)  # of each row to the one a loop later
        window = np.hanning(shape.blend + 4)[1:-1]  # over the blend and the row on either side
        firsts = np.arange(max(shape.first, shape.blend + 1), len(gaps))
        if len(firsts):
            costs = np.convolve(gaps, window / window.sum(), "valid")[firsts - shape.blend - 1]
            costs = np.maximum(costs, (tolerance / 4) ** 2)
            # A blend that draws on the lead-in would bring back what was left out.
            flaws = (~wanted[firsts]).astype(int) + 2 * (firsts - shape.blend < shape.first)
            best = np.lexsort((costs, flaws))[0]
            ranked.append((flaws[best], costs[best], shape.length, int(firsts[best])))
    if not ranked:
        return None
    *_, length, first = min(ranked)
    return first, length


def _square_distances(poses: Array) -> Array:
    """(F, F) m²: between every two poses, as a mean over their points."""
    products = gram(poses - poses.mean(axis=0)) / max(poses.shape[1], 1)
    squares = products.diagonal()
    distances: Array = squares[:, None] + squares - 2 * products
    return distances


def _calm(poses: Array, settled: int) -> Array:
    """(F,): whether the step into each row is a usual one, for the cloth and its fastest point."""
    moves = np.diff(poses, axis=0, prepend=poses[:1])
    steps = np.column_stack([spans(moves), np.linalg.norm(moves, axis=2).max(axis=1)])
    usual = np.median(steps[settled:], axis=0)
    calm: Array = (steps <= CALM_STEP * usual).all(axis=1)
    return calm
