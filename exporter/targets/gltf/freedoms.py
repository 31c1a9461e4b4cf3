"""A joint's six freedoms as limits and drives.

A limit on one axis is signed. One on two or three is radial: a cylinder, a sphere or a cone.
A drive pulls with stiffness x (positionTarget - position) + damping x (velocityTarget - velocity).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....engine import Freedom, Motor, Spring
from ....engine.joints.layout import Angles, Layout
from ....engine.joints.parts import FREE, LOCKED, Limit
from ..glb import Json

# A motor is a damper so stiff that it gives all its force when it is this far off its speed (m/s or
# rad/s). Solvers integrate drives implicitly, so the stiffness does no harm.
SLIP = 1e-3
# A servo gives all its force this far from its target (m or rad).
SERVO_REACH = 1e-2


def describe(layout: Layout, start: Sequence[float]) -> Json:
    """`start` holds the six coordinates at which the joint begins."""
    angular = _cone(layout) if layout.angles == Angles.CONE else _limits("angular", layout.angular)
    description = {"limits": [*_limits("linear", layout.linear), *angular]}
    drives = [
        {"type": "linear" if index < 3 else "angular", "mode": "force", "axis": index % 3, **drive}
        for index, freedom in enumerate(layout.linear + layout.angular)
        for drive in _drives(freedom, start[index])
    ]
    return description | {"drives": drives} if drives else description


def describe_distance(freedom: Freedom, length: float) -> Json:
    """No drive acts on a distance, but a soft limit does what a spring would."""
    limit = (length, length) if freedom == FREE else freedom.limit
    limits = [_limit("linear", [0, 1, 2], limit)] if limit else []
    if spring := _active(freedom.spring):
        rest = length if spring.rest is None else spring.rest
        soft = {"stiffness": spring.stiffness, "damping": spring.damping}
        limits.append(_limit("linear", [0, 1, 2], (rest, rest)) | soft)
    return {"limits": limits}


def _limit(kind: str, axes: list[int], limit: Limit) -> Json:
    return {f"{kind}Axes": axes, "min": limit[0], "max": limit[1]}


def _limits(kind: str, freedoms: Sequence[Freedom]) -> Iterator[Json]:
    """Axes that are locked at zero share a limit, by which loaders know a hinge or a slider."""
    locked = [axis for axis, freedom in enumerate(freedoms) if freedom.limit == LOCKED.limit]
    if locked:
        yield _limit(kind, locked, (0.0, 0.0))
    for axis, freedom in enumerate(freedoms):
        if freedom.limit and axis not in locked:
            yield _limit(kind, [axis], freedom.limit)


def _cone(layout: Layout) -> Iterator[Json]:
    """A cone's angle is never negative. Its `min` is, for loaders that apply it to each axis."""
    twist, swing, _ = layout.angular
    assert swing.limit is not None
    yield from _limits("angular", [twist])
    if layout.cone[0] == layout.cone[1]:
        yield _limit("angular", [1, 2], swing.limit)
        return
    for axis, weight in enumerate(layout.cone, start=1):
        yield _limit("angular", [axis], (swing.limit[0] / weight, swing.limit[1] / weight))


def _drives(freedom: Freedom, start: float) -> Iterator[Json]:
    if freedom.motor and freedom.motor.max_force:
        yield {"maxForce": freedom.motor.max_force, **_motor(freedom.motor)}
    if spring := _active(freedom.spring):
        yield _pull(start if spring.rest is None else spring.rest, spring.stiffness, spring.damping)


def _motor(motor: Motor) -> Json:
    if motor.target is None or not motor.speed:
        return {"velocityTarget": motor.speed, "damping": motor.max_force / SLIP}
    # From its reach inward it is no faster than its speed.
    return _pull(motor.target, motor.max_force / SERVO_REACH, motor.max_force / abs(motor.speed))


def _pull(target: float, stiffness: float, damping: float) -> Json:
    """The schema wants each gain with its target."""
    return {
        "positionTarget": target,
        "stiffness": stiffness,
        "velocityTarget": 0.0,
        "damping": damping,
    }


def _active(spring: Spring | None) -> Spring | None:
    return spring if spring and (spring.stiffness or spring.damping) else None
