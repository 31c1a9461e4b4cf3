"""From a soft body's definition to its rows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..bodies import Bodies
from ..maths import TINY, cross, gather, length, total, unit, unrotate
from ..values import Array
from . import topology
from .definition import Bendable, Cloth, Rope, SoftBody
from .stock import CLOTH, PARTICLES, ROPE, Bends, Faces, Links, Nodes, Pins, Softs, Stock, boxes_of

# No rope is stiffer than this, in N for each kilogram of it: a thousand times its own weight then
# stretches it by a thousandth. With no give at all, a taut one would have no definite tension.
STIFFEST = 1e7

# Real cloth wrinkles between its nodes, so it resists a squeeze only as a sheet would in which
# sound had this speed (m/s). Triangles that kept their size would fold along straight lines alone.
SQUEEZE = 7.0

# Against gravity, a bend's stiffness grows with the fourth power of its links' length. Beyond this
# length (m) a low `bend_stiffness` makes up for that, so that a coarse mesh drapes as a fine one
# does. At 1 it is always as stiff as can be.
FINE = 0.05

# Each node has at least this share of the mean mass, or a sliver's corner would have none.
LIGHTEST = 0.1


@dataclass
class _Measures:
    """What differs between the kinds."""

    kind: int
    area: Array  # (V,) m²
    volume: Array  # (V,) m³
    rest: Array  # (E,) m
    stiffness: Array  # (E,) N/m
    width: Array | float = 1.0  # (E,): what turns the definition's strength into newtons


def stock_of(soft: SoftBody, holders: Sequence[int], bodies: Bodies) -> Stock:
    """`holders` has the row of each pin's body, or -1."""
    points, ends = soft.points.T.astype(np.float64, order="C"), soft.links.T.astype(np.int64, "C")
    lengths, faces = length(gather(points, ends[1]) - gather(points, ends[0])), _faces(soft)
    if isinstance(soft, Rope):
        measures = _of_rope(soft, lengths)
    elif isinstance(soft, Cloth):
        measures = _of_cloth(soft, points, lengths, faces)
    else:
        measures = _of_particles(soft, lengths)
    return Stock(
        _softs(soft, points, measures.kind),
        _nodes(soft, points, measures),
        _links(soft, ends, measures),
        faces,
        _bends(soft, points, ends, measures.rest),
        _pins(soft, points, holders, bodies),
    )


def _of_rope(rope: Rope, lengths: Array) -> _Measures:
    rest = lengths if rope.length is None else lengths * (rope.length / total(lengths))
    own = (np.append(rest, 0) + np.append(0, rest)) / 2  # m of rope about each node
    stiffness = min(rope.stiffness or math.inf, STIFFEST * rope.mass)
    section = math.pi * rope.radius**2
    return _Measures(ROPE, own * 2 * rope.radius, own * section, rest, stiffness / rest)


def _of_cloth(cloth: Cloth, points: Array, lengths: Array, faces: Faces) -> _Measures:
    a, b, c = gather(points, faces.corners).swapaxes(0, 1)
    areas = np.tile(length(cross(b - a, c - a)) / 2, 3)
    area = np.bincount(faces.corners.ravel(), areas / 3, points.shape[1])
    # A link stands for a strip as wide as the rows of such links are apart.
    width = np.bincount(faces.sides.ravel(), areas) / lengths
    width = np.maximum(width, LIGHTEST * total(width) / len(width) + TINY)
    stiffness = (cloth.stiffness or math.inf) * width / lengths
    return _Measures(CLOTH, area, area * 2 * cloth.radius, lengths, stiffness, width)


def _of_particles(soft: SoftBody, lengths: Array) -> _Measures:
    area = np.full(len(soft.points), math.pi * soft.radius**2)
    stiffness = np.full(len(lengths), soft.stiffness or math.inf)
    return _Measures(PARTICLES, area, area * (4 / 3 * soft.radius), lengths, stiffness)


def _softs(soft: SoftBody, points: Array, kind: int) -> Softs:
    given = "can_sleep", "radius", "damping", "drag", "gravity_scale", "friction"
    return Softs(
        awake=np.ones(1, bool),
        waiting=np.zeros(1, bool),
        still_time=np.zeros(1),
        box=boxes_of(points, np.zeros(1, np.int64), np.array([soft.radius])),
        untethered=np.ones(1, bool),
        kind=np.array([kind], np.int64),
        takes_tethers=np.array([kind == CLOTH and soft.stiffness is soft.strength is None]),
        group=np.array([soft.group], np.int64),
        mask=np.array([soft.mask], np.int64),
        **{name: np.array([getattr(soft, name)]) for name in given},
    )


