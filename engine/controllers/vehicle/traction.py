"""The forces of ray-cast tires: all rows of a vehicle, solved together against its chassis.

They become loads, so the solver of contacts and joints needs to know nothing of tires. What that
solver adds, such as the weight of cargo or a trailer's pull, is learnt from how far each tick ends
from what was expected.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...dynamics.movers import Movers
from ...forces import Loads
from ...joints.angles import arctangent
from ...maths import (
    TINY,
    clamp,
    cross,
    dot,
    einsum,
    gather,
    rows_where,
    side_by_side,
    unit,
    unrotate,
)
from ...table import put
from ...values import Array
from .driver import Demands
from .ground import Footing
from .records import BRAKE, Chassis, RayTires
from .tread import Laws, laws_of, stretch_after

if TYPE_CHECKING:
    from ...simulation import Simulation

# Jacobi sweeps, which favour no side, from the last tick's forces. Each carries on with this
# share of the step before (Polyak's heavy ball), which makes up for their short steps.
SWEEPS = 10
MOMENTUM = 0.5

# Other forces are learnt in this time (s), up to this acceleration (m/s²): more is a blow.
LEARNING_TIME = 0.25
LEARNT_MOST = 30.0

# A wheel beyond its bump stop is brought back at this rate (1/s), and no faster than this (m/s).
STOP_HASTE = 10.0
STOP_SPEED = 1.0

# Loose ground feels a tire that carries at most this many times its own mass. A whole car's
# weight, held on a pebble for a tick, would fire it off like a pip.
GROUND_BEARS = 10.0

# Nor does it feel so much that the springs would shake it at a greater (ω x tick)² than this.
MOST_PHASE = 1.5

_COMPONENTS = np.arange(6, dtype=np.int64)[:, None]


def grip(
    tires: RayTires, chassis: Chassis, footing: Footing, demands: Demands, simulation: Simulation
) -> tuple[Array, Loads]:
    """Advance `tires`. Returns their wrenches on the chassis, (6, T), and the ground's loads."""
    bodies, tick = simulation.bodies, simulation.tick_length
    directions = _directions(footing, demands)
    unit_wrench, jacobian, fall = _rows(simulation, chassis.body, directions, footing.point)
    loose = rows_where(bodies.dynamic.take(footing.ground) & (footing.ground >= 0))
    give, reaction = _yielding(simulation, tires, footing, directions, loose)

    speed = unrotate(directions, footing.velocity)
    _learn(tires, footing, speed, tick)
    free = speed + unrotate(directions, fall) * tick + tires.unforeseen
    laws = laws_of(tires, footing, speed, give, tick)
    force, tires.expected = _solve(tires, footing, demands, laws, jacobian, free, tick)

    pressing = force[2] > 0
    tires.force, tires.load = force, force[2]
    tires.damped = laws.bias[2] - laws.sprung - laws.damping[2] * tires.expected[2]
    tires.stretch = stretch_after(tires, laws, force, tick)
    tires.ground = np.where(pressing, footing.ground, -1)
    tires.expected[:, ~pressing] = np.nan
    _aim_wheels(tires, chassis, footing, demands, speed[0], tick)

    links = np.array([chassis.body, tires.ground])[:, pressing]
    on_ground = einsum("irn,rn->in", reaction, gather(force, loose))
    pressed = pressing.take(loose)
    loads = Loads(footing.ground.take(loose[pressed]), on_ground[:, pressed], True, links)
    return einsum("irn,rn->in", unit_wrench, force), loads


def _directions(footing: Footing, demands: Demands) -> Array:
    """(3, 3, T): those of the rows, as columns."""
    cosine, sine = demands.heading
    axle = footing.axes[:, 1] * cosine - footing.axes[:, 0] * sine
    along = unit(cross(axle, footing.normal))
    return side_by_side(along, cross(footing.normal, along), footing.normal)


def _rows(
    simulation: Simulation, rows: Array, directions: Array, point: Array
) -> tuple[Array, Array, Array]:
    """For the bodies at `rows`: each row's wrench, (6, 3, T), that scaled as in `Movers`, and g."""
    bodies = simulation.bodies
    bodies.heft[rows] = 1
    movers = Movers.gather(bodies, rows, np.array(simulation.settings.gravity))
    moments = cross((point - gather(bodies.center, rows))[:, None], directions)
    linear = directions * movers.linear_weight[:, None, :-1]
    angular = unrotate(movers.angular_weight[..., :-1], moments)
    wrench = np.concatenate([directions, moments])
    return wrench, np.concatenate([linear, angular]), movers.acceleration[:, :-1]


