"""The forces that characters put on dynamic bodies.

To the solver a character is immovable, and would push with any force at all. So it stops at a
dynamic body as at a wall, and gives it a limited force for the next tick.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...bodies import Bodies
from ...dynamics.movers import Movers
from ...forces import Loads
from ...maths import TINY, cross, dot, gather, rows_where, unit, unrotate
from ...values import Array
from .footing import Footing
from .planes import Planes
from .walkers import Walkers

if TYPE_CHECKING:
    from ...simulation import Simulation

STALLED = 0.5  # a body does not give way while it lacks this share of the pusher's speed

# A body bears this many times its own mass at most. A can under a whole character's weight would
# shoot away, and sink into the floor as it went.
HEAVIEST_LOAD = 10.0


def pushes(walkers: Walkers, planes: Planes, met: Array, simulation: Simulation) -> list[Loads]:
    """The level forces that bring the bodies `met`, (K, n), to their pushers' speeds.

    They act at the height of the centre of mass, as hands would: a crate slides before it tips.
    """
    bodies, tick = simulation.bodies, simulation.tick_length
    pushed = met & bodies.dynamic.take(planes.body) & (walkers.push_force > 0)
    place, who = pushed.nonzero()
    stalled, walkers.stalled = walkers.stalled, np.zeros(len(walkers))
    if not len(who):
        return []
    own, rows = walkers.take(who), planes.body[place, who]
    way = unit(own.level(-planes.normal[:, place, who]))
    lever = cross(own.level(planes.point[:, place, who] - gather(bodies.center, rows)), way)
    present = dot(gather(bodies.velocity, rows) - own.drift, way)
    wanted = dot(own.velocity, way)
    lack = np.maximum(wanted - present - dot(gather(bodies.spin, rows), lever), 0)
    force = np.minimum(lack / tick * _mass_felt(bodies, rows, way, lever), own.push_force)
    force /= pushed.sum(axis=0).take(who)

    held = who[lack > STALLED * wanted]
    walkers.stalled[held] = stalled.take(held) + tick
    return [Loads(rows, np.concatenate([way, lever]) * force)]


def weights(walkers: Walkers, footing: Footing, moved: Array, bodies: Bodies) -> list[Loads]:
    """Each character's weight on the dynamic body under it, which sleeps on unless it `moved`."""
    borne = footing.found & bodies.dynamic.take(footing.body)
    who = rows_where(borne & (moved | bodies.awake.take(footing.body)))
    if not len(who):
        return []
    own, rows = walkers.take(who), footing.body.take(who)
    force = own.up * -(own.gravity * np.minimum(own.mass, HEAVIEST_LOAD * bodies.mass.take(rows)))
    arm = gather(footing.point, who) - gather(bodies.center, rows)
    return [Loads(rows, np.concatenate([force, cross(arm, force)]), passive=True)]


def _mass_felt(bodies: Bodies, rows: Array, way: Array, lever: Array) -> Array:
    """(m,) kg: the impulse for each m/s that the point of attack gains along `way`."""
    bodies.heft[rows] = 1  # as a load will find it
    movers = Movers.gather(bodies, rows, np.zeros(3))
    linear = movers.linear_weight[:, :-1] * way
    angular = unrotate(movers.angular_weight[..., :-1], lever)
    return 1 / (dot(linear, linear) + dot(angular, angular) + TINY)
