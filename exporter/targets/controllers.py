"""Controllers for a target that does not run them, as what it does run."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from ...engine import (
    Body,
    Freedom,
    Joint,
    Keyframes,
    Motor,
    PathFollower,
    Tire,
    Vehicle,
    Wheel,
)
from ...engine.controllers.vehicle.design import with_springs
from ...engine.joints.parts import LOCKED
from ...engine.values import ORIGIN
from ..controls.path_keys import sampled
from ..findings import Finding
from ..scene import Scene

STEERING_SPEED = 3.0  # rad/s of the servo that holds a jointed wheel straight


def prepared(scene: Scene, findings: list[Finding], *, servos: bool = True) -> Scene:
    """With path bodies on keyframes, and vehicles parked on their springs. The controllers stay.

    Jointed wheels are held straight by `servos`, or else by locks.
    """
    if not scene.controllers:
        return scene
    bodies = {entry.name: entry.body for entry in scene.bodies}
    joints, controllers = list(scene.joints), []
    for controller in scene.controllers:
        if isinstance(controller, Vehicle):
            chassis = bodies[str(controller.body)]
            gravity = math.hypot(*scene.settings.gravity) * chassis.gravity_scale
            controller = _sprung(controller, chassis, gravity)
            joints = [
                _parked(joint, controller, chassis.mass * gravity, servos) for joint in joints
            ]
        elif isinstance(controller, PathFollower):
            ride = sampled(controller, scene)
            bodies |= {name: _keyed(bodies[name], keys) for name, keys in ride.keyframes.items()}
            findings += (_keys_differ(controller, caveat) for caveat in ride.caveats)
        controllers.append(controller)
    entries = (
        replace(entry, body=bodies[entry.name]) if entry.name else entry for entry in scene.bodies
    )
    return replace(
        scene, bodies=tuple(entries), joints=tuple(joints), controllers=tuple(controllers)
    )


def ray_tires(scene: Scene) -> Iterator[tuple[Vehicle, Tire]]:
    for vehicle in (each for each in scene.controllers if isinstance(each, Vehicle)):
        yield from ((vehicle, tire) for tire in vehicle.tires if tire.joint is None)


def holding_force(vehicle: Vehicle, tire: Tire, weight: float) -> float:
    """N at one tire of a parked vehicle: its brake, as that starts, and rolling resistance."""
    rolling = vehicle.rolling_resistance * abs(weight) / len(vehicle.tires)
    if not tire.brakes:
        return rolling
    braked = sum(each.brakes for each in vehicle.tires)
    return rolling + vehicle.brake * vehicle.brake_torque / braked / tire.radius


def _keyed(body: Body, keys: Keyframes) -> Body:
    return replace(body, keyframes=keys, velocity=ORIGIN, angular_velocity=ORIGIN)


def _keys_differ(follower: PathFollower, caveat: str) -> Finding:
    return Finding(
        "path-keys-differ",
        "note",
        str(follower.body),
        f"Its keyframes for glTF and Godot differ from the preview. {caveat}",
        "For the same motion, start it at an end of its curve, or close the curve of a loop.",
    )


def _sprung(vehicle: Vehicle, chassis: Body, gravity: float) -> Vehicle:
    """The game cannot work out a spring that was left to the engine."""
    rays = [tire for tire in vehicle.tires if tire.joint is None]
    if all(tire.spring for tire in rays):
        return vehicle
    sprung = iter(with_springs(replace(vehicle, tires=rays), chassis, abs(gravity)).tires)
    return replace(vehicle, tires=[tire if tire.joint else next(sprung) for tire in vehicle.tires])


def _parked(joint: Joint, vehicle: Vehicle, weight: float, servos: bool) -> Joint:
    """With no vehicle to set its motors, a wheel would swing round like a caster's."""
    tire = next((tire for tire in vehicle.tires if tire.joint == joint.name), None)
    if tire is None or not isinstance(joint, Wheel):
        return joint
    brake = Motor(0.0, holding_force(vehicle, tire, weight) * tire.radius)
    joint = replace(joint, spin=replace(joint.spin, motor=brake))
    if not tire.steers:
        return joint
    servo = Motor(STEERING_SPEED, abs(weight) * tire.radius, target=0.0)
    return replace(joint, steer=Freedom(joint.steer.limit, servo) if servos else LOCKED)
