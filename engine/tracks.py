"""The keyframes of many bodies as arrays, and the poses between them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .keyframes import Keyframes
from .maths import compose, cross, gather, matrix_of, quaternion_of, rotate, unit
from .table import Table
from .turns import turn_between
from .values import Array

Poses = tuple[Array, Array]  # origins (3, n) and rotations (4, n)

# A loop whose ends are this close (m, rad) is closed: the rest is the rounding of its keys.
CLOSED = 1e-4

# The velocity with which a body arrives at a time is the one that it had this much (a share of the
# time) earlier, since a key's time is rounded to float32.
JUST_BEFORE = 1e-6


@dataclass
class Tracks(Table):
    """T bodies with keyframes."""

    body: Array  # (T,)
    first: Array  # (T,) its keys follow one another from here
    count: Array  # (T,)
    start: Array  # (T,) s: the time of its first key
    end: Array  # (T,) s: that of its last
    loop: Array  # (T,) bool
    jumps: Array  # (T,) bool: it loops, and does not end where it began
    born: Array  # (T,) the number of ticks that had run at its time zero
    due: Array  # (T,) float: the tick before which it is known not to move; infinite while dynamic

    def phase(self, time: Array) -> Array:
        """(T,) s: the time between `start` and `end` that `time` shows."""
        since = np.maximum(time - self.start, 0)
        span = self.end - self.start
        return self.start + np.where(
            self.loop, np.fmod(since, span + ~self.loop), np.minimum(since, span)
        )


@dataclass
class Keys(Table):
    """K keys, track after track. Each begins a stretch of even motion."""

    stamp: Array  # (K,) complex, which sorts by both parts: the track's first key, and the time
    position: Array  # (3, K) m
    rotation: Array  # (4, K)
    velocity: Array  # (3, K) m/s: of the origin, until the next key; zero after the last
    spin: Array  # (3, K) rad/s
    moves_at: Array  # (K,) s: when the body next moves, from this key on

    def poses(self, tracks: Tracks, phase: Array) -> Poses:
        """Before a track's first key, its first stretch is carried on backward."""
        key = self._key_at(tracks, phase)
        since = phase - self.stamp.take(key).imag
        turned = compose(quaternion_of(gather(self.spin, key) * since), gather(self.rotation, key))
        return gather(self.position, key) + gather(self.velocity, key) * since, unit(turned)

    def pause(self, tracks: Tracks, time: Array) -> Array:
        """(T,) s for which each body stands still from `time` on; not positive if it moves."""
        return self.moves_at.take(self._key_at(tracks, time)) - time

    def arrival(self, tracks: Tracks, time: Array, local_center: Array) -> Array:
        """(6, T): the velocity of the centre of mass, and the spin, just before `time`."""
        time = time * (1 - JUST_BEFORE)
        phase = tracks.phase(time)
        key = self._key_at(tracks, phase)
        arm = rotate(matrix_of(self.poses(tracks, phase)[1]), local_center)
        spin = gather(self.spin, key)
        motion = np.concatenate([gather(self.velocity, key) + cross(spin, arm), spin])
        return motion * (time >= tracks.start)

    def _key_at(self, tracks: Tracks, time: Array) -> Array:
        return np.maximum(
            self.stamp.searchsorted(tracks.first + 1j * time, "right") - 1, tracks.first
        )


def tracks_of(keyed: Mapping[int, Keyframes], born: int) -> tuple[Tracks, Keys]:
    """From the keyframes of each body's row."""
    own = list(keyed.values())

    def joined(name: str, *shape: int) -> Array:
        parts = [np.zeros((0, *shape)), *[getattr(keyframes, name) for keyframes in own]]
        return np.concatenate(parts).T.copy()

    time, position = joined("times"), joined("positions", 3)
    rotation = unit(joined("rotations", 4))
    count = np.array([len(keyframes.times) for keyframes in own], np.int64)
    last = np.cumsum(count) - 1
    first = last + 1 - count
    loop = np.array([keyframes.loop for keyframes in own], bool) & (count > 1)

    def change(a: Array, b: Array) -> Array:
        turn = turn_between(gather(rotation, a), gather(rotation, b))
        return np.concatenate([gather(position, b) - gather(position, a), turn])

    key = np.arange(len(time))
    following = key + 1
    following[last] = last
    rates = change(key, following) / (time.take(following) - time + (key == following))
    # A loop is looked at again when it comes round; any other track stands still for good.
    events = np.where(np.abs(rates).max(axis=0) > 1e-12, key, np.repeat(last, count))
    moves_at = time.copy()
    moves_at[last[~loop]] = np.inf
    moves_at = moves_at.take(np.minimum.accumulate(events[::-1])[::-1])

    tracks = Tracks(
        body=np.array(list(keyed), np.int64),
        first=first,
        count=count,
        start=time.take(first),
        end=time.take(last),
        loop=loop,
        jumps=loop & (np.abs(change(first, last)).max(axis=0) > CLOSED),
        born=np.full(len(own), born),
        due=np.zeros(len(own)),
    )
    stamp = np.repeat(first, count) + 1j * time
    return tracks, Keys(stamp, position, rotation, rates[:3], rates[3:], moves_at)


def motion_between(before: Poses, after: Poses, local_center: Array) -> Array:
    """(6, n): the shift of each centre of mass, and the turn, from one pose to the other."""
    swing = rotate(matrix_of(after[1]) - matrix_of(before[1]), local_center)
    return np.concatenate([after[0] - before[0] + swing, turn_between(before[1], after[1])])