def _yielding(
    simulation: Simulation, tires: RayTires, footing: Footing, directions: Array, loose: Array
) -> tuple[Array, Array]:
    """The ground's give in each row, (3, T) 1/kg, and the wrench of a newton on `loose` ground."""
    give, tick = np.zeros((3, len(tires))), simulation.tick_length
    if not len(loose):
        return give, np.zeros((6, 3, 0))
    rows = footing.ground.take(loose)
    at = gather(directions, loose), gather(footing.point, loose)
    wrench, jacobian, _ = _rows(simulation, rows, *at)
    shared = dot(jacobian, jacobian) * np.bincount(rows).take(rows)
    phase = shared[2] * tires.spring[0].take(loose) * (tick * tick)
    bearable = GROUND_BEARS * simulation.bodies.mass.take(rows) / tires.carried.take(loose)
    felt = np.minimum(np.minimum(bearable, MOST_PHASE / (phase + TINY)), 1)
    put(give, loose, shared * felt)
    return give, wrench * -felt


def _learn(tires: RayTires, footing: Footing, speed: Array, tick: float) -> None:
    """A tire that was off the ground expected nothing, and starts afresh."""
    known = ~np.isnan(tires.expected[0]) & (footing.ground >= 0)
    surprise = np.clip(speed - tires.expected, -LEARNT_MOST * tick, LEARNT_MOST * tick)
    learnt = tires.unforeseen + surprise * (tick / (LEARNING_TIME + tick))
    tires.unforeseen = np.where(known, learnt, 0)


def _solve(
    tires: RayTires,
    footing: Footing,
    demands: Demands,
    laws: Laws,
    jacobian: Array,
    free: Array,
    tick: float,
) -> tuple[Array, Array]:
    """The forces, (3, T), and the speeds that they leave, given the `free` ones without them."""
    owner, response = tires.owner, jacobian * tick
    index = _COMPONENTS + 6 * owner
    entries = index.ravel()

    def speeds(force: Array) -> Array:
        change = np.bincount(entries, einsum("irn,rn->in", jacobian, force).ravel())
        return free + einsum("irn,in->rn", response, change.take(index))

    # The most that a row's speed can change if each of its vehicle's rows gains a newton.
    coupling = np.abs(einsum("irn,isn->srn", response, jacobian))
    room = np.add.reduce(coupling) * np.bincount(owner).take(owner) + TINY
    step = 1 / (1 + laws.damping * room)
    found, stop_speed = footing.ground >= 0, _bump_stops(tires, footing, tick)
    least, most = demands.drive - demands.resistance, demands.drive + demands.resistance

    force = lead = tires.force
    for _ in range(SWEEPS):
        speed = speeds(lead)
        new = lead + step * (laws.bias - laws.damping * speed - lead)
        stop = lead[2] + (stop_speed - speed[2]) / room[2]
        new[2] = np.maximum(np.maximum(new[2], stop), 0) * found
        # The friction circle. Steering comes first, as with anti-lock brakes and traction control.
        circle = footing.friction * new[2]
        new[1] = clamp(new[1], circle)
        spare = np.sqrt(circle * circle - new[1] * new[1])
        new[0] = clamp(np.minimum(np.maximum(new[0], least), most), spare)
        force, lead = new, new + MOMENTUM * (new - force)
    return force, speeds(force)


def _bump_stops(tires: RayTires, footing: Footing, tick: float) -> Array:
    """(T,) m/s: the least speed along the normal that keeps each wheel within its travel."""
    beyond = (footing.offset - tires.travel[1]) * footing.lean
    return np.minimum(beyond / tick, np.clip(beyond * STOP_HASTE, 0, STOP_SPEED))


def _aim_wheels(
    tires: RayTires,
    chassis: Chassis,
    footing: Footing,
    demands: Demands,
    rolling: Array,
    tick: float,
) -> None:
    """Note what `wheels.show` needs. A wheel in the air spins on, unless it is braked."""
    height = dot(footing.normal, footing.point + footing.ground_velocity * tick)
    tires.plane = np.concatenate([footing.normal, height[None]])
    coasting = tires.spin * (chassis.inputs[BRAKE] * tires.brakes == 0)
    tires.spin = np.where(tires.ground >= 0, rolling / tires.radius, coasting)
    tires.angles[0] = arctangent(demands.heading[1], demands.heading[0])
    tires.angles[1] = (tires.angles[1] + tires.spin * tick) % (2 * np.pi)
