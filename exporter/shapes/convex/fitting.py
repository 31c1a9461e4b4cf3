"""Sizing and turning each primitive to suit a mesh.

A tight fit is the least of its kind round the mesh. A shape that the artist chose is fitted much as
Blender would. The object's own axes are what the artist sees, so the first leaves them only for
some gain, and the second only for a clear one.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from ....engine.facets import area_vectors, dot, length, unit
from ....engine.values import Array, Vector
from ..request import Surface
from .boxes import bounds
from .envelope import NOISE_MARGIN, Envelope
from .frames import ALIGNED, frame_about, least_turned, upward
from .multispheres import rounded_box, sphere_rows
from .optima import first_least, least_ball
from .primitives import Kind, Primitive, misfits
from .rounds import laid, round_starts, spindle_axes
from .spanning import spanning, spanning_sphere
from .tightening import tightened

NEAR_TIE = 0.9  # a later candidate must bring the misfit under this share of an earlier one's
CLEAR_GAIN = 0.5  # and a turned one under this share of an aligned one's
SAME_VOLUME = 1.02  # an aligned tight fit may be this many times as large as the least
STARTS = 6  # a round shape is tightened from this many axes
HOPELESS = 1.5  # but not from one that starts this many times as large as the best
BOX_LIKE = 0.75  # the share of a turned box that the hull must fill: a log does, a gem does not
SLANTED = 3.0  # unless the aligned box is this many times larger, as round a slanted sword
SQUARE = 1e-3  # the cosine up to which two edges meet at a right angle


def tightest(kind: Kind, envelope: Envelope) -> Primitive:
    """The least shape of this kind round the mesh, at any orientation."""
    if kind == "box":
        return aligned_if_tied(envelope.box, envelope)
    if kind == "sphere":
        center, radius = least_ball(envelope.extremes)
        return Primitive(kind, ALIGNED, center, np.full(3, radius))
    if kind == "multi-sphere":
        return best_of(list(multi_spheres(envelope)), envelope, CLEAR_GAIN)
    starts = round_starts(kind, envelope, STARTS)
    hopeful = [start for start in starts if start.volume < HOPELESS * starts[0].volume]
    shapes = [tightened(start, envelope.extremes) for start in hopeful]
    return aligned_if_tied(shapes[first_least(np.array([s.volume for s in shapes]))], envelope)


def multi_spheres(envelope: Envelope, rows: bool = True) -> Iterator[Primitive]:
    """Those worth trying, from the fewest spheres to the most."""
    if rows:
        (line,) = round_starts("cylinder", envelope, axes=spindle_axes(envelope))
        yield from sphere_rows(line, envelope.extremes)
    yield rounded_box(tightest("box", envelope), envelope.extremes)


def aligned_if_tied(shape: Primitive, envelope: Envelope) -> Primitive:
    """The like of `shape` on the object's own axes, if that is about as small and as close."""
    if shape.kind == "box":
        if (shape.axes == ALIGNED).all():
            return shape
        aligned = bounds(envelope.extremes, ALIGNED)
    else:
        axis = shape.axes[2]
        nearest = np.abs(axis).argmax()
        sense = np.sign(axis[nearest]) if shape.kind == "cone" else 1
        slope = shape.half[0] / (2 * shape.half[2])
        aligned = laid(shape.kind, envelope.extremes, sense * ALIGNED[nearest], slope)
    noise = NOISE_MARGIN * envelope.noise
    if aligned.volume > shape.volume * (SAME_VOLUME + noise / shape.half.min()):
        return shape
    return aligned if aligned.error(envelope) <= shape.error(envelope) / NEAR_TIE + noise else shape


def fit_primitive(kind: Kind, envelope: Envelope) -> Primitive:
    """The shape for an artist who chose this kind."""
    if kind == "box":
        return _box(envelope)
    if kind == "multi-sphere":
        return tightest(kind, envelope)
    if kind == "sphere":
        return spanning_sphere(envelope.points)
    if envelope.front is not None and kind != "capsule":
        return spanning(kind, envelope.extremes, envelope.front)
    if kind == "cylinder" and envelope.drum:
        return envelope.drum.cylinder
    aligned = _best_round(kind, envelope, ALIGNED[[2, 0, 1]])
    (start,) = round_starts(kind, envelope)
    axes = np.vstack([start.axes[2], upward(envelope.principal_axes)])
    return best_of([aligned, _best_round(kind, envelope, axes)], envelope, CLEAR_GAIN)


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
    box = bounds(envelope.points, axes)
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
    axes = ALIGNED if front is None else least_turned(frame_about(front))
    if envelope.is_aligned_box:
        return envelope.box if front is None else bounds(envelope.points, axes)
    aligned = bounds(envelope.extremes, axes)
    volume = aligned.volume
    # So much of it may be empty through rounding alone.
    unsure = volume * NOISE_MARGIN * envelope.noise / aligned.half.max()
    if volume - envelope.volume <= unsure:
        return aligned
    turned = envelope.box
    saves = turned.volume - envelope.volume < CLEAR_GAIN * (volume - envelope.volume)
    follows = envelope.volume > BOX_LIKE * turned.volume or volume > SLANTED * turned.volume
    return turned if saves and follows else aligned


def _best_round(kind: Kind, envelope: Envelope, axes: Array) -> Primitive:
    senses = (1, -1) if kind == "cone" else (1,)
    candidates = [spanning(kind, envelope.extremes, s * axis) for axis in axes for s in senses]
    return best_of(candidates, envelope)
