"""Sizing and turning each primitive to suit a mesh.

The object's own axes are what the artist sees and Blender uses, so a fit leaves them only for a
clear gain.
"""

from __future__ import annotations

import itertools

import numpy as np

from ...engine.facets import area_vectors, cross, dot, length, unit
from ...engine.values import Array, Vector
from .envelope import NOISE_MARGIN, Envelope, frame_about
from .primitives import Kind, Primitive, misfits
from .request import Surface

NEAR_TIE = 0.9  # a later candidate must bring the misfit under this share of an earlier one's
CLEAR_GAIN = 0.5  # and a turned one under this share of an aligned one's
BOX_FACES = 12  # a turned box is tried on this many of the hull's largest faces
BOX_LIKE = 0.75  # the share of a turned box that the hull must fill: a log does, a gem does not
SLANTED = 3.0  # unless the aligned box is this many times larger, as round a slanted sword
# A round shape encloses the mesh if that takes at most this much more radius than spanning it.
# So a pentagon gets its circle, while a cube gets the ball that Blender gives it: the one inside.
ENCLOSING = 1.16
SQUARE = 1e-3  # the cosine up to which two edges meet at a right angle

_ALIGNED = np.eye(3)


def fit_primitive(kind: Kind, envelope: Envelope) -> Primitive:
    if kind == "box":
        return _box(envelope)
    if kind == "sphere":
        center, radius = _ball(envelope.points)
        return Primitive("sphere", _ALIGNED, center, np.full(3, radius))
    if envelope.front is not None and kind != "capsule":
        return _round(kind, envelope.extremes, envelope.front)
    aligned = _best_round(kind, envelope, _ALIGNED[[2, 0, 1]])
    turned = _best_round(kind, envelope, envelope.own_axes)
    return best_of([aligned, turned], envelope, CLEAR_GAIN)


def tightest(kind: Kind, envelope: Envelope) -> Primitive:
    """The least shape of this kind round the mesh, at any orientation."""
    return fit_primitive("capsule" if kind == "multi-sphere" else kind, envelope)


def best_of(candidates: list[Primitive], envelope: Envelope, gain: float = NEAR_TIE) -> Primitive:
    """The first of `candidates` that none beats by the factor `gain`."""
    if len(candidates) == 1:
        return candidates[0]
    scores = misfits(candidates, envelope)
    good_enough = min(scores) / gain + NOISE_MARGIN * envelope.noise
    return next(c for c, score in zip(candidates, scores, strict=True) if score <= good_enough)


def upright_capsule(surface: Surface, envelope: Envelope, up: Vector) -> Primitive:
    """A capsule from an actor's soles to its crown, as wide as its trunk and not its arms."""
    axes = frame_about(unit(np.array(up, np.float64)))
    box = _bounds(envelope.points, axes)
    (narrow, wide), top = sorted(box.half[:2]), box.half[2]
    radius = wide
    if len(surface.triangles):
        corners = surface.points[surface.triangles] - box.center
        reaches = length(corners @ axes[:2].T).max(axis=1)
        outward = np.argsort(reaches, kind="stable")
        area_within = np.cumsum(length(area_vectors(corners))[outward])
        median = reaches[outward[np.searchsorted(area_within, area_within[-1] / 2)]]
        radius = np.clip(median, narrow, wide)
    radius = min(radius, top)
    return Primitive("capsule", axes, box.center, np.array([radius, radius, top]))


def is_sheared_box(envelope: Envelope) -> bool:
    """Whether the hull is a parallelepiped whose edges do not all meet at right angles."""
    if envelope.is_aligned_box:
        return False
    corners = envelope.hull.points
    if len(corners) != 8 or len(envelope.faces) != 6:
        return False
    slack = NOISE_MARGIN * envelope.noise
    neighbours = [face[face.index(0) - 1] for face in envelope.faces if 0 in face]
    if len(neighbours) != 3:
        return False
    edges = corners[neighbours] - corners[0]
    expected = corners[0] + np.array(list(itertools.product((0, 1), repeat=3))) @ edges
    if length(expected[:, None] - corners).min(axis=1).max() > slack:
        return False
    lengths, others = length(edges), [1, 2, 0]
    # A short edge's direction is only as sure as its ends.
    allowed = SQUARE + slack / np.minimum(lengths, lengths[others])
    return bool((np.abs(dot(unit(edges), unit(edges[others]))) > allowed).any())


