"""A joint's freedoms as the class and the properties of a Joint3D.

Node A is the base and node B the body. Godot counts B's angles clockwise, against ours.
"""

from __future__ import annotations

import math
from dataclasses import replace

from ....engine import ConeTwist, Freedom, Joint, Motor, Spring
from ....engine.joints.layout import HELD, LOOSE, Angles, Layout, Three, layout_of
from ....engine.joints.parts import LOCKED, Limit
from .animation import TICK
from .text import Fields, real

HINGE, PIN, CONE, GENERIC = "HingeJoint3D", "PinJoint3D", "ConeTwistJoint3D", "Generic6DOFJoint3D"
# A servo's spring pulls with its full force when it is this far off: in metres, and in radians.
SERVO_GIVE = 0.02, 0.05
# N m. Godot Physics holds an angle with no more than its motor's force, even with the motor off.
UNYIELDING = 1e9


def class_of(joint: Joint) -> str:
    layout = layout_of(joint)
    turn, *swings = layout.angular
    if layout.linear != HELD:
        return GENERIC
    if layout.angular == LOOSE:
        return PIN
    if layout.angles is Angles.CONE:
        return CONE if is_plain_cone(joint) else GENERIC
    if turn.spring or turn.limit == LOCKED.limit or swings != [LOCKED, LOCKED]:
        return GENERIC
    if turn.motor:  # Godot Physics runs no other class's
        return HINGE if turn.motor.target is None else GENERIC
    # Godot Physics measures a HingeJoint3D's angle by a shortcut that is up to 4° out.
    return GENERIC if turn.limit else HINGE


def is_plain_cone(joint: Joint) -> bool:
    """Round, with no friction, and twisting as far one way as the other."""
    assert isinstance(joint, ConeTwist) and isinstance(joint.swing, tuple)
    lower, upper = joint.twist or (0, 0)
    return joint.swing[0] == joint.swing[1] and lower == -upper and not joint.friction


def fields_of(joint: Joint) -> Fields:
    layout, kind = layout_of(joint), class_of(joint)
    if kind == HINGE:
        return _hinge(layout.angular[0])
    if kind == CONE:
        twist, swing = (
            min((each.limit or (0, math.pi))[1], math.pi) for each in layout.angular[:2]
        )
        return {"swing_span": real(swing), "twist_span": real(twist)}
    return {} if kind == PIN else generic(layout.linear, _angles(layout))


def generic(linear: Three, angular: Three) -> Fields:
    fields: Fields = {}
    for name, freedoms in (("linear", linear), ("angular", angular)):
        for letter, freedom in zip("xyz", freedoms, strict=True):
            parts = _parts(freedom, angular=name == "angular")
            fields |= {f"{name}_{part}_{letter}/{key}": v for (part, key), v in parts.items()}
    return fields


def overturns(limit: Limit | None) -> bool:
    """Godot measures an angle within half a turn of the start, and could not see such a limit."""
    return limit is not None and max(map(abs, limit)) > math.pi + 1e-6


def _angles(layout: Layout) -> Three:
    """A cone becomes the pyramid around it."""
    if layout.angles is not Angles.CONE:
        return layout.angular
    twist, swing, _ = layout.angular
    assert swing.limit is not None
    y, z = (swing.limit[1] / share for share in layout.cone)
    return twist, replace(swing, limit=(-y, y)), replace(swing, limit=(-z, z))


def _hinge(turn: Freedom) -> Fields:
    fields: Fields = {}
    if limit := _clockwise(turn.limit):
        fields["angular_limit/enable"] = True
        fields |= {"angular_limit/lower": limit[0], "angular_limit/upper": limit[1]}
    if turn.motor:
        fields["motor/enable"] = True
        fields["motor/target_velocity"] = real(-turn.motor.speed)
        fields["motor/max_impulse"] = real(turn.motor.max_force * TICK)
    return fields


def _clockwise(limit: Limit | None) -> Limit | None:
    return None if limit is None or overturns(limit) else (real(-limit[1]), real(-limit[0]))


def _parts(freedom: Freedom, *, angular: bool) -> dict[tuple[str, str], object]:
    """One axis of a Generic6DOFJoint3D, which starts out locked."""
    sign, unit = (-1, "angle") if angular else (1, "distance")
    limit = _clockwise(freedom.limit) if angular else freedom.limit
    motor, spring = freedom.motor, freedom.spring
    if motor and motor.target is not None:
        spring, motor = _as_spring(motor, SERVO_GIVE[angular]), None
    elif motor and spring and not motor.speed:  # Jolt runs one of the two. A brake matters less.
        motor = None

    parts: dict[tuple[str, str], object] = {}
    if limit is None:
        parts["limit", "enabled"] = False
    elif any(limit):
        parts["limit", f"lower_{unit}"], parts["limit", f"upper_{unit}"] = map(real, limit)
    if motor:
        parts["motor", "enabled"] = True
        parts["motor", "target_velocity"] = real(sign * motor.speed)
        parts["motor", "force_limit"] = real(motor.max_force)
    elif angular and limit:
        parts["motor", "force_limit"] = UNYIELDING
    if spring:
        parts["spring", "enabled"] = True
        parts["spring", "stiffness"] = real(spring.stiffness)
        parts["spring", "damping"] = real(spring.damping)
        parts["spring", "equilibrium_point"] = real(sign * (spring.rest or 0.0))
    return parts


def _as_spring(servo: Motor, give: float) -> Spring:
    """Damped so that it has the servo's speed at half way."""
    assert servo.target is not None
    stiffness, distance = servo.max_force / give, max(abs(servo.target) / 2, give)
    if not servo.speed:
        return Spring(stiffness, stiffness * TICK)
    return Spring(stiffness, stiffness * distance / abs(servo.speed), servo.target)
