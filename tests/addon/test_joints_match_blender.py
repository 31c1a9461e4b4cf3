"""Each of Blender's constraints ends where Blender's own simulation, run here, puts it.

All cases stand side by side in one scene: a passive base, and a damped cube that gravity or a motor
takes to a limit. Limits are lopsided, so that a wrong sign is off by 0.4 m or 0.4 rad.
"""

import math

import numpy as np
import pytest
import staging as s
from scipy.spatial.transform import Rotation

from native_files import write
from rigidkit.exporter import load

pytestmark = pytest.mark.blender

SECONDS, FPS, SUBSTEPS, MASS = 3, 24, 10, 2
LIMIT, LOCK, LEVER = (-0.2, 0.6), (0, 0), (0.8, 0, 0)
LOCKED = {f"{kind}_{axis}": LOCK for kind in ("lin", "ang") for axis in "xyz"}
# Gravity pulls a body down, and turns one at the end of LEVER about +Y. Each has a case each way.
DOWN = {"+": (0.3, 0.2, -1), "-": (0.3, 0.2, 1)}
ROUND = {"+": (0.1, 1, 0.2), "-": (0.1, -1, 0.2)}


def pointing(axis, direction):
    """Euler angles that lay a frame's axis along `direction`."""
    turn, _ = Rotation.align_vectors([direction], [np.eye(3)["xyz".index(axis)]])
    return tuple(turn.as_quat())


def case(kind, turn=(0, 0, 0, 1), lever=(0, 0, 0), **settings):
    return lever, [(kind, turn, settings)]


def sprung(key, stiffness, damping, kind="SPRING2"):
    name = key.removeprefix("lin_")
    spring = {f"spring_stiffness_{name}": stiffness, f"spring_damping_{name}": damping}
    held = {other: LOCK for other in LOCKED if other != key}
    return {**held, **spring, f"use_spring_{name}": True, "spring_type": kind}


def driven(kind, axis, direction, lever, which, speed, most):
    motor = {f"use_motor_{which}": True, f"motor_{which}_target_velocity": speed}
    motor[f"motor_{which}_max_impulse"] = most
    holder = kind, pointing(axis, direction), {}
    return lever, [holder, ("MOTOR", pointing("x", direction), motor)]


def breakable(load):
    return {"use_breaking": True, "breaking_threshold": load / (FPS * SUBSTEPS)}


def cases():
    found = {"fixed": case("FIXED", lever=LEVER), "point": case("POINT", lever=(0.3, 0.2, -0.6))}
    for way in "+-":
        along, about = pointing("x", DOWN[way]), pointing("x", ROUND[way])
        found[f"hinge {way}"] = case("HINGE", pointing("z", ROUND[way]), LEVER, ang_z=LIMIT)
        found[f"slider {way}"] = case("SLIDER", along, lin_x=LIMIT)
        found[f"piston slides {way}"] = case("PISTON", along, lin_x=LIMIT, ang_x=LOCK)
        found[f"piston turns {way}"] = case("PISTON", about, LEVER, lin_x=LOCK, ang_x=LIMIT)
        for axis in "xyz":
            along, about = pointing(axis, DOWN[way]), pointing(axis, ROUND[way])
            for kind, more in (("GENERIC", {}), ("GENERIC_SPRING", {"spring_type": "SPRING2"})):
                slides, turns = ({**LOCKED, f"{key}_{axis}": LIMIT} for key in ("lin", "ang"))
                found[f"{kind} slides {way}{axis}"] = case(kind, along, **slides, **more)
                found[f"{kind} turns {way}{axis}"] = case(kind, about, LEVER, **turns, **more)
    for axis in "xyz":
        along, about = pointing(axis, DOWN["+"]), pointing(axis, ROUND["+"])
        found[f"spring {axis}"] = case("GENERIC_SPRING", along, **sprung(f"lin_{axis}", 60, 8))
        twisted = sprung(f"ang_{axis}", 40, 6)
        found[f"torsion {axis}"] = case("GENERIC_SPRING", about, LEVER, **twisted)
    for kind in ("GENERIC", "GENERIC_SPRING"):  # tells the order of the three angles
        angles = {"ang_x": (0.5, 0.5), "ang_y": (-0.4, -0.4), "ang_z": (0.7, 0.7)}
        found[f"{kind} order"] = case(kind, pointing("x", DOWN["+"]), **{**LOCKED, **angles})
    found["free hinge"] = case("HINGE", pointing("z", ROUND["+"]), (0.3, 0, -0.5))
    found["reversed limit"] = case(
        "HINGE", pointing("z", ROUND["+"]), (0.3, 0, -0.5), ang_z=(1, -1)
    )
    found["motor turns"] = driven("HINGE", "z", ROUND["+"], (0.2, 0, 0), "ang", 0.5, 100)
    found["motor slides"] = driven("SLIDER", "x", DOWN["+"], (0, 0, 0), "lin", 0.3, 100)
    found["weak motor stalls"] = driven("HINGE", "z", (0, 1, 0), (0, 0, -0.8), "ang", 0.4, 6)
    weight = MASS * 9.81
    found["holds its weight"] = case("FIXED", **breakable(1.3 * weight))
    found["holds its torque"] = case("FIXED", lever=(2, 0, 0), **breakable(3 * weight))
    # These have not come to rest, so a scaled instance of them would differ.
    found["loose: swinging spring"] = case("GENERIC_SPRING", **sprung("lin_z", 8, 0.5))
    found["loose: weak motor slips"] = driven("SLIDER", "x", (0, 0, 1), (0, 0, 0), "lin", -1, 18)
    found["loose: breaks by force"] = case("FIXED", **breakable(0.7 * weight))
    found["loose: breaks by torque"] = case("FIXED", lever=(2, 0, 0), **breakable(1.4 * weight))
    found["loose: disabled"] = case("FIXED", enabled=False)
    found["loose: no limits"] = case("GENERIC")
    return found


