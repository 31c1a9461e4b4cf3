"""Hulls within a vertex budget, and what the budget cost."""

from __future__ import annotations

import numpy as np

from ....engine.facets import area_vectors, dot, unit
from ....engine.hull import convex_hull
from ....engine.quickhull import distances_outside
from ....engine.values import Array
from ..cleaning import used_part
from ..edges import half_edges
from ..request import Surface
from .corners import exchanged, filled
from .envelope import MAX_PRODUCTS, NOISE_MARGIN, Envelope
from .footing import base_of, flats_of, is_lowest, stands
from .optima import TIE
from .primitives import spiral
from .wrapping import hull_of

LEAST_VERTICES = 4
MOST_EXCHANGED = 64  # over this budget, exchanges would take too long for what they gain
# With a budget this small, or this share of all corners, the best choice is a matter of luck, and
# it pays to try from two starts.
FEW_VERTICES, NEARLY_ALL = 11, 0.8
MAX_CANDIDATES = 400  # corners to choose from; of more, only the leaders are
SKEWED_SLACK = 0.99  # of the slack: distances are a little off among skewed points
MAX_ROUNDS = 5  # of choosing corners, each of which knows where the last one's hull sagged
DEEP_SAG = 0.85  # of the deepest: the sags that it is told of. More would outweigh the rest.
AS_FORESEEN = 1.3  # a hull that sags only this much more than its table of gaps told is the last
LEAST_THICKNESS = 0.1  # the share of the mesh's that an exchange must keep
STRADDLE = 0.52  # the share of a face's sag by which its corners move out, at a slant to it

_SPREAD = spiral(640)


def budget_hull(envelope: Envelope, max_vertices: int, slack: float = 0.0) -> tuple[Surface, float]:
    """A hull on at most `max_vertices` of the mesh's own, and how far the mesh sticks out of it.

    It stops growing once that is within `slack`, or else has as little error as the budget
    allows. A flat base keeps enough corners to stand on.
    """
    budget = max(max_vertices, LEAST_VERTICES)
    if envelope.front is not None:
        return _cut_slab(envelope, budget, slack)
    whole = envelope.hull
    if len(envelope.extremes) == len(whole.points) <= budget and not slack:
        return whole, 0.0
    is_ample = FEW_VERTICES < budget <= min(MOST_EXCHANGED, NEARLY_ALL * len(envelope.extremes))
    one_start_will_do = is_ample and not _may_stall(envelope)
    if one_start_will_do and not slack and (chosen := _chosen(envelope, budget)):
        return chosen
    grown = _standing(envelope, budget, slack)
    best = grown, overhang(envelope, grown)
    if best[1] <= slack or budget > MOST_EXCHANGED:
        return best
    for start in [None] if one_start_will_do else [grown, None]:
        if (chosen := _chosen(envelope, budget, start)) and chosen[1] < best[1] * (1 - TIE):
            best = chosen
    return best


def straddling(envelope: Envelope, hull: Surface) -> Surface:
    """A cut `hull` with its corners moved out, so that it bulges about as much as it sinks.

    That nearly halves its error on a convex mesh. Large flats stay flat, and where they are.
    """
    triangles, corners = hull.triangles, hull.points[hull.triangles]
    normals = unit(area_vectors(corners))
    sags = np.maximum(envelope.support(normals) - dot(normals, corners[:, 0]), 0)
    outward, needs = np.zeros_like(hull.points), np.zeros(len(hull.points))
    np.add.at(outward, triangles, (normals * sags[:, None])[:, None])
    np.maximum.at(needs, triangles, sags[:, None])
    moves = unit(outward) * (STRADDLE * needs)[:, None]
    points = hull.points + _held_by_flats(envelope, hull.points, moves)
    return hull_of(points.astype(np.float32).astype(np.float64))


def overhang(envelope: Envelope, hull: Surface) -> float:
    """How far the mesh sticks out of `hull`; zero if by rounding alone."""
    sink = float(distances_outside(envelope.extremes, hull.points[hull.triangles]).max())
    return sink if sink > NOISE_MARGIN * envelope.noise else 0.0


def _held_by_flats(envelope: Envelope, points: Array, moves: Array) -> Array:
    """`moves` such that a point in a large flat slides along it, and no other passes one."""
    flats, moves = flats_of(envelope), moves.copy()
    room: Array = envelope.support(flats) - points @ flats.T  # (V, F)
    in_flat = room <= NOISE_MARGIN * envelope.noise
    for point in np.flatnonzero(in_flat.any(axis=1)):
        held = flats[in_flat[point]]
        moves[point] -= np.linalg.pinv(held, rcond=1e-3) @ held @ moves[point]
    nearing = moves @ flats.T
    shares = np.divide(room, nearing, out=np.ones_like(room), where=(nearing > room) & ~in_flat)
    result: Array = moves * shares.min(axis=1, initial=1)[:, None]
    return result


def _standing(envelope: Envelope, budget: int, slack: float) -> Surface:
    """The hull that grows by the farthest corner first, but for those that its base needs."""
    hull = _grown(envelope, envelope.extremes, budget, slack)
    base = base_of(envelope, envelope.extremes)
    if budget < LEAST_VERTICES + len(base):
        return hull
    if stands(base_of(envelope, hull.points), base):
        return hull
    if len(hull.points) + len(base) > budget:
        hull = _grown(envelope, envelope.extremes, budget - len(base), slack)
    return hull_of(np.vstack([base, hull.points]))


