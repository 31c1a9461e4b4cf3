"""Cars for tests, on rays or on joints. They face -Y, and stand on the plane z = 0 of `frame`."""

import math
from dataclasses import replace

import numpy as np

from rigidkit.engine import Body, Box, Collider, Cylinder, Material, Tire, Vehicle
from rigidkit.engine.controllers.vehicle import design

G = 9.81
RADIUS, TRACK, WHEELBASE, HEIGHT = 0.35, 1.6, 2.7, 0.6  # the last: of the centre of mass
WHEEL_MASS = 10.0
CORNERS = [(x * TRACK / 2, y * WHEELBASE / 2) for y in (-1, 1) for x in (1, -1)]  # front left first
NO_LOSSES = {"drag_coefficient": 0, "rolling_resistance": 0}


class Lane:
    """A place with its own road, which climbs toward -Y by `slope` radians."""

    def __init__(self, world, x=0.0, slope=0.0, material=None, size=(18, 6000), road=True):
        self.world, self.origin = world, np.array([x, 0.0, 0.0])
        cos, sin = math.cos(slope), math.sin(slope)
        self.axes = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
        self.rotation = (-math.sin(slope / 2), 0, 0, math.cos(slope / 2))
        if road:
            slab = self.body(Box((*size, 2)), (0, 0, -1), material=material or Material())
            self.road = world.add(replace(slab, motion="static"))

    def body(self, shape, place, **fields):
        position = self.origin + self.axes @ place
        return Body(shape, position=position, rotation=self.rotation, **fields)

    def place_of(self, body):
        return self.axes.T @ (body.position - self.origin)

    def car(self, jointed=False, speed=0.0, mass=1500.0, height=HEIGHT, corners=CORNERS, **fields):
        """`mass` is the whole vehicle's. The handle gets the `wheels`' bodies."""
        world, velocity = self.world, self.axes @ (0, -speed, 0)
        mass -= jointed * WHEEL_MASS * len(corners)
        body = self.body(Box((1.7, 4.2, 0.6)), (0, 0, height), mass=mass, velocity=velocity)
        chassis, tires = world.add(body), []
        for x, y in corners:
            wheel = self.body([], (x, y, RADIUS), motion="kinematic")
            if jointed:
                rubber = design.tire_material(fields.get("grip", 1.0))
                tire = Collider(Cylinder(RADIUS, 0.25), rotation=(0, 1, 0, 1), material=rubber)
                moving = {"velocity": velocity, "angular_velocity": (speed / RADIUS, 0, 0)}
                wheel = self.body([tire], (x, y, RADIUS), mass=WHEEL_MASS, **moving)
            hub = (x, y, RADIUS - height)
            tires.append(Tire(RADIUS, hub, steers=y < 0, body=world.add(wheel)))
        vehicle = Vehicle(chassis, tires, **fields)
        if jointed:
            names = [f"axle {len(world.joints) + n}" for n in range(len(tires))]
            vehicle, joints = design.with_joints(vehicle, body, names)
            for joint in joints:
                world.add(joint)
        car = world.add(vehicle)
        vars(car).update(wheels=[tire.body for tire in tires], lane=self)
        return car


def lanes(world):
    """Makes each next `Lane` beside the last."""
    places = iter(range(0, 10**6, 20))
    return lambda **fields: Lane(world, next(places), **fields)


def tilt(body):
    """The angle between its Z and the world's."""
    x, y, _, _ = body.rotation
    return math.acos(max(-1, min(1, 1 - 2 * (x * x + y * y))))
