"""When soft bodies sleep and wake.

One sleeps once it has been still for long enough, and no body that it hangs from or could touch is
awake. Those bodies may sleep once it is still. It wakes when any of that changes, or the air or the
water about it does.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..maths import gather, length, rows_where
from ..values import Array
from .medium import Ambience
from .stock import Stock

if TYPE_CHECKING:
    from ..simulation import Simulation

# A change of this much (m/s²) in what air, fields and water do to a node wakes it.
NOTICED = 0.05

# A body is a neighbour from this far (m), since a load may rest just clear of a sleeper's box.
NEAR = 0.01


def neighbours(stock: Stock, rows: Array, pieces: Array, simulation: Simulation) -> Array:
    """(2, m): each soft body at `rows`, with each body that one of `pieces` may touch it with."""
    softs, bodies = stock.softs, simulation.bodies
    if not len(rows) or not len(pieces):
        return np.zeros((2, 0), np.int64)
    body = simulation.pieces.body.take(pieces)
    turning = length(gather(bodies.spin, body)) * bodies.reach.take(body)
    travel = (length(gather(bodies.velocity, body)) + turning) * simulation.tick_length
    boxes = simulation.pieces.boxes(simulation.geometry, pieces) - travel
    box = gather(softs.box, rows) - NEAR * simulation.settings.length_scale
    soft, piece = (boxes[:, None] <= -np.roll(box, 3, axis=0)[..., None]).all(axis=0).nonzero()
    soft, body = rows.take(soft), body.take(piece)
    meet = (softs.group.take(soft) & bodies.mask.take(body) != 0) & ~bodies.trigger.take(body)
    meet &= softs.mask.take(soft) & bodies.group.take(body) != 0
    return np.array([soft[meet], body[meet]])


def holders(stock: Stock) -> Array:
    """(2, m): each soft body, with each body that it is pinned to."""
    pins = stock.pins
    return gather(np.array([pins.owner, pins.body]), rows_where(pins.body >= 0))


def felt_by(stock: Stock, simulation: Simulation) -> Array:
    """(3, V) m/s²: what the surroundings do to its nodes if they stand still."""
    position = stock.nodes.position
    ambience = Ambience.about(stock, position, np.zeros(position.shape), simulation)
    return ambience.felt(stock, np.array(simulation.settings.gravity)[:, None])


def notice_a_change(stock: Stock, sleepers: Array, simulation: Simulation) -> Array:
    """The rows of those of the `sleepers`, (S,), whose surroundings are not as they were."""
    own = stock.only(sleepers)
    change = length(felt_by(own, simulation) - own.nodes.felt)
    noticed = change > NOTICED * simulation.settings.length_scale
    return rows_where(sleepers).take(own.nodes.owner[noticed])


def are_far(stock: Stock, simulation: Simulation) -> Array:
    """(S,): whether all of each is beyond the simulation distance."""
    viewer, distance = simulation.rest.viewer, simulation.settings.simulation_distance
    if viewer is None or distance is None:
        return np.zeros(len(stock.softs), bool)
    point, box = np.array(viewer)[:, None], stock.softs.box
    return length(np.clip(point, box[:3], -box[3:]) - point) > distance
