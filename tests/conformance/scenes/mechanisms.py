"""Joints. Their limits are lopsided and their axes differ, so that no wrong sign can hide."""

import numpy as np
from staging import assign, constraint

from .answers import Known, Rests, Spins, turn
from .kit import box, fixed, moving

# The rotation that lays a constraint's Z, which is a hinge's axis, along each axis of the world.
ALONG = {"x": (0, np.pi / 2, 0), "y": (-np.pi / 2, 0, 0), "z": (0, 0, 0)}
# Blender's angles run clockwise: these let a body turn from -60 to 30 degrees, anticlockwise.
LIMITS = tuple(np.radians((-30, 60)))
RATE = 0.5  # rad/s


def _post():
    return fixed(box("Post", (0.2, 0.2, 0.2), (0, 0, -2)))


def _hinged(post, name, at, axis, reach=(0, 0, 0), **settings):
    """A block whose origin is on the hinge, and whose middle is `reach` from there."""
    block = moving(box(name, np.abs(reach) * 2 + 0.3, at, reach))
    return constraint(f"{name} hinge", "HINGE", post, block, at=at, turn=ALONG[axis], **settings)


def _drive(hinge, rate):
    assign(hinge.rigidkit.joint, use_motor=True, motor_spin=rate, motor_torque=50)


def hinge_limits():
    """Two flaps fall, and a door is driven, until they meet a limit."""
    post = _post()
    _hinged(post, "East", (2, 0, 1), "y", (0.4, 0, 0), ang_z=LIMITS)
    _hinged(post, "North", (0, 2, 1), "x", (0, 0.4, 0), ang_z=LIMITS)
    _drive(_hinged(post, "Door", (-2, 0, 1), "z", (0.4, 0, 0), ang_z=LIMITS), RATE)


def slider_limits():
    """Each slides down along its constraint's X, which points up for one and down for the other."""
    post = _post()
    for name, x, pitch in ("Up", 1, -np.pi / 2), ("Down", -1, np.pi / 2):
        block = moving(box(name, (0.3, 0.3, 0.3), (x, 0, 1)))
        rail = {"at": (x, 0, 1), "turn": (0, pitch, 0), "lin_x": (-0.2, 0.5)}
        constraint(f"{name} rail", "SLIDER", post, block, **rail)


def motors():
    post = _post()
    _drive(_hinged(post, "Roll", (2, 0, 1), "x"), RATE)
    _drive(_hinged(post, "Pitch", (0, 2, 1), "y"), -RATE)
    _drive(_hinged(post, "Yaw", (-2, 0, 1), "z"), RATE)


def blenders_motor():
    """A hinge, and a Motor constraint on the same pair. That drives clockwise about its X."""
    post = _post()
    wheel = _hinged(post, "Wheel", (2, 0, 1), "x").rigid_body_constraint.object2
    drive = {"motor_ang_target_velocity": RATE, "motor_ang_max_impulse": 50}
    constraint("Motor", "MOTOR", post, wheel, at=(2, 0, 1), use_motor_ang=True, **drive)


SCENES = [
    Known(
        hinge_limits,
        {
            "East": Rests((2, 0, 1), turn(y=30)),
            "North": Rests((0, 2, 1), turn(x=-60)),
            "Door": Rests((-2, 0, 1), turn(z=30)),
        },
    ),
    Known(slider_limits, {"Up": Rests((1, 0, 1 - 0.2)), "Down": Rests((-1, 0, 1 - 0.5))}),
    Known(
        motors,
        {"Roll": Spins((RATE, 0, 0)), "Pitch": Spins((0, -RATE, 0)), "Yaw": Spins((0, 0, RATE))},
    ),
    Known(blenders_motor, {"Wheel": Spins((-RATE, 0, 0))}),
]
