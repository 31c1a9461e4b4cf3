"""Where tires stand: one ray each, down its strut from the top of its travel."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...bodies import Bodies
from ...collision import rays
from ...collision.broad import with_triangles
from ...collision.tree import boxes_between
from ...maths import cross, dot, gather, rotate, unit, unrotate
from ...table import put
from ...values import Array
from .records import Chassis, Tires

if TYPE_CHECKING:
    from ...simulation import Simulation

# What leans farther from the strut than this (a cosine: 70 degrees) is a wall, and carries nothing.
STEEPEST = 0.34


@dataclass
class Footing:
    """T tires on the ground. One that finds none has ground that is still, and out of reach."""

    axes: Array  # (3, 3, T): the chassis' forward, left and up in the world, as columns
    ground: Array  # (T,) in `Bodies`, or -1
    normal: Array  # (3, T)
    lean: Array  # (T,): the cosine between that and the strut
    offset: Array  # (T,) m: the one at which the wheel would touch, in its travel or not
    point: Array  # (3, T) m: where it would
    ground_velocity: Array  # (3, T) m/s there
    velocity: Array  # (3, T) m/s: the chassis' there, against the ground
    yaw: Array  # (T,) rad/s at which the chassis turns about its up
    friction: Array  # (T,): mu


def feel(tires: Tires, chassis: Chassis, simulation: Simulation) -> Footing:
    """`chassis` has a record for each tire. A wheel meets the plane of the hit as a ball would."""
    bodies, own = simulation.bodies, chassis.body
    turned = gather(bodies.axes, own)
    axes = rotate(turned, chassis.frame)
    up, (lowest, highest) = axes[:, 2], tires.travel
    top = gather(bodies.center, own) + rotate(turned, tires.hub) + up * highest
    # It looks as far as it can fall in this tick, so that the bump stop sees a landing come.
    fall = np.abs(dot(gather(bodies.velocity, own), up)) * simulation.tick_length
    reach = highest - lowest + tires.radius / STEEPEST + fall
    ground, distance, normal, material = _cast(top, -up, reach, own, simulation)

    lean = dot(normal, up)
    found = (ground >= 0) & (lean > STEEPEST)
    normal, lean = np.where(found, unit(normal), up), np.where(found, lean, 1)
    drop = np.where(found, distance, reach) - tires.radius / lean
    point = top - up * drop - normal * tires.radius
    ground_velocity = _velocity_at(bodies, ground, point) * found
    return Footing(
        axes=axes,
        ground=np.where(found, ground, -1),
        normal=normal,
        lean=lean,
        offset=highest - drop,
        point=point,
        ground_velocity=ground_velocity,
        velocity=_velocity_at(bodies, own, point) - ground_velocity,
        yaw=dot(gather(bodies.spin, own), up),
        friction=simulation.geometry.surfaces.friction_on(material, chassis.friction),
    )


def _cast(
    start: Array, heading: Array, reach: Array, casters: Array, simulation: Simulation
) -> tuple[Array, Array, Array, Array]:
    """The body, distance, normal and material of each ray's first hit.

    A ray sees what its caster would collide with: so no trigger, and never its own vehicle.
    """
    geometry, pieces, bodies = simulation.geometry, simulation.pieces, simulation.bodies
    end = start + heading * reach
    boxes = boxes_between(np.minimum(start, end), np.maximum(start, end))
    ray, piece = simulation.broad.solids_near(bodies, pieces, bodies.first_piece[casters], boxes)
    (piece, ray), triangle = with_triangles(
        geometry, pieces, np.array([piece, ray]), gather(boxes, ray)
    )
    axes, arm = gather(pieces.axes, piece), gather(start, ray) - gather(pieces.position, piece)
    local = unrotate(axes, arm), unrotate(axes, gather(heading, ray))
    way, facing = rays.cast(geometry, pieces.shape.take(piece), triangle, *local)

    order = np.lexsort((triangle, piece, way, ray))
    order = order[(way <= reach.take(ray)).take(order)]
    struck, first = np.unique(ray.take(order), return_index=True)
    best = order.take(first)
    piece = piece.take(best)
    body, material = np.full(len(reach), -1, np.int64), np.zeros(len(reach), np.int64)
    distance, normal = reach.copy(), np.zeros_like(start)
    body[struck], distance[struck] = pieces.body.take(piece), way.take(best)
    put(normal, struck, rotate(gather(axes, best), gather(facing, best)))
    material[struck] = pieces.material.take(piece)
    if len(geometry.triangles):
        region = gather(geometry.triangles.region, triangle.take(best))
        material[struck] += region * pieces.has_regions.take(piece)
    return body, distance, normal, material


def _velocity_at(bodies: Bodies, rows: Array, point: Array) -> Array:
    arm = point - gather(bodies.center, rows)
    return gather(bodies.velocity, rows) + cross(gather(bodies.spin, rows), arm)
