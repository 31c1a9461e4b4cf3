"""How much of what a body has under a basin's surface is that basin's to bear.

The rest lies beyond its banks, or in a basin that counts first. The body's probes decide. Each is a
small ball, so that it crosses a plane gradually, and two basins that meet share it between them.
"""

from __future__ import annotations

import numpy as np

from ...maths import TINY, dot, einsum, gather, rows_where, runs
from ...values import Array

# A probe above the surface still has this much say: a beach ball may have none under it.
DRY = 1e-3


def shares(
    probes: Array, leeway: Array, depth: Array, banks: tuple[Array, Array], body: Array
) -> tuple[Array, Array]:
    """For n pairs of a body and a basin: the share, (n,), and how far that moves the centroid.

    The `probes`, (3, K, n), lie `depth` under the surface. `banks` are the pairs, in order, and the
    planes, (4, m), that may cut their bodies. The pairs of one `body` are in the basins' order.
    """
    under = np.maximum(_ramp(depth, leeway.max(axis=0)), DRY)
    within = np.ones_like(under)
    pair, planes = banks
    if len(pair):
        inside = planes[3] - dot(gather(probes, pair), planes[:3, None])
        cut, first = np.unique(pair, return_index=True)
        within[:, cut] = _ramp(np.minimum.reduceat(inside, first, axis=1), gather(leeway, cut))
    own = under * np.minimum(within, _unclaimed(within, under, body))
    all_weight, own_weight = under.sum(axis=0), own.sum(axis=0)
    shift = einsum("ikn,kn->in", probes, own / (own_weight + TINY) - under / all_weight)
    return own_weight / all_weight, shift


def _ramp(inside: Array, radius: Array) -> Array:
    return np.minimum(np.maximum(0.5 + inside / (2 * radius), 0), 1)


def _unclaimed(within: Array, under: Array, body: Array) -> Array:
    """(K, n): what the body's earlier pairs leave of each probe.

    Banks divide a probe between neighbours, but surfaces nest: the lower fills a part of what the
    higher does.
    """
    first = body.searchsorted(body)
    rivals = np.arange(len(body)) - first
    left = np.ones_like(within)
    if len(later := rows_where(rivals > 0)):
        pair, earlier = later.repeat(rivals.take(later)), runs(first, rivals)
        depth_share = np.minimum(gather(under, earlier) / gather(under, pair), 1)
        np.subtract.at(left.T, pair, (gather(within, earlier) * depth_share).T)
    return np.maximum(left, 0)