def _nodes(soft: SoftBody, points: Array, measures: _Measures) -> Nodes:
    count = points.shape[1]
    share = np.maximum(measures.area, LIGHTEST * total(measures.area) / count + TINY)
    return Nodes(
        owner=np.zeros(count, np.int64),
        position=points,
        velocity=np.repeat(np.array(soft.velocity)[:, None], count, axis=1),
        felt=np.zeros((3, count)),
        anchor=np.full(count, -1, np.int64),
        leash=np.full(count, np.inf),
        mass=share * (soft.mass / total(share)),
        area=measures.area,
        volume=measures.volume,
    )


def _links(soft: SoftBody, ends: Array, measures: _Measures) -> Links:
    count = ends.shape[1]
    return Links(
        owner=np.zeros(count, np.int64),
        torn=np.zeros(count, bool),
        tension=np.zeros(count),
        ends=ends,
        rest=measures.rest,
        compliance=1 / measures.stiffness,
        longest=measures.rest * (1 + (soft.max_stretch or math.inf)),
        strength=np.full(count, soft.strength or math.inf) * measures.width,
        rebound=(SQUEEZE if measures.kind == CLOTH else np.inf) / measures.rest,
        color=topology.colors_of(ends, len(soft.points)),
    )


def _faces(soft: SoftBody) -> Faces:
    triangles = soft.triangles if isinstance(soft, Cloth) else np.zeros((0, 3), np.int64)
    corners, sides = (
        a.T.astype(np.int64, "C") for a in (triangles, topology.edges_of(triangles)[1])
    )
    return Faces(np.zeros(len(triangles), np.int64), corners, sides)


def _bends(soft: SoftBody, points: Array, ends: Array, rest: Array) -> Bends:
    stiffness, limit = (
        (soft.bend_stiffness, soft.max_bend) if isinstance(soft, Bendable) else (0, None)
    )
    if not stiffness and limit is None:
        links = np.zeros((2, 0), np.int64)
    elif isinstance(soft, Rope):
        links = ends[:, :-1]  # a rope's links are numbered as its nodes are
    else:
        links = topology.straights_of(points, ends)
    (a, b), (c, d) = gather(ends, links[0]), gather(ends, links[1])
    middle = np.where((a == c) | (a == d), a, b)
    nodes = np.array([a + b - middle, middle, c + d - middle])

    # With links of the lengths l and m, at an angle t, the sag is 2 sin(t / 2) l m / (l + m).
    before, after = rest.take(links)
    folded = 2 * before * after / (before + after)
    outward = unit(gather(points, nodes[::2]) - gather(points, middle)[:, None])
    sine = np.minimum(length(outward[:, 0] + outward[:, 1]) / 2, 1) * isinstance(soft, Cloth)
    most = np.full(len(middle), np.inf)
    if limit is not None:
        widest = sine * math.cos(limit / 2) + np.sqrt(1 - sine * sine) * math.sin(limit / 2)
        most = np.where(sine < math.cos(limit / 2), widest * folded, np.inf)
    fineness = np.square(np.square(np.minimum(FINE / folded, 1)))
    return Bends(
        owner=np.zeros(len(middle), np.int64),
        nodes=nodes,
        links=links,
        along=before / (before + after),
        rest=sine * folded,
        most=most,
        stiffness=stiffness * (fineness + (1 - fineness) * stiffness * stiffness),
    )


def _pins(soft: SoftBody, points: Array, holders: Sequence[int], bodies: Bodies) -> Pins:
    node = np.array([each for pin in soft.pins for each in pin.particles], np.int64)
    node %= points.shape[1]
    counts = np.array([len(pin.particles) for pin in soft.pins], np.int64)
    body, aim = np.repeat(np.array(holders, np.int64), counts), gather(points, node)
    arm, held = np.zeros_like(aim), body >= 0
    arm[:, held] = unrotate(
        gather(bodies.axes, body[held]), aim[:, held] - gather(bodies.center, body[held])
    )
    return Pins(np.zeros(len(node), np.int64), node, body, arm, aim)
