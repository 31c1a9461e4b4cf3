"""The railway sample over a whole lap of its train."""

import math
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

RAILWAY = Path(__file__).parents[2] / "sample_blends" / "railway.blend"
CARRIED = {"Freight 1": "Wagon 1", "Freight 2": "Wagon 2", "Crate": "Lift", "Cross": "Trolley"}


def seats(world):
    """Where each load is, as seen from what carries it."""
    pairs = ((world[load], world[carrier]) for load, carrier in CARRIED.items())
    return [
        Rotation.from_quat(carrier.rotation)
        .inv()
        .apply(np.subtract(load.position, carrier.position))
        for load, carrier in pairs
    ]


def test_all_cargo_keeps_its_seat_for_a_lap(bpy):
    from rigidkit.addon.read import read
    from rigidkit.exporter.pipeline import prepare

    bpy.ops.wm.open_mainfile(filepath=str(RAILWAY), load_ui=False)
    world = prepare(read(bpy.context.scene))[0].world()
    start, farthest = seats(world), 0
    for _ in range(22):  # 1.5 s of pause, 49.4 m at 3 m/s, and 3 s lost to starting and braking
        world.step(1)
        np.testing.assert_allclose(seats(world), start, atol=0.005)
        farthest = max(farthest, world["Wagon 2"].position[1])
        assert math.dist(world["Load"].position, world["Cross"].position) == pytest.approx(
            2.2, 1e-3
        )
    assert farthest == pytest.approx(5, abs=0.01)
    assert world["Locomotive"].position == pytest.approx((3.2, -5, 0), abs=1e-6)
