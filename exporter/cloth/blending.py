"""Closes a loop: its last frames turn into those that lead up to its first.

A plain cross-fade averages two waves into a smaller one, so the cloth goes limp and shrinks
halfway through. Here the waves keep their strength, and the edges get their lengths back.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...engine.values import Array
from ..shapes.edges import edge_ends, edge_keys, half_edges
from .algebra import gram, inverse, product
from .cycles import longest
from .loops import Loop
from .settling import spans, spread, unseen, witnesses

# Unrelated waves need a gain of √2. Opposed ones would need any, and leave only noise to raise.
MOST_GAIN = 1.6
# A difference in speed is made up within about this many frames, lest it carry the cloth away.
SPEED_FRAMES = 5.0
# Lengths are restored by a mix of this many of the loop's own poses, judged on this many edges.
MOST_POSES, MOST_EDGES = 96, 3000
ROUNDS = 12  # of that; more gain under a tenth of what is left
# Mixes that hardly change an edge are left alone: this share of the strongest one's effect.
RIDGE = 1e-5

# A blend shows if it moves this many times faster than the cloth ever does by itself, or if it
# bridges this many times the cloth's usual swing. Two frames at random are √2 swings apart.
RUSH, FAR_SWINGS = 1.5, 2.5


@dataclass(frozen=True)
class Seam:
    size: float  # m: the most that a point was moved
    shows: bool  # the blend stands out from the cloth's own motion


def close_loop(frames: Array, loop: Loop, triangles: Array, pins: Array, held: Array) -> Seam:
    """Blends the end of the loop in (F, P, 3) `frames`, in place.

    `pins`, (P,), says from 0 to 1 how firmly the bones hold each point; the points that are
    `held`, (P,) bool, come round by themselves and are not touched.
    """
    played = frames[loop.first : loop.end]
    late, unblended = played[-loop.blend :].copy(), witnesses(played)
    shares = _smoothstep(np.arange(1, loop.blend + 1, dtype=np.float32) / (loop.blend + 1))
    free = (1 - pins)[:, None].astype(np.float32)

    simulated = loop.first >= loop.blend
    early = frames[loop.first - loop.blend : loop.first] if simulated else _run_up(played, loop)
    blend = late + shares[:, None, None] * (early - late)
    if simulated:
        centre = played.mean(axis=0, dtype=np.float64).astype(np.float32)
        blend += free * _lost_swing(late, early, shares, centre)
    blend[:, held] = late[:, held]

    edges = _some_edges(triangles, played[0])
    before, after = (_lengths(each, edges) for each in (late, early if simulated else played[:1]))
    lengths = before + shares[:, None] * (after - before)
    blend += _ease(shares) * _restoring(blend, edges, lengths, played, free)

    played[-loop.blend :] = blend
    return Seam(longest(blend - late), _shows(unblended, witnesses(played), loop.blend))


def _smoothstep(shares: Array) -> Array:
    """Its slope is 0 at both ends, so the blend adds no speed there."""
    eased: Array = shares * shares * (3 - 2 * shares)
    return eased


def _ease(shares: Array) -> Array:
    """(B, 1, 1): 1 through most of a blend, and 0 at its ends, which must be left as they are."""
    ease: Array = 1 - (2 * shares[:, None, None] - 1) ** 8
    return ease


def _run_up(played: Array, loop: Loop) -> Array:
    """(B, P, 3): for a loop with no frames before it, its end, moved so as to meet its start.

    They meet half a frame past the last one. Each side's place and speed there come from the
    parabola through its three nearest frames.
    """
    place, speed = np.array([(15 / 8, -10 / 8, 3 / 8), (2, -3, 1)], np.float32)
    start, end = played[:3] - played[0], played[:-4:-1] - played[0]
    gap = np.einsum("f,fpc->pc", place, start - end)
    kink = -np.einsum("f,fpc->pc", speed, start + end)  # the start's parabola runs backward
    times = np.arange(-loop.blend, 0, dtype=np.float32)[:, None, None] + 0.5
    run_up: Array = played[-loop.blend :] + gap + kink * (times * np.exp(times / SPEED_FRAMES))
    return run_up


def _lost_swing(late: Array, early: Array, shares: Array, centre: Array) -> Array:
    """(B, P, 3): what a cross-fade takes from each point's swing about the `centre`, (P, 3).

    For swings a and b, the mean square of (1 - s) a + s b falls short of the same mix of their
    mean squares by s (1 - s) |a - b|². A gain makes that up, as in an equal-power audio fade.
    """
    a, b = late - centre, early - centre
    power_a, power_b, power_gap = (np.einsum("fpc,fpc->p", v, v) for v in (a, b, a - b))
    s = shares[:, None]
    wanted = (1 - s) * power_a + s * power_b + np.finfo(np.float32).tiny
    left = np.maximum(1 - s * (1 - s) * power_gap / wanted, MOST_GAIN**-2)
    lost: Array = (left**-0.5 - 1)[:, :, None] * (a + s[:, :, None] * (b - a))
    return lost


def _some_edges(triangles: Array, pose: Array) -> Array:
    """(E, 2): up to MOST_EDGES of those that have a length."""
    edges = edge_ends(np.unique(edge_keys(*half_edges(triangles)))).T
    edges = edges[_lengths(pose[None], edges)[0] > 0]
    chosen: Array = edges[spread(len(edges), MOST_EDGES)]
    return chosen


def _vectors(frames: Array, edges: Array) -> Array:
    vectors: Array = frames.take(edges[:, 1], axis=1) - frames.take(edges[:, 0], axis=1)
    return vectors


def _lengths(frames: Array, edges: Array) -> Array:
    lengths: Array = np.linalg.norm(_vectors(frames, edges), axis=2)
    return lengths


def _restoring(blend: Array, edges: Array, lengths: Array, played: Array, free: Array) -> Array:
    """(B, P, 3): the moves that give the `edges` of the `blend` their `lengths`, (B, E).

    Each round asks every edge for its length in its present direction, and finds the move that
    serves all best (Liu et al., "Fast simulation of mass-spring systems", 2013). The moves are
    mixes of the loop's own poses, so they look like this cloth, and cost next to no targets.
    """
    poses = played[spread(len(played), MOST_POSES)]
    poses = free * (poses - poses[0])
    effects = _vectors(poses, edges).reshape(len(poses), -1)  # (M, 3E)
    normal = gram(effects)
    ridge = RIDGE * normal.diagonal().max() + np.finfo(np.float32).tiny
    solver = inverse(normal + ridge * np.eye(len(poses)))

    start = _vectors(blend, edges).astype(np.float64)
    mixes = np.zeros((len(blend), len(poses)))
    for _ in range(ROUNDS):
        vectors = start + product(mixes, effects).reshape(start.shape)
        actual = np.sqrt(np.einsum("fec,fec->fe", vectors, vectors))
        wanted = vectors * (lengths / np.maximum(actual, np.finfo(np.float32).tiny))[:, :, None]
        pulls = product((wanted - start).reshape(len(blend), -1), effects.T)
        mixes = np.einsum("fm,mn->fn", pulls, solver)
    return product(mixes, poses)


def _shows(unblended: Array, closed: Array, blend: int) -> bool:
    """Of a loop's (F, N, 3) frames, before and after it was closed."""
    own_speed = spans(np.diff(unblended, axis=0)).max()
    speed = spans(closed - np.roll(closed, -1, axis=0))[-blend - 1 :].max()
    swing = np.median(spans(unblended - unblended.mean(axis=0)))
    moved = spans(closed - unblended).max()
    return bool(
        moved > unseen(closed[0]) and (speed > RUSH * own_speed or moved > FAR_SWINGS * swing)
    )
