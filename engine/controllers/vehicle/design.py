"""Sound parts for a vehicle: its springs, its tires' material, and joints for real wheels."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...definitions import DEFAULT_MATERIAL, Body, Material
from ...joints.definitions import Wheel
from ...joints.parts import LOCKED, Freedom, Motor, Spring
from ...mass import centers_and_inertias
from ...maths import TINY, cross, einsum, matrix_of, total, unit
from ...table import columns_of
from ...values import Array
from .definition import Tire, Vehicle

# Between a family car's ride and a sports car's: it settles in one bounce, and leans little.
FREQUENCY = 1.6  # Hz
DAMPING_RATIO = 0.5

# A tire that statics leaves with less of an even share still gets a spring for this much.
LEAST_SHARE = 0.1

_IDLE = Freedom(motor=Motor(0.0, 0.0))


def frame_of(vehicle: Vehicle) -> Array:
    """(3, 3): forward, left and up in the chassis' frame, as columns."""
    up = unit(np.array(vehicle.up)[:, None])
    left = unit(cross(up, np.array(vehicle.forward)[:, None]))
    return np.concatenate([cross(left, up), left, up], axis=1)


def weight_shares(ahead: Array, left: Array) -> Array:
    """(T,): how much of the weight each tire carries, given its place from the centre of mass.

    They are the most even shares that balance. Those lie on a plane over the tires' places, which
    is fitted along one direction and then across it (Gram and Schmidt).
    """
    count = len(ahead)
    shares = np.full(count, 1 / count)
    spokes = np.array([ahead - total(ahead) / count, left - total(left) / count])
    least = 1e-9 * total((spokes * spokes).ravel()) + TINY  # tires in one line have no second
    first, second = spokes
    slant = total(first * second) / (total(first * first) + least)
    for spoke, arm in (first, ahead), (second - slant * first, left - slant * ahead):
        shares -= spoke * (total(shares * arm) / (total(spoke * spoke) + least))
    return shares


def carried_masses(vehicle: Vehicle, chassis: Body, hubs: Array) -> Array:
    """(T,) kg of the chassis that rest on tires at `hubs`, (3, T) in its frame."""
    arms = hubs - centers_and_inertias([chassis])[0]
    ahead, left, _ = einsum("ij,in->jn", frame_of(vehicle), arms)
    return chassis.mass * np.maximum(weight_shares(ahead, left), LEAST_SHARE / len(ahead))


def spring_for(
    mass: float, gravity: float, frequency: float = FREQUENCY, damping_ratio: float = DAMPING_RATIO
) -> Spring:
    """One on which `mass` rests at no offset, and bounces at `frequency`, in Hz."""
    rate = math.tau * frequency
    return Spring(mass * rate * rate, 2 * damping_ratio * mass * rate, -gravity / (rate * rate))


def with_springs(
    vehicle: Vehicle,
    chassis: Body,
    gravity: float = 9.81,
    frequency: float = FREQUENCY,
    damping_ratio: float = DAMPING_RATIO,
) -> Vehicle:
    """A ray-cast `vehicle` with a spring for each tire that lacks one, to stand as it was built."""
    hubs = columns_of([tire.position for tire in vehicle.tires], 3)
    masses = carried_masses(vehicle, chassis, hubs).tolist()
    tires = [
        replace(tire, spring=tire.spring or spring_for(mass, gravity, frequency, damping_ratio))
        for tire, mass in zip(vehicle.tires, masses, strict=True)
    ]
    return replace(vehicle, tires=tires)


def with_joints(
    vehicle: Vehicle, chassis: Body, names: Sequence[str], gravity: float = 9.81
) -> tuple[Vehicle, list[Wheel]]:
    """A ray-cast `vehicle` on real wheels, and their joints, which get the `names`.

    Each tire's `body` is its wheel: dynamic, round, of the `tire_material`, and at its hub.
    """
    axes = matrix_of(unit(columns_of([chassis.rotation], 4)))[..., 0]
    _, left, up = einsum("ij,jk->ki", axes, frame_of(vehicle)).tolist()
    tires, joints = [], []
    for tire, name in zip(with_springs(vehicle, chassis, gravity).tires, names, strict=True):
        x, y, z = (einsum("ij,j->i", axes, np.array(tire.position)) + chassis.position).tolist()
        joint = Wheel(
            tire.body,
            vehicle.body,
            name=name,
            position=(x, y, z),
            axis=up,
            axle=left,
            travel=Freedom(tire.travel, spring=tire.spring),
            steer=_IDLE if tire.steers else LOCKED,
            spin=_IDLE,
        )
        joints.append(joint)
        tires.append(
            Tire(
                tire.radius, steers=tire.steers, drives=tire.drives, brakes=tire.brakes, joint=name
            )
        )
    return replace(vehicle, tires=tires), joints


def tire_material(grip: float) -> Material:
    """The one whose friction against the default material is `grip`."""
    return Material(grip / DEFAULT_MATERIAL.friction)
