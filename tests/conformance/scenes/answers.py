"""What a scene must come to, and how far a reader may be from it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

SECONDS = 3.0  # for which every scene runs
GRAVITY = 9.81
NEAR = 0.02  # m
# Godot Physics leaves exactly 1 cm at each contact, so a box on a table is NEAR below a formula's
# answer, give or take float32's rounding. The comparison with our engine gets no such allowance.
ROUNDING = 5e-6  # m
TURNED = np.radians(2)  # which moves the tip of a half-metre arm by less than NEAR
STILL = 0.05  # m/s and rad/s
# Of a speed or a distance travelled. Steps of 1/60 s alone put a steady acceleration out by 0.6 %.
SHARE = 0.03


def turn(**degrees):
    """A rotation about the world's axes, in the order given: `turn(x=90, z=30)`."""
    angles = list(degrees.values())
    return Rotation.from_euler("".join(degrees), angles if angles[1:] else angles[0], degrees=True)


def angle_between(first, second):
    return (Rotation.from_quat(first) * Rotation.from_quat(second).inv()).magnitude()


def _apart(what, found, expected, allowed):
    if found is not None and not np.linalg.norm(np.subtract(found, expected)) <= allowed:
        yield f"{what} is {np.round(found, 3)}, and should be {np.round(expected, 3)}"


def _turned(found, expected, allowed):
    if not (angle := angle_between(found, expected)) <= allowed:
        yield f"its rotation {np.round(found, 3)} is out by {np.degrees(angle):.1f} degrees"


@dataclass(frozen=True)
class Rests:
    """The body lies still with its origin here. Without a rotation, it is turned as it began."""

    position: tuple
    rotation: Rotation | None = None

    def faults(self, state, start):
        rotation = start.rotation if self.rotation is None else self.rotation.as_quat()
        yield from _apart("its position", state.position, self.position, NEAR + ROUNDING)
        yield from _turned(state.rotation, rotation, TURNED)
        yield from _apart("its velocity", state.velocity, (0, 0, 0), STILL)


@dataclass(frozen=True)
class Slides:
    """The body has this velocity and, if one is given, has come this far."""

    velocity: tuple
    travel: tuple | None = None

    def faults(self, state, start):
        speed = np.linalg.norm(self.velocity)
        yield from _apart("its velocity", state.velocity, self.velocity, max(STILL, SHARE * speed))
        if self.travel is not None:
            travel, allowed = (
                np.subtract(state.position, start.position),
                np.linalg.norm(self.travel),
            )
            yield from _apart("its travel", travel, self.travel, SHARE * allowed)


@dataclass(frozen=True)
class Spins:
    """The body has turned about its origin at this rate all along."""

    rate: tuple

    def faults(self, state, start):
        swept = Rotation.from_rotvec(np.multiply(self.rate, SECONDS))
        rotation = (swept * Rotation.from_quat(start.rotation)).as_quat()
        yield from _apart("its position", state.position, start.position, NEAR)
        yield from _turned(state.rotation, rotation, SHARE * swept.magnitude())
        yield from _apart("its spin", state.angular_velocity, self.rate, STILL)


@dataclass(frozen=True)
class Known:
    """A scene, and what it must come to."""

    build: Callable[[], None]  # in Blender's open file
    answers: dict[str, Rests | Slides | Spins]  # by the bodies' names
    overlaps: set[tuple[str, str]] = field(default_factory=set)  # each (trigger, body)
