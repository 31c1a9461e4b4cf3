"""The sample of air, force fields and explosions."""

from pathlib import Path

import numpy as np

from rigidkit.exporter.pipeline import prepare

ROOT = Path(__file__).parents[2]


def test_the_sample_blows_whirls_and_explodes(bpy):
    from rigidkit.addon.files import read_file

    scene, findings = prepare(read_file(ROOT / "sample_blends" / "gale.blend"))
    assert [finding for finding in findings if finding.severity != "note"] == []
    world = scene.world()

    def moved(prefix):
        own = [body for body in world.bodies if body.name.startswith(prefix)]
        return np.array([np.subtract(body.position, body.definition.position) for body in own])

    world.step(2.4)
    assert (moved("Ball")[:, 0] > 1).all()
    assert (moved("Leaf")[:, 2] > 0.5).all()
    assert np.abs(moved("Crate")).max() < 0.01
    world.step(0.6)
    assert (np.linalg.norm(moved("Crate"), axis=1) > 0.5).all()
    assert world["Sheltered"].asleep
