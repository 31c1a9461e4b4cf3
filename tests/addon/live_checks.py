"""Driving the live model as Blender's timer does, and comparing it with a fresh reading."""

import time
from collections import Counter
from dataclasses import is_dataclass

import numpy as np

from rigidkit.engine import Hull, TriangleMesh
from rigidkit.exporter.pipeline import prepare


def catch_up(scene):
    """Run the timer, with no wait for a pause in the editing, until it has no more to do."""
    from rigidkit.addon.live import keeper

    scene.view_layers[0].update()
    model, watch = keeper.model(scene), keeper._watches[scene.session_uid]
    while watch.due is not None:
        watch.due = 0.0
        keeper.tick()
        time.sleep(0.001)
    return model


def assert_true_to(model, scene, story=""):
    from rigidkit.addon.read import read

    fresh, findings = prepare(read(scene))
    scene.view_layers[0].update()
    assert model.error is None, story
    assert not (odd := model.bodies.keys() ^ {one.name for one in fresh.bodies}), f"{story}: {odd}"
    for entry in fresh.bodies:
        assert_close(model.bodies[entry.name], entry, f"{story}: {entry.name}")
    assert_close(model.joints, fresh.joints, f"{story}: joints")
    assert not (odd := set(model.findings) ^ set(findings)), f"{story}: {odd}"
    assert len(model.findings) == len(findings), story
    assert +model.counts == Counter(entry.body.motion for entry in fresh.bodies), story


def assert_close(actual, expected, where):
    """Equal but for float32's noise, which depends on the way that a pose was arrived at."""
    if isinstance(expected, Hull):  # whose points may come in any order
        gaps = np.linalg.norm(actual.points[:, None] - expected.points, axis=2)
        assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-4, where
    elif isinstance(expected, TriangleMesh):
        assert_close(actual.points[actual.triangles], expected.points[expected.triangles], where)
    elif is_dataclass(expected):
        assert type(actual) is type(expected), where
        for name, value in vars(expected).items():
            if name == "sources":
                assert [one.name for one in actual.sources] == [one.name for one in value], where
            elif name == "rotation":
                assert abs(np.dot(actual.rotation, value)) > 1 - 1e-9, f"{where}.rotation"
            elif not (name.startswith("_") or name == "where"):
                assert_close(getattr(actual, name), value, f"{where}.{name}")
    elif isinstance(expected, tuple):
        assert len(actual) == len(expected), where
        for one, other in zip(actual, expected, strict=True):
            assert_close(one, other, where)
    elif isinstance(expected, float | np.ndarray):
        np.testing.assert_allclose(actual, expected, 1e-4, 1e-4, err_msg=where)
    else:
        assert actual == expected, f"{where}: {actual} is not {expected}"