def _may_stall(envelope: Envelope) -> bool:
    """Whether it has a base, as drums and barrels do. Their corners stand in even rings, where
    many gaps tie: no single swap lowers the worst, and the first choice may be twice too loose."""
    return envelope.up is not None and len(flats_of(envelope)) > 0


def _chosen(
    envelope: Envelope, budget: int, start: Surface | None = None
) -> tuple[Surface, float] | None:
    """A hull on the corners that leave the least gaps, and its sink; None if it is too thin."""
    flats, spread = flats_of(envelope), _directions(envelope)
    if start is None:
        base = base_of(envelope, envelope.extremes)
        first = base = base if budget >= LEAST_VERTICES + len(base) else base[:0]
    else:
        base = base_of(envelope, start.points)
        first = np.vstack([base, start.points[(start.points[:, None] != base).any(2).all(1)]])
    points = np.vstack([first, _candidates(envelope, spread)])
    chosen, on_base = list(range(len(first))), is_lowest(envelope, points, flats[:1])
    gaps, best, least_sag = _gaps(envelope, points, np.vstack([spread, flats])), None, np.inf
    for _ in range(MAX_ROUNDS):
        full = filled(gaps, chosen, budget, envelope.noise)
        before, chosen = chosen, exchanged(gaps, full, len(base), on_base)
        if not stands(points[chosen[: len(base)]], base):
            on_base = np.zeros_like(on_base)
            chosen = exchanged(gaps, full, len(base), on_base)
        if chosen == before or not _is_solid(envelope, points[chosen]):
            break
        hull = hull_of(points[chosen])
        missed = _gaps(envelope, points, _sagging(hull))
        sags = missed[chosen].min(axis=0)
        if sags.max() < least_sag * (1 - TIE):
            best, least_sag = hull, sags.max()
        foreseen = AS_FORESEEN * gaps[chosen].min(axis=0).max() + envelope.noise
        if least_sag <= foreseen and not _may_stall(envelope):
            break
        gaps = np.hstack([gaps, missed[:, sags > DEEP_SAG * sags.max()]])
    return (best, overhang(envelope, best)) if best else None


def _gaps(envelope: Envelope, points: Array, directions: Array) -> Array:
    """(N, D): how far the mesh reaches beyond each point in each direction."""
    gaps: Array = points @ directions.T
    return np.subtract(envelope.support(directions), gaps, out=gaps).astype(np.float32)


def _sagging(hull: Surface) -> Array:
    """The directions in which a cut hull may fall shortest: over its faces and its edges."""
    normals = unit(area_vectors(hull.points[hull.triangles]))
    starts, ends = half_edges(hull.triangles)
    across = np.empty((len(hull.points), len(hull.points), 3))
    across[starts, ends] = normals.repeat(3, axis=0)
    return np.vstack([normals, unit(across[starts, ends] + across[ends, starts])[starts < ends]])


def _directions(envelope: Envelope) -> Array:
    """Where to compare reaches. A cut hull's faces crowd round a long body's waist, as these do."""
    offsets = envelope.points - envelope.own_frame.origin
    variances, principal = np.linalg.eigh(offsets.T @ offsets)
    squash = principal * np.maximum(variances, 1e-6 * variances[2]) ** -0.25 @ principal.T
    return unit(_SPREAD @ envelope.own_frame.axes @ squash)


def _candidates(envelope: Envelope, directions: Array) -> Array:
    """The corners to choose from: all, or of a dense mesh those that lead in some direction."""
    points = envelope.extremes
    if len(points) <= MAX_CANDIDATES:
        return points
    batches = np.array_split(directions, 1 + len(points) * len(directions) // MAX_PRODUCTS)
    leaders = [(batch @ points.T).argmax(axis=1) for batch in batches]
    result: Array = points[list(dict.fromkeys(np.concatenate(leaders).tolist()))]
    return result


def _is_solid(envelope: Envelope, corners: Array) -> bool:
    """Whether `corners` keep some of the mesh's thickness, which a small budget might give up."""
    offsets = corners - corners.mean(axis=0)
    thinnest = np.ptp(offsets @ np.linalg.eigh(offsets.T @ offsets)[1][:, 0])
    return bool(thinnest > LEAST_THICKNESS * envelope.extents[2])


def _grown(envelope: Envelope, points: Array, budget: int, slack: float) -> Surface:
    """The hull of `points` of the mesh, by the farthest first, however the mesh is turned."""
    slack = max(SKEWED_SLACK * slack, envelope.noise)
    return used_part(Surface(points, convex_hull(envelope.own_frame.skewed(points), budget, slack)))


def _cut_slab(envelope: Envelope, budget: int, slack: float) -> tuple[Surface, float]:
    """Cut a flat mesh's outline and not the slab, or its top would not stay level."""
    front, back = np.split(envelope.points, 2)
    outline = np.unique(convex_hull(front, max(budget // 2, LEAST_VERTICES), slack))
    hull = hull_of(np.vstack([front[outline], back[outline]]), budget)
    return hull, overhang(envelope, hull)
