"""Small levels for the tests of the trial run."""

import re

import numpy as np

from rigidkit.engine import Body, Box, Sphere
from rigidkit.exporter.checks.subject import Subject
from rigidkit.exporter.checks.trial.running import run_trial
from rigidkit.exporter.scene import Scene, SceneBody
from rigidkit.exporter.settings import Checks, Settings
from rigidkit.exporter.visual import Visual

G = 9.81


def slab(name, x, thickness=0.5):
    """Its top is at zero."""
    return Body(Box((4, 4, thickness)), name=name, motion="static", position=(x, 0, -thickness / 2))


def crate(name, x, y=0, z=0.25, **more):
    return Body(Box((0.5, 0.5, 0.5)), name=name, position=(x, y, z), **more)


def ball(name, x, y=0, z=0.25, radius=0.25, **more):
    return Body(Sphere(radius), name=name, position=(x, y, z), **more)


def quad(half):
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], np.float32) * half
    return Visual(corners, np.array([(0, 1, 2), (0, 2, 3)], np.int32))


def level(bodies, roles=None, **more):
    entries = (SceneBody(body, role=(roles or {}).get(body.name)) for body in bodies)
    return Scene(bodies=tuple(entries), **more)


def trial(scene, seconds=10.0, known=(), progress=lambda share: None):
    return run_trial(Subject(scene, Settings(checks=Checks(seconds))), known, progress)


def told(findings, code=None):
    """Each object's code and severity. No object may have two findings."""
    chosen = [finding for finding in findings if code in (None, finding.code)]
    by_object = {finding.object: (finding.code, finding.severity) for finding in chosen}
    assert len(by_object) == len(chosen)
    return by_object


def figures(finding):
    return [float(each.replace(",", "")) for each in re.findall(r"\d[\d,]*\.?\d*", finding.message)]