def _box(envelope: Envelope) -> Primitive:
    front = envelope.front
    axes = _ALIGNED if front is None else _nearest(frame_about(front))
    if envelope.is_aligned_box:
        return _bounds(envelope.points, axes)
    aligned = _bounds(envelope.extremes, axes)
    volume = 8 * aligned.half.prod()
    # So much of it may be empty through rounding alone.
    unsure = volume * NOISE_MARGIN * envelope.noise / aligned.half.max()
    if volume - envelope.volume <= unsure:
        return aligned
    normals = envelope.normals[:BOX_FACES] if front is None else front[None]
    turned = _bounds(envelope.extremes, _nearest(_tightest_axes(envelope, normals)))
    turned_volume = 8 * turned.half.prod()
    saves = turned_volume - envelope.volume < CLEAR_GAIN * (volume - envelope.volume)
    follows = envelope.volume > BOX_LIKE * turned_volume or volume > SLANTED * turned_volume
    return turned if saves and follows else aligned


def _tightest_axes(envelope: Envelope, normals: Array) -> Array:
    """The axes of the least box that has one of `normals` and lies along an edge of the hull."""
    frames = []
    for normal in normals:
        x = envelope.rim_normals(normal)
        frames.append(np.stack([x, cross(normal, x), np.broadcast_to(normal, x.shape)], axis=1))
    axes = np.concatenate(frames)
    extents = np.ptp(envelope.hull.points @ axes.reshape(-1, 3).T, axis=0)
    result: Array = axes[extents.reshape(-1, 3).prod(axis=1).argmin()]
    return result


def _nearest(axes: Array) -> Array:
    """The same box's axes, renamed so that it is turned as little as can be."""
    orders = (axes[list(order)] for order in itertools.permutations(range(3)))
    x, y, _ = max(orders, key=lambda rows: float(np.abs(rows.diagonal()).sum()))
    x, y = np.copysign(1, x[0]) * x, np.copysign(1, y[1]) * y
    return np.array([x, y, cross(x, y)])


def _bounds(points: Array, axes: Array) -> Primitive:
    local = points @ axes.T
    low, high = local.min(axis=0), local.max(axis=0)
    return Primitive("box", axes, (low + high) / 2 @ axes, (high - low) / 2)


def _best_round(kind: Kind, envelope: Envelope, axes: Array) -> Primitive:
    senses = (1, -1) if kind == "cone" else (1,)
    candidates = [_round(kind, envelope.extremes, s * axis) for axis in axes for s in senses]
    return best_of(candidates, envelope)


def _round(kind: Kind, points: Array, axis: Array) -> Primitive:
    axes = frame_about(axis)
    local = points @ axes.T
    (x, y), radius = _ball(local[:, :2])
    low, high = local[:, 2].min(), local[:, 2].max()
    top = max((high - low) / 2, radius if kind == "capsule" else 0)
    center = np.array([x, y, (low + high) / 2]) @ axes
    return Primitive(kind, axes, center, np.array([radius, radius, top]))


def _ball(points: Array) -> tuple[Array, float]:
    """The centre and radius of a circle or sphere for `points`, in two or three dimensions."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    offsets = points - middle
    span = float(np.abs(offsets).max())
    # The middle of the bounds is off the centre of an odd polygon, so try a least-squares centre
    # too: |p - c| = r is linear in c and r^2 - |c|^2. Only outer points count, not a cone's tip.
    outer = offsets[length(offsets) > span / 2] / span
    system = np.column_stack([2 * outer, np.ones(len(outer))])
    shift = span * np.linalg.lstsq(system, dot(outer, outer), rcond=None)[0][:-1]
    about_middle, about_fitted = float(length(offsets).max()), float(length(offsets - shift).max())
    if min(about_middle, about_fitted) > ENCLOSING * span:
        return middle, span
    return (middle + shift, about_fitted) if about_fitted < about_middle else (middle, about_middle)
