"""Thinned keys give every frame's pose back, by SciPy's interpolation."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from rigidkit.exporter.assembly.thinning import needed_keys

RATES = st.tuples(*[st.sampled_from([0, 0, 0.01, -0.3, 0.5, np.pi / 4])] * 3)
LEGS = st.lists(st.tuples(st.integers(1, 40), RATES, RATES), min_size=1, max_size=5)


@given(LEGS)
def test_legs_of_even_motion_come_back_from_few_keys(legs):
    positions, turns = [np.array([3.0, -2, 1])], [Rotation.from_rotvec((1, 2, 0))]
    for frames, velocity, spin in legs:
        for _ in range(frames):
            positions.append(positions[-1] + velocity)
            turns.append(Rotation.from_rotvec(spin) * turns[-1])
    positions, turns = np.array(positions), Rotation.concatenate(turns)
    kept = needed_keys(positions, turns.as_quat())

    if not any(any(velocity + spin) for _, velocity, spin in legs):
        assert kept.tolist() == [0]
        return
    frames = np.arange(len(positions))
    line = np.transpose([np.interp(frames, kept, column) for column in positions[kept].T])
    assert np.abs(line - positions).max() < 1e-5 + 1e-6 * np.abs(positions).max()
    assert (Slerp(kept, turns[kept])(frames) * turns.inv()).magnitude().max() < 1e-5
    if not any(any(spin) for *_, spin in legs):
        assert len(kept) <= 2 * len(legs)
