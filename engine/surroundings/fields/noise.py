"""Irregularity that is the same on every run: a field's noise, and the pattern of turbulence."""

from __future__ import annotations

import math

import numpy as np

from ...maths import dot, einsum, unit
from ...values import Array

NOISE_RATE = 24.0  # Hz at which a field's noise is drawn anew, whatever the tick rate

# Turbulence is a sum of plane waves in three octaves, each half as strong as the one before, as
# Blender's is of Perlin noise. At these cycles a size, an octave's correlation falls as Perlin's.
OCTAVES = 3
WAVES = 12  # in each
FREQUENCIES = 0.45, 0.9
_WAVE_DEVIATION = math.sqrt(1 / 120)  # of t (1 - 2 |t|) between -1/2 and 1/2


def scatter(*keys: Array | int) -> Array:
    """Even between -1/2 and 1/2, from whole numbers that broadcast. The mixer is SplitMix64's."""
    state = np.zeros(1, np.uint64)
    for key in keys:
        state = state + np.asarray(key).astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
            state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return (state >> np.uint64(11)) * 2.0**-53 - 0.5


def jitter(seed: Array, time: float) -> Array:
    """With a mean of 0 and a deviation of 1, for each seed."""
    return scatter(seed, math.floor(time * NOISE_RATE)) * math.sqrt(12)


def _waves() -> tuple[Array, Array, Array]:
    """The cycles a size, (3, W), the phases, (W, 1), and the amplitudes on each axis, (3, W)."""
    wave, axis = np.arange(OCTAVES * WAVES), np.arange(3)[:, None]
    octave = 1 << (wave // WAVES)
    low, high = FREQUENCIES
    cycles = (low + (high - low) * (wave % WAVES + 0.5) / WAVES) * octave
    amplitude = np.copysign(1 / octave, scatter(2, axis, wave))
    amplitude /= np.sqrt(dot(amplitude.T, amplitude.T))[:, None] * _WAVE_DEVIATION
    return unit(scatter(0, axis, wave)) * cycles, scatter(1, wave)[:, None], amplitude


_CYCLES, _PHASES, _AMPLITUDES = _waves()


def eddies(points: Array) -> Array:
    """Smooth vectors at `points`, (3, ...), in sizes. Each component has a deviation of 1."""
    phase: Array = einsum("iw,in->wn", _CYCLES, points.reshape(3, -1)) + _PHASES
    phase -= np.rint(phase)
    phase *= 1 - 2 * np.abs(phase)  # two parabolas, which pass for a sine
    return einsum("iw,wn->in", _AMPLITUDES, phase).reshape(points.shape)
