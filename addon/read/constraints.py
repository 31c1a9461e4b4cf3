"""Blender's rigid body constraints, and RigidKit's joint settings on them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.constraints import Axes, Constraint, ConstraintAxis, JointSettings, Track
from ..settings.controls import curve_of
from ..settings.stated import stated
from ..units import decimal, frame_rate, metres_per_unit, scaled
from .layout import Layout
from .physics import choice
from .stand_ins import StandIns

_DEFAULT_SUBSTEPS = 10  # of a new rigid body world
# Blender's fields reach float32's greatest, which artists use for "no end". The engine's do not.
_BOUNDLESS = 1e9


def read_constraint(evaluated: Any, layout: Layout, names: Mapping[Any, str]) -> Constraint:
    obj, given = evaluated.original, evaluated.rigid_body_constraint
    stored = obj.rigid_body_constraint
    # The threshold is the impulse of one substep.
    breaking = decimal(given.breaking_threshold) * _substeps_a_second(layout.scene)
    return Constraint(
        type=given.type.lower(),
        first=names.get(stored.object1),
        second=names.get(stored.object2),
        basis=_basis(evaluated.matrix_world),
        enabled=given.enabled,
        disable_collisions=given.disable_collisions,
        breaking=breaking if given.use_breaking and breaking < _BOUNDLESS else None,
        linear=_axes(given, "lin", ""),
        angular=_axes(given, "ang", "ang_"),
        legacy_springs=given.spring_type == "SPRING1",
        in_world=obj in layout.constrained,
        joint=_joint_settings(obj, metres_per_unit(layout.scene), names),
    )


def path_of(obj: Any) -> Any:
    """The curve that the object's joint or controller follows, or None."""
    joint = stated(obj, "joint")
    if joint and obj.rigid_body_constraint and joint.type == "PATH":
        return joint.path
    return curve_of(obj)


def read_track(obj: Any, stand_ins: StandIns) -> Track | None:
    """The first spline's centre line, as Blender draws it before any bevel or modifier."""
    if obj.type != "CURVE" or not obj.data.splines:
        return None
    line = stand_ins.centre_line(obj.data)
    try:
        mesh = line.to_mesh()
        points = np.array([vertex.co for vertex in mesh.vertices], np.float64).reshape(-1, 3)
    finally:
        line.to_mesh_clear()
    spline = obj.data.splines[0]
    return Track(points, spline.use_cyclic_u, spline.type != "POLY", len(obj.data.splines))


def _substeps_a_second(scene: Any) -> float:
    world = scene.rigidbody_world
    substeps = world.substeps_per_frame if world else _DEFAULT_SUBSTEPS
    speed = decimal(world.time_scale) if world else 1.0
    return float(frame_rate(scene) * substeps / (speed or 1.0))


def _basis(matrix: Any) -> Array:
    """Blender takes the matrix's rotation alone, and reverses all three axes of a mirrored one."""
    linear = np.array(matrix.to_3x3(), np.float64)
    if not np.isfinite(linear).all() or np.linalg.matrix_rank(linear) < 3:
        return np.eye(3)
    return np.linalg.solve(linear, np.array(matrix.to_quaternion().to_matrix(), np.float64))


def _axes(given: Any, kind: str, spring: str) -> Axes:
    def value(name: str) -> float:
        return max(-_BOUNDLESS, min(decimal(getattr(given, name)), _BOUNDLESS))

    def axis(name: str) -> ConstraintAxis:
        limit = value(f"limit_{kind}_{name}_lower"), value(f"limit_{kind}_{name}_upper")
        motor = value(f"motor_{kind}_target_velocity"), value(f"motor_{kind}_max_impulse")
        return ConstraintAxis(
            limit=limit if getattr(given, f"use_limit_{kind}_{name}") else None,
            use_spring=getattr(given, f"use_spring_{spring}{name}"),
            stiffness=value(f"spring_stiffness_{spring}{name}"),
            damping=value(f"spring_damping_{spring}{name}"),
            motor=motor if name == "x" and getattr(given, f"use_motor_{kind}") else None,
        )

    return axis("x"), axis("y"), axis("z")


def _joint_settings(obj: Any, unit: float, names: Mapping[Any, str]) -> JointSettings:
    joint = stated(obj, "joint")
    if joint is None:
        return JointSettings()
    sliding = scaled(joint.motor_speed, unit), decimal(joint.motor_force)
    spinning = decimal(joint.motor_spin), decimal(joint.motor_torque)
    about_x, about_y = (min(decimal(angle), math.pi) for angle in joint.swing)
    return JointSettings(
        type=choice(joint.type),
        to_world=joint.to_world,
        linear_motor=sliding if joint.use_motor else None,
        angular_motor=spinning if joint.use_motor else None,
        break_force=decimal(joint.break_force) if joint.use_break_force else None,
        break_torque=decimal(joint.break_torque) if joint.use_break_torque else None,
        swing=(about_x, about_y),
        friction=decimal(joint.friction),
        anchor=names.get(joint.anchor),
        path=names.get(joint.path),
        turning=choice(joint.turning) or "follow",
    )
