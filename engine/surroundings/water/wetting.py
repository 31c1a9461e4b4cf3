"""Where bodies and basins meet, and what each body displaces of each."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...bodies import Bodies
from ...maths import dot, einsum, gather, pick, rotate, unrotate
from ...table import Table
from ...values import Array
from .basins import Basins
from .floats import Floats
from .immersion import immerse
from .sharing import shares


@dataclass
class Wetted(Table):
    """n pairs of a body and a basin. Vectors are on the world's axes, from the centre of mass."""

    body: Array  # (n,), in order
    basin: Array  # (n,)
    volume: Array  # (n,) m³ that it displaces
    arm: Array  # (3, n) m: to the centroid of that
    depth: Array  # (n,) m: of that centroid
    normal: Array  # (3, n): of the surface
    waterplane: Array  # (4, 4, n): see `Immersion`
    size: Array  # (3, n) m: see `Floats`


def wet(bodies: Bodies, basins: Basins, body: Array, basin: Array, floats: Floats) -> Wetted:
    """`floats` has an entry for each pair."""
    axes, center = gather(bodies.axes, body), gather(bodies.center, body)
    local_center = gather(bodies.local_center, body)
    to_middle = rotate(axes, floats.middle - local_center)
    inside, lids = basins.depths(basin, center + to_middle), gather(basins.lids, basin)
    planes, surface = gather(basins.planes, basin), np.where(lids, inside, np.inf).argmin(axis=0)
    normal, depth = pick(planes[:3], surface), pick(inside, surface)

    local_normal = unrotate(axes, normal)
    # A body that is deep down is cut just above its top, where rounding is least.
    anchor = floats.middle + local_normal * np.minimum(depth, 2 * floats.radius)
    under = immerse(floats, local_normal, anchor)
    placing = np.zeros((4, 4, len(body)))  # takes (x, y, z, 1) from there to the world's axes
    placing[:3, :3], placing[:3, 3], placing[3, 3] = axes, rotate(axes, anchor - local_center), 1
    waterplane = einsum("ikn,jkn->ijn", einsum("ijn,jkn->ikn", placing, under.waterplane), placing)
    volume, arm = under.volume, rotate(axes, under.centroid) + placing[:3, 3]
    sunk = np.maximum(depth - dot(arm - to_middle, normal), 1e-9)

    pair, face = ((inside < floats.radius) > lids).T.nonzero()
    if len(pair) or (body[1:] == body[:-1]).any():
        probes = rotate(axes, floats.probes - floats.middle[:, None])
        banks = pair, np.vstack([planes[:3, face, pair], inside[face, pair]])
        share, shift = shares(
            probes, floats.leeway, depth - dot(probes, normal[:, None]), banks, body
        )
        volume, arm, waterplane = volume * share, arm + shift, waterplane * share
    return Wetted(body, basin, volume, arm, sunk, normal, waterplane, floats.size)
