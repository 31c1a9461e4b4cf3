"""All of a world's vehicles, and the order of their stages in a tick."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ...forces import Loads, kick
from ...joints.rows import JointRows
from ...maths import gather, length, rows_where
from ...systems import System
from ...table import Table, put
from ...values import Array
from . import axles, driver, ground, traction, wheels
from .building import Blueprint
from .records import STEERING, THROTTLE, Chassis, JointTires, RayTires, Tires

if TYPE_CHECKING:
    from ...queries import Queries
    from ...simulation import Simulation
    from .handle import VehicleHandle

T = TypeVar("T", bound=Table)
K = TypeVar("K", bound=Tires)


class Vehicles(System["VehicleHandle"]):
    order = 30

    def __init__(self) -> None:
        super().__init__()
        self.chassis: Chassis
        self.rays: RayTires | None = None
        self.axles: JointTires | None = None
        self._joint_rows: JointRows | None = None  # those that `axles.motors` were found in

    def append(self, newcomers: Sequence[VehicleHandle], simulation: Simulation) -> None:
        first = len(self.handles)
        plans = [Blueprint(own, first + n, simulation) for n, own in enumerate(newcomers)]
        known = [self.chassis] if first else []
        self.chassis = Chassis.join(known + [plan.chassis() for plan in plans])
        self.rays = _joined(self.rays, [plan.ray_tires() for plan in plans if not plan.jointed])
        self.axles = _joined(self.axles, [plan.joint_tires() for plan in plans if plan.jointed])
        self._joint_rows = None
        simulation.wake(self.chassis.body[first:][self.chassis.inputs[THROTTLE, first:] != 0])

    def keep(self, rows: Array, simulation: Simulation) -> None:
        numbers = np.full(len(self.chassis), -1, np.int64)
        numbers[rows] = np.arange(len(rows))
        if (jointed := self._current_axles(simulation)) is not None:
            leaving = jointed.take(rows_where(numbers.take(jointed.owner) < 0))
            axles.release(leaving, simulation.joints)
        if (rays := self.rays) is not None:  # their bodies are kinematic, and would fly on for ever
            freed = rays.shown[(numbers.take(rays.owner) < 0) & (rays.shown >= 0)]
            simulation.bodies.velocity[:, freed] = simulation.bodies.spin[:, freed] = 0
        simulation.wake(self.chassis.body[numbers < 0])
        self.chassis = self.chassis.take(rows)
        self.rays, self.axles = _renumbered(self.rays, numbers), _renumbered(self.axles, numbers)

    def part(self, bodies: Array, simulation: Simulation) -> Array:
        if (tires := self.rays) is not None:
            tires.shown[np.isin(tires.shown, bodies)] = -1
            lost = np.isin(tires.ground, bodies)
            simulation.wake(self.chassis.body.take(tires.owner[lost]))
            tires.ground[lost] = -1
        return np.isin(self.chassis.body, bodies)

    def before(self, simulation: Simulation, queries: Queries) -> Loads | None:
        bodies, chassis = simulation.bodies, self.chassis
        self._wake_carried(simulation)
        chassis.served = bodies.awake.take(chassis.body) & bodies.dynamic.take(chassis.body)
        if not chassis.served.any():
            return None
        driver.ease_steering(chassis, simulation.tick_length)
        busy = (chassis.inputs[THROTTLE] != 0) | (chassis.inputs[STEERING] != chassis.lock)
        bodies.still_time[chassis.body[busy]] = 0
        self._drive_axles(simulation)
        on_ground = self._cast_tires(simulation)

        served = rows_where(chassis.served)
        own, wrench = chassis.body.take(served), gather(chassis.support, served)
        velocity = gather(bodies.velocity, own)
        wrench[:3] -= velocity * (length(velocity) * chassis.drag.take(served))
        if on_ground is None:
            return Loads(own, wrench, passive=True)
        rows, wrench = np.concatenate([own, on_ground.rows]), np.hstack([wrench, on_ground.wrench])
        return Loads(rows, wrench, passive=True, links=on_ground.links)

    def after(self, simulation: Simulation, queries: Queries) -> None:
        if (jointed := self._current_axles(simulation)) is not None:
            axles.true_up(jointed, simulation)
        if (tires := self.rays) is None:
            return
        bodies, chassis = simulation.bodies, self.chassis
        awake = bodies.awake.take(chassis.body)
        # One that was woken within the tick has gone without its tires, and gets their due now.
        if len(late := rows_where(awake & ~chassis.served)):
            impulse = gather(chassis.support, late) * simulation.tick_length
            kick(bodies, chassis.body.take(late), impulse, simulation.settings)
        if len(rows := rows_where((awake | chassis.served).take(tires.owner) & (tires.shown >= 0))):
            wheels.show(tires, rows, chassis, simulation)

    def _wake_carried(self, simulation: Simulation) -> None:
        """Wake those that sleep on ground that has begun to move. No contact tells them."""
        if (tires := self.rays) is not None:
            bodies = simulation.bodies
            own = self.chassis.body.take(tires.owner)
            moving = gather(bodies.awake, tires.ground) & (tires.ground >= 0)
            simulation.wake(own[moving & ~bodies.waiting.take(own)])

    def _cast_tires(self, simulation: Simulation) -> Loads | None:
        """Set the `support` of the ray-cast vehicles. Returns their loads on the ground."""
        if self.rays is None:
            return None
        if not len(rows := rows_where(self.chassis.served.take(self.rays.owner))):
            return None
        tires = self.rays.take(rows)
        chassis = self.chassis.take(tires.owner)
        footing = ground.feel(tires, chassis, simulation)
        demands = driver.demands_of(tires, chassis, footing)
        wrench, on_ground = traction.grip(tires, chassis, footing, demands, simulation)
        self.rays.put(rows, tires)
        driver.note_drift(tires, footing, self.chassis)
        support = np.array([np.bincount(tires.owner, component) for component in wrench])
        put(self.chassis.support, tires.owner, gather(support, tires.owner))
        return on_ground

    def _drive_axles(self, simulation: Simulation) -> None:
        joints, every = simulation.joints, self._current_axles(simulation)
        if every is None:
            return
        served = self.chassis.served.take(every.owner)
        if len(rows := rows_where(served & axles.holding(every, joints))):
            tires = every.take(rows)
            chassis = self.chassis.take(tires.owner)
            footing = ground.feel(tires, chassis, simulation)
            axles.weigh(tires, footing, joints)
            driver.note_drift(tires, footing, self.chassis)
            demands = driver.demands_of(tires, chassis, footing)
            axles.steer(tires, chassis, demands, joints)
            axles.turn(tires, footing, demands, joints, simulation.tick_length)

    def _current_axles(self, simulation: Simulation) -> JointTires | None:
        if self.axles is not None and self._joint_rows is not simulation.joints.rows:
            axles.find_motors(self.axles, simulation.joints)
            self._joint_rows = simulation.joints.rows
        return self.axles


def _joined(table: T | None, more: list[T]) -> T | None:
    tables = more if table is None else [table, *more]
    return type(tables[0]).join(tables) if tables else None


def _renumbered(tires: K | None, numbers: Array) -> K | None:
    """`numbers` holds each vehicle's new row, or -1 for one that goes."""
    if tires is None:
        return None
    tires = tires.take(rows_where(numbers.take(tires.owner) >= 0))
    tires.owner = numbers.take(tires.owner)
    return tires if len(tires) else None
