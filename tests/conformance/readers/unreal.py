"""ufbx on a folder of props, with a model of Unreal's rules for their colliders.

The files hold no level. As an artist would, this reader picks a prop for each object and puts it
in its place, which it takes from the .rkb beside the folder.
"""

import importlib.util
import json
import pickle
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from . import Reading, unreal_rules

FORMAT = "unreal"
UNREAL_AXES = ["POSITIVE_X", "POSITIVE_Z", "NEGATIVE_Y"]  # right, up and front, before it mirrors Y
CENTIMETRE = 0.01


@dataclass
class Prop:
    name: str
    mesh: dict  # as unreal_dump gives it
    shapes: list[unreal_rules.Shape]


def why_not():
    return None if importlib.util.find_spec("ufbx") else "ufbx is not installed"


def dump(paths):
    """What ufbx finds in each file."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("unreal_dump.py"))]
    names = json.dumps(list(map(str, paths))).encode()
    done = subprocess.run(command, input=names, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stderr.decode()
    return pickle.loads(done.stdout)


def read(files, seconds):
    listed = [sorted(folder.glob("*.fbx")) for folder in files]
    found = iter(dump(path for paths in listed for path in paths))
    readings = []
    for folder, paths in zip(files, listed, strict=True):
        reading = Reading(drawn={}, colliders={})
        props = [_prop(path.stem, next(found), reading.complaints) for path in paths]
        _place([prop for prop in props if prop], folder, reading)
        readings.append(reading)
    return readings


def _prop(name, file, complaints):
    complaints += (f"{name}: {warning}" for warning in file["warnings"])
    nodes = file["nodes"]
    drawn = [each for each in nodes if not unreal_rules.tag_of(each)]
    if drawn != [name]:
        complaints.append(f"{name}: its render meshes are {drawn}")
        return None
    if file["axes"] != UNREAL_AXES or not np.isclose(file["unit"], CENTIMETRE):
        complaints.append(f"{name}: its axes are {file['axes']}, and its unit {file['unit']} m")
    if not nodes[name]["smooth_edges"]:
        complaints.append(f"{name}: it has no smoothing groups")
    shapes = []
    for own, node in nodes.items():
        if not np.allclose(node["matrix"], np.eye(4, 3), rtol=0, atol=1e-9):
            complaints.append(f"{name}: {own} is moved, turned or scaled")
        if own != name and unreal_rules.subject_of(own) != name:
            complaints.append(f"{name}: {own} belongs to no mesh")
        elif own != name:
            try:
                shapes.append(unreal_rules.recover(own, node["points"], node["triangles"]))
            except unreal_rules.Refused as error:
                complaints.append(f"{name}: {own}: {error}")
    return Prop(name, nodes[name], shapes)


def _place(props, folder, reading):
    from rigidkit.exporter import load

    scene = load(folder.with_name(f"{folder.name}.rkb"))
    by_count = defaultdict(list)
    for prop in props:
        by_count[len(prop.mesh["triangles"])].append(prop)
    for entry in (*scene.bodies, *scene.scenery):
        is_solid = bool(hasattr(entry, "body") and entry.body.colliders)
        if not (entry.visual or is_solid):
            continue
        choices = by_count[len(entry.visual.triangles)] if entry.visual else props
        choices = [prop for prop in choices if bool(prop.shapes) == is_solid]
        prop, scale = _choose(entry, choices)
        if prop is None:
            reading.complaints.append(f"{entry.name}: no file has its mesh")
            continue
        if entry.visual:
            drawn = [unreal_rules.Shape("", prop.mesh["points"])]
            reading.drawn[entry.name] = _bounds(drawn, entry, scale)
        if is_solid:
            reading.colliders[entry.name] = _bounds(prop.shapes, entry, scale)


def _choose(entry, props):
    """The prop with the entry's mesh, and its scale. A scaled one must have the entry's name."""
    options = []
    for prop in props:
        scale = _scale(entry.visual, prop.mesh) if entry.visual else 1.0
        own, wanted = _letters(prop.name), _letters(entry.name)
        is_unscaled = scale and abs(scale - 1) < 1e-4
        if is_unscaled or (scale and own.rstrip("0123456789") in wanted):
            options.append(((own != wanted, not is_unscaled, _misfit(entry, prop)), prop, scale))
    return min(options, key=lambda option: option[0], default=(None, None, None))[1:]


def _misfit(entry, prop):
    """Tells apart props that have one mesh, or none."""
    from rigidkit.exporter.shapes.stretching import outline

    if not prop.shapes:
        return 0.0
    directions = np.vstack([np.eye(3), -np.eye(3), np.full(3, 3**-0.5)])
    wanted = np.vstack([outline(collider) for collider in entry.body.colliders]) @ directions.T
    found = CENTIMETRE * np.array([shape.reach(directions) for shape in prop.shapes])
    return np.abs(found.max(axis=0) - wanted.max(axis=0)).max()


def _scale(visual, mesh):
    """The factor that makes `mesh` the visual, corner for corner; None if none does."""
    wanted = visual.positions[visual.triangles].astype(np.float64)
    found = CENTIMETRE * mesh["points"][mesh["triangles"]]
    size = np.abs(wanted).max()
    scale = size / np.abs(found).max() if found.any() else 1.0
    return scale if np.allclose(scale * found, wanted, rtol=0, atol=2e-4 * size) else None


def _letters(name):
    return "".join(filter(str.isalnum, name)).casefold()


def _bounds(shapes, entry, scale):
    *vector, w = entry.rotation
    twice = 2 * np.cross(vector, np.eye(3))
    rows = (np.eye(3) + w * twice + np.cross(vector, twice)).T  # the world's axes in its frame
    reaches = np.max([shape.reach(np.vstack([-rows, rows])) for shape in shapes], axis=0)
    low, high = CENTIMETRE * scale * reaches.reshape(2, 3)
    return tuple(entry.position - low), tuple(entry.position + high)
