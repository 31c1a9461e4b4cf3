"""pybullet, through the loader in examples/pybullet."""

import ctypes
import importlib.util
import os
import tempfile
from contextlib import contextmanager

import numpy as np

from . import Reading, State

FORMAT = "binary"
FAR = 50.0  # m: the half size of the walls that measure a body, and how far off they stand


def why_not():
    return None if importlib.util.find_spec("pybullet") else "pybullet is not installed"


@contextmanager
def opened(path):
    """The file's Level, in a pybullet of its own."""
    import pybullet

    import rigidkit_pybullet as loader

    pybullet.connect(pybullet.DIRECT)
    try:
        yield loader.Level(loader.read(path))
    finally:
        pybullet.disconnect()


def read(files, seconds):
    return [_read(path, seconds) for path in files]


def _read(path, seconds):
    reading = Reading(simulated=seconds > 0, overlaps=set())
    with _printed(reading.complaints), opened(path) as level:
        reading.properties, reading.warnings = level.properties(), level.warnings
        if seconds:
            reading.colliders = {
                name: _bounds(level, name)
                for name, body in level.bodies.items()
                if body["colliders"]
            }
        triggers = [name for name, body in level.bodies.items() if body["trigger"]]
        while level.time < seconds - 1e-9:
            level.step()
            reading.overlaps |= {(one, other) for one in triggers for other in level.overlaps(one)}
        reading.bodies = {n: State(*level.pose(n), *level.velocity(n)) for n in level.bodies}
    return reading


def _bounds(level, name):
    """pybullet's own boxes are loose, so this measures how far the body is from six walls."""
    import pybullet as bullet

    wall = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=[FAR] * 3)
    (tree, link), middle = level.links[name].id, np.array(level.pose(name)[0])

    def reach(way):
        placed = {"collisionShapeA": wall, "collisionShapePositionA": middle + 2 * FAR * way}
        points = bullet.getClosestPoints(-1, tree, 2 * FAR, linkIndexB=link, **placed)
        return FAR - min(point[8] for point in points)

    return tuple(middle + [side * reach(side * way) for way in np.eye(3)] for side in (-1, 1))


@contextmanager
def _printed(lines):
    """Collects what pybullet's C code prints, which is how it complains."""
    kept = os.dup(1)
    with tempfile.TemporaryFile() as file:
        os.dup2(file.fileno(), 1)
        try:
            yield
        finally:
            ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
            os.dup2(kept, 1)
            os.close(kept)
            file.seek(0)
            lines += filter(None, file.read().decode(errors="replace").splitlines())
