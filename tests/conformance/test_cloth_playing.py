"""Cloth that Blender simulated, exported by the command, and played by other programs."""

from pathlib import Path

import draping as d
import numpy as np
import painting as p
import pytest
import staging as s

from .readers import godot_project
from .readers.node import run_node

FRAMES, RATE, LEAD_IN, PERIOD = 37, 24, 5, 8
TOLERANCE = 0.001  # the default


def flag():
    """It is mirrored, scaled and turned, and its pole moves."""
    obj = d.sheet("Flag", FRAMES, scale=(-1.5, 1, 1), rotation_euler=(0.2, 0, 1))
    return d.simulated(s.keyed(obj, "location", {1: (0, 0, 2), 20: (1, 0, 2)}))


def cape():
    return d.worn(FRAMES, PERIOD, lead_in="FRAMES", lead_in_frames=LEAD_IN)


def banner():
    """On a keyframed body."""
    cart = s.body(s.cube("Cart", rotation_euler=(0, 0.3, 1)), kinematic=True)
    s.keyed(cart, "location", {1: (1, 0, 0), FRAMES: (1, 2, 0)})
    obj = d.sheet("Banner", FRAMES, parent=cart, location=(0, 0, 2))
    return d.simulated(s.keyed(obj, "rotation_euler", {1: (0, 0, 0.2), 20: (0, 0, 0.7)}))


def awning():
    """A body of its own."""
    obj = s.body(d.sheet("Awning", FRAMES, location=(0, 0, 2)), type="PASSIVE")
    return d.simulated(obj)


def loops():
    """Two of different lengths, of which one is worn."""
    d.simulated(d.sheet("Flag", FRAMES), loop="RANGE", use_range=True, frame_end=18)
    return d.worn(FRAMES, PERIOD, loop="BEST")


@pytest.fixture(scope="module")
def made(workshop):
    """The Export of each scene, and Blender's own simulation of its cloth from the clip's start."""
    builds, cloths, truths, paths = (flag, cape, banner, awning, loops), [], {}, []
    for build in builds:
        paths.append(workshop.author(build.__name__, lambda b=build: cloths.append(b())))
        rows = d.stepped(cloths[-1], range(1, FRAMES + 1))
        truths[build.__name__] = rows[LEAD_IN if build is cape else 0 :]
    return workshop.export(paths, ["gltf", "godot"]), truths


def z_up(rows):
    return np.array(rows)[..., (0, 2, 1)] * (1, -1, 1)


def looped(scene, frame, name):
    """Its vertices and their normals, in the world, by the native format's sampler."""
    from rigidkit.exporter.rotations import rotation_matrix

    entry = next(entry for entry in scene.scenery if entry.name == name)
    positions, normals = entry.clip.sample(frame / RATE)
    turn = rotation_matrix(entry.rotation)
    return positions @ turn.T + entry.position, normals @ turn.T


def test_the_validator_passes_them_and_no_extension_is_required(made, reader):
    files = [export.file("gltf") for export in made[0].values()]
    assert [each.complaints for each in reader("gltf_validator").read(files, 0)] == [[]] * 5
    assert not any("extensionsRequired" in p.Player(file.read_bytes()).json for file in files)


@pytest.mark.parametrize("name", ["flag", "cape", "banner", "awning"])
def test_blenders_importer_shows_the_bake_on_every_frame(bpy, made, name):
    bpy.ops.import_scene.gltf(filepath=str(made[0][name].file("gltf")))
    truth = made[1][name]
    shown = d.stepped(bpy.data.objects[name.title()], range(len(truth)))
    assert np.ptp(truth, axis=0).max() > 0.5
    assert max(map(p.gap, shown, truth)) < TOLERANCE


@pytest.mark.parametrize("name", ["flag", "banner", "loops"])
def test_three_js_plays_and_loops_them(made, reader, name):
    script = Path(reader("rapier").__file__).with_name("three_cloth.mjs")
    export, truth = made[0][name], made[1][name]
    seen = run_node(script, {"file": export.file("gltf"), "frames": 2 * FRAMES, "rate": RATE})
    scene = export.scene()
    for frame, points in enumerate(seen):
        if name == "loops":
            wanted = np.vstack([looped(scene, frame, each)[0] for each in ("Flag", "Cape")])
        else:
            wanted = truth[min(frame, FRAMES - 1)]
        assert p.gap(z_up(points), wanted) < TOLERANCE, frame


@pytest.fixture(scope="module")
def in_godot(made, reader):
    reader("godot")
    files = [export.file("godot") for export in made[0].values()]
    seen, complaints = godot_project.cloth(files, 3 * FRAMES, RATE)
    assert complaints == []
    return dict(zip(made[0], seen, strict=True))


@pytest.mark.parametrize("path", ["Flag", "Cape", "Cart/Banner", "Awning/Awning_mesh"])
def test_godot_shows_the_bake_and_holds_its_end(made, in_godot, path):
    name = path.rpartition("/")[2].lower().removesuffix("_mesh")
    truth = made[1][name]
    # A body is moved in physics ticks, so it may be one of those ahead or behind.
    slack = np.linalg.norm(np.diff(truth[:, 0], axis=0), axis=1).max() if name == "banner" else 0
    for frame, seen in enumerate(in_godot[name], 1):
        points = z_up(np.array(seen[path])[:, :3])
        assert p.gap(points, truth[min(frame, len(truth) - 1)]) < TOLERANCE + slack, frame
    assert p.gap(points, truth[-1]) < TOLERANCE


def test_godot_loops_each_at_its_own_period_with_its_normals(made, in_godot):
    scene = made[0]["loops"].scene()
    assert len({entry.clip.duration for entry in scene.scenery if entry.clip}) == 2
    for frame, seen in enumerate(in_godot["loops"], 1):
        for name in ("Flag", "Cape"):
            rows, (positions, normals) = np.array(seen[name]), looped(scene, frame, name)
            gaps = np.linalg.norm(z_up(rows[:, None, :3]) - positions, axis=2)
            assert gaps.min(axis=1).max() < 1e-4, (name, frame)
            cosines = (z_up(rows[:, 3:]) * normals[gaps.argmin(axis=1)]).sum(axis=1)
            assert np.degrees(np.arccos(cosines.clip(-1, 1))).mean() < 3, (name, frame)


def test_in_godot_the_wearer_of_a_loop_keeps_its_period(in_godot):
    tips = np.array([seen["Lower"] for seen in in_godot["loops"]])
    assert np.ptp(tips, axis=0).max() > 0.1
    assert np.abs(tips[PERIOD:] - tips[:-PERIOD]).max() < 0.04  # its importer resamples at 30 Hz
