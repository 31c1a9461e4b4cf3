"""sample_blends/patrol.blend, run for twenty seconds and held against its recipe's figures."""

import numpy as np
from pytest import approx
from scipy.spatial.transform import Rotation

from conftest import ROOT
from rigidkit.exporter.pipeline import prepare

RATE = 10  # looks a second


def test_all_in_the_yard_do_their_rounds(bpy):
    from rigidkit.addon.files import read_file

    scene, findings = prepare(read_file(ROOT / "sample_blends" / "patrol.blend"))
    assert not findings
    world, looks = scene.world(), []
    for _ in range(20 * RATE):
        world.step(1 / RATE)
        looks.append(np.hstack(world.poses()))
    poses = dict(zip([body.name for body in world.bodies], np.stack(looks, axis=1), strict=True))

    def steps(name):
        return np.diff(poses[name][RATE:, :3], axis=0)

    def pace(name):
        return np.median(np.linalg.norm(steps(name), axis=1)) * RATE

    guard = poses["Guard"]
    assert np.hypot(guard[:, 0] + 2.5, guard[:, 1] - 0.5) == approx(3.4, rel=0.02)
    assert (pace("Guard"), pace("Drone")) == approx((2, 3), rel=0.01)
    fronts = Rotation.from_quat(guard[RATE + 1 :, 3:]).apply((0, -1, 0))
    assert (np.sum(fronts * steps("Guard"), axis=1) * RATE / 2).min() > 0.98

    names = "Guard", "Duck", "Duck.001", "Duck.002"
    file = np.array([poses[name][RATE:, :2] for name in names])
    assert np.linalg.norm(np.diff(file, axis=0), axis=2) == approx(1.1, abs=0.05)

    sentry, drone = poses["Sentry"], poses["Drone"]
    assert (sentry[:, 0].min(), sentry[:, 0].max()) == approx((-6.5, 6.5), abs=0.1)
    assert sentry[:, 2] == approx(2.2, abs=0.01)
    assert (drone[:, 2].min(), drone[:, 2].max()) == approx((2.8, 4.4), abs=0.15)
    sweeper = poses["Sweeper"][:, 1]
    assert sweeper.min() < -3.5 and sweeper[np.argmax(sweeper < -3.5) :].max() > 3
    assert poses["Crate"][-1, 1] < -2
    assert min(pose[:, 2].min() for name, pose in poses.items() if "Crate" in name) > 0.3
