"""Small exact optimisers for the tight fits: a linear programme, and the least ball."""

from __future__ import annotations

import itertools

import numpy as np

from ....engine.facets import dot
from ....engine.values import Array

MAX_PIVOTS = 60  # three times what the fits need; only a cycle among ties gets this far
SOLVED = 1e-10  # what is left of a violation, in a problem of unit size
# Scores within this share of each other are a tie. It is far over float32's rounding, so that
# turning a symmetric mesh does not change the winner.
TIE = 1e-4


def first_least(scores: Array) -> int:
    """The index of the first of `scores` that ties with the least."""
    least = scores.min()
    return int((scores <= least + TIE * abs(least)).argmax())


def linear_optimum(cost: Array, rows: Array, limits: Array, bound: float) -> Array:
    """The x, (n,), of least `cost @ x` for which `rows @ x <= limits` and `|x| <= bound`.

    This is the dual simplex method, which suits few unknowns and many rows: start at the best
    corner of the bounds, and swap the most violated row in for one of the n that hold x in place.
    """
    identity = np.eye(len(cost))
    rows = np.vstack([rows, identity, -identity])
    limits = np.concatenate([limits, np.full(2 * len(cost), bound)])
    inverse = identity * np.where(cost > 0, -1.0, 1.0)  # of the rows that hold x
    x = inverse.sum(axis=1) * bound
    # Unequal, tiny prices for the unknowns that cost nothing keep the swaps from cycling.
    prices = np.abs(cost) + 1e-7 * np.sqrt(np.arange(2, len(cost) + 2))
    for _ in range(MAX_PIVOTS):
        excess = rows @ x - limits
        entering = excess.argmax()
        if excess[entering] <= SOLVED:
            break
        shares = rows[entering] @ inverse
        ratios = [
            price / share if share > SOLVED else np.inf
            for price, share in zip(prices.tolist(), shares.tolist(), strict=True)
        ]
        step = min(ratios)
        if step == np.inf:
            break
        leaving = ratios.index(step)
        column = inverse[:, leaving] / shares[leaving]
        x -= column * excess[entering]
        inverse -= column[:, None] * shares
        prices -= step * shares
        inverse[:, leaving], prices[leaving] = column, step
    return x


def least_ball(points: Array) -> tuple[Array, float]:
    """The centre and radius of the least circle or sphere round `points`, (N, 2) or (N, 3).

    A few points hold the ball in place. The farthest one outside joins them, until none is left.
    """
    center = points.mean(axis=0)
    holders, squared = points[:0], -1.0
    for _ in range(MAX_PIVOTS):
        offsets = points - center
        reaches = dot(offsets, offsets)
        farthest = points[reaches.argmax()]
        if reaches.max() <= squared * (1 + 1e-6):  # twice float32's rounding, and a little
            break
        if len(holders):
            center, squared, holders = _ball_through(farthest, holders)
        else:
            center, squared = farthest, 0.0
        holders = np.vstack([holders, farthest])
    offsets = points - center
    return center, float(np.sqrt(dot(offsets, offsets).max()))


_SUBSETS = {
    (count, size): np.array(
        sorted((s for s in itertools.product((0, 1), repeat=count) if 0 < sum(s) <= size), key=sum),
        np.float64,
    )
    for size in (2, 3)
    for count in range(1, size + 2)
}


def _ball_through(point: Array, others: Array) -> tuple[Array, float, Array]:
    """The least ball round `others` that `point` lies on: centre, squared radius, and holders."""
    spokes, subsets = others - point, _SUBSETS[len(others), len(point)]
    products = spokes @ spokes.T
    squares = products.diagonal()
    # A subset's centre c mixes its spokes s so that 2 s . c = s . s. The others get no weight.
    ridge = np.eye(len(others)) * (squares.max() * (1 - subsets + 1e-13) + 1e-300)[:, None]
    systems = products * subsets[:, None] * subsets[:, :, None] + ridge
    centers = np.linalg.solve(systems, (subsets * squares / 2)[..., None])[..., 0] @ spokes
    squared = dot(centers, centers) + np.maximum(squares - 2 * centers @ spokes.T, 0).max(axis=1)
    best = (squared <= squared.min() * (1 + SOLVED)).argmax()
    return point + centers[best], float(squared[best]), others[subsets[best] > 0]