CASES = cases()
# Blender's steps gain speed and then move, so a body that nothing holds falls g h t / 2 too far.
FALLING = ("breaks by force", "breaks by torque", "disabled", "no limits")
OVERSHOOT = 9.81 * SECONDS / (2 * FPS * SUBSTEPS)


def build(bpy):
    from mathutils import Matrix

    rig = s.collection("Rig")
    for index, (name, (lever, constraints)) in enumerate(CASES.items()):
        at = np.array([5 * (index % 8) + 5, 5 * (index // 8), 0])
        base = s.body(s.cube(f"{name} base", rig, location=np.add(at, (0, 0, 2))), type="PASSIVE")
        cube = s.cube(name, rig, location=at + lever, rotation_euler=(0.3, 0.2, 0.1))
        s.body(cube, collision_shape="BOX", mass=MASS, linear_damping=0.97, angular_damping=0.97)
        # Most real constraints hang under something, and some are scaled.
        s.assign(base, rotation_euler=(0.4, 0, 1), scale=(0.5,) * 3)
        for kind, turn, settings in constraints:
            holder = s.constraint(f"{name} {kind}", kind, base, cube, rig, at, **settings)
            holder.rotation_mode, holder.rotation_quaternion = "QUATERNION", np.roll(turn, 1)
            holder.scale = (2, 0.5, 3)
            holder.parent = base
            holder.matrix_parent_inverse = Matrix.inverted(base.matrix_basis)
    s.instance("Mirrored", rig, scale=(-1, 1, 1), rotation_euler=(0, 0, 0.5), location=(-20, 0, 0))
    s.assign(bpy.context.scene.rigidbody_world, substeps_per_frame=SUBSTEPS, solver_iterations=40)


@pytest.fixture(scope="module")
def outcome(_blender, tmp_path_factory):
    s.start_over()
    build(_blender)
    scene, start = s.exported().scene, s.shown()
    s.play(1, 1 + SECONDS * FPS)
    world = scene.world()
    world.step(SECONDS)
    return scene, world, start, s.shown()


def gap(world, start, end, name):
    """How far our pose lies from Blender's, in metres and radians, and how far Blender's moved."""
    body = world[name]
    theirs = Rotation.from_matrix(end[name][:3, :3] @ np.linalg.inv(start[name][:3, :3]))
    ours = Rotation.from_quat(body.rotation) * Rotation.from_quat(body.definition.rotation).inv()
    place = end[name][:3, 3] + (0, 0, OVERSHOOT * name.endswith(FALLING))
    travelled = math.dist(end[name][:3, 3], start[name][:3, 3])
    return math.dist(body.position, place), (ours * theirs.inv()).magnitude(), travelled


@pytest.mark.parametrize("name", CASES)
def test_it_ends_where_blender_puts_it_and_so_does_its_mirror_image(outcome, name):
    for copy in (name, f"Mirrored/{name}"):
        distance, angle, travelled = gap(*outcome[1:], copy)
        assert distance < 0.005 + 0.002 * travelled and angle < 0.01, copy
    still = name.startswith(("fixed", "holds")) or name.endswith("order")
    assert (travelled < 0.02) == still, "the case must move in Blender, or it shows nothing"


def test_an_exported_file_replays_it_bit_for_bit(outcome, tmp_path):
    scene = outcome[0]
    worlds = [load(file).world() for file in write(scene, tmp_path, "rig")] + [scene.world()]
    for world in worlds:
        world.step(0.3)
    assert len({b"".join(part.tobytes() for part in world.poses()) for world in worlds}) == 1
