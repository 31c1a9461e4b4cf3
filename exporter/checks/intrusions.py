"""The overlaps at the start that are faults, and the bodies that are to blame for them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...engine.collision.broad import pair_keys
from ...engine.dynamics.sleep import islands
from ...engine.maths import rows_where
from ...engine.values import Array
from ..shapes.traits import tolerance_for
from .burial import BEARS, Interiors, sealed, under_floor
from .contacts import Touches
from .layout import Layout
from .subject import Subject

# An overlap does not show while it is under any of these.
THICKNESS_SHARE, THICKNESS_MOST = 0.05, 0.05  # of the thinner body along the normal; m
SIZE_SHARE = 0.01  # of the smaller one's diameter
LEAST, LEAST_SHARE = 0.01, 0.2  # m, but no more than this share of a toy's diameter
# The colliders' own error is allowed on top, up to this share of that diameter.
ERROR_SHARE = 0.05

SUNK = 2 / 3  # of its height along the normal. A cube set on the floor by its middle is not buried
LARGER = 1.5  # only what is so many times a body's size can bury it

# What stands still is to blame if it troubles so many bodies, and this share of those at it. As a
# floor, it must also hold them all at one depth, within this factor.
MANY, MOST, ALIKE = 3, 0.8, 1.25

# The worst comes first.
Kind = Literal["sealed", "under", "sunk", "overlap"]


@dataclass(frozen=True, eq=False)
class Intrusion:
    body: int  # a row of the layout
    other: int
    kind: Kind
    depth: float  # m
    normal: Array  # the way out for `body`
    point: Array

    def seen_from(self, body: int) -> Intrusion:
        if body == self.body:
            return self
        return Intrusion(body, self.body, "overlap", self.depth, -self.normal, self.point)


@dataclass(frozen=True)
class Case:
    """One fault: all the intrusions that follow from it, the worst first."""

    culprit: int
    intrusions: list[Intrusion]

    @property
    def others(self) -> list[int]:
        ends = (end for each in self.intrusions for end in (each.body, each.other))
        return [end for end in dict.fromkeys(ends) if end != self.culprit]

    @property
    def own(self) -> list[Intrusion]:
        """Those that the culprit has a part in, as it sees them."""
        culprit = self.culprit
        return [e.seen_from(culprit) for e in self.intrusions if culprit in (e.body, e.other)]


def are_deep(subject: Subject, touches: Touches) -> Array:
    """(M,): which of them show, and will be pushed apart."""
    layout, scale = subject.layout, subject.scene.settings.length_scale
    across = 2 * layout.sizes.take(touches.ends).min(axis=0)
    deep = touches.depth > np.maximum(
        SIZE_SHARE * across, np.minimum(LEAST * scale, LEAST_SHARE * across)
    )
    rows = rows_where(deep)
    some = touches.take(rows)
    thickness = layout.width(some.body, some.normal)
    movable = layout.loose.take(some.other)
    thickness[movable] = np.minimum(thickness, layout.width(some.other, some.normal))[movable]
    error = [_error(subject, body) + _error(subject, other) for body, other in some.ends.T]
    allowed = np.minimum(THICKNESS_SHARE * thickness, THICKNESS_MOST * scale)
    deep[rows] = some.depth > allowed + np.minimum(error, ERROR_SHARE * across.take(rows))
    return deep


def _error(subject: Subject, row: int) -> float:
    """How far its collider stands off its mesh, as far as the tolerance allows that."""
    error, diameter = subject.scene.bodies[row].error, 2 * subject.layout.sizes[row]
    return min(error.bulge, tolerance_for(subject.settings.metrics, diameter)) if error else 0.0


def intrusions_of(subject: Subject, interiors: Interiors, deep: Array) -> list[Intrusion]:
    """One for each pair of bodies, the worst first. `deep` marks the subject's touches."""
    layout, touches = subject.layout, subject.touches
    pinned = ~layout.loose | ~layout.bodies.unlocked[:3].any(axis=0) & layout.bodies.dynamic
    wanted = deep & ~pinned.take(touches.ends).all(axis=0)
    # A ragdoll's capsules are not the artist's, and may press on each other as flesh does.
    figure = islands(layout.links, len(layout.names))
    is_limb = np.array([entry.bone is not None for entry in subject.scene.bodies])
    wanted &= ~(is_limb.take(touches.ends).all(axis=0) & np.equal(*figure.take(touches.ends)))
    found = touches.take(rows_where(wanted))
    sizes = layout.sizes.take(found.ends)
    found = found.turned(layout.loose.take(found.other) & (sizes[1] < sizes[0]))
    sunk = found.depth > SUNK * layout.width(found.body, found.normal)
    sunk &= ~layout.are_joined(found.ends)  # an axle in its bearing is meant to be there
    sunk &= layout.sizes.take(found.other) > LARGER * layout.sizes.take(found.body)

    kinds: dict[Kind, Touches] = {
        "sealed": sealed(subject, interiors, touches.take(rows_where(~deep))),
        "under": under_floor(subject),
        "sunk": found.take(rows_where(sunk)),
        "overlap": found.take(rows_where(~sunk)),
    }
    by_pair: dict[int, Intrusion] = {}
    for kind, table in kinds.items():
        keys = pair_keys(table.ends)
        for row in np.argsort(-table.depth, kind="stable"):
            body, other, depth = int(table.body[row]), int(table.other[row]), table.depth[row]
            one = Intrusion(body, other, kind, depth, table.normal[:, row], table.point[:, row])
            by_pair.setdefault(keys[row], one)
    return list(by_pair.values())


def cases_of(subject: Subject, intrusions: list[Intrusion], deep: Array) -> Iterator[Case]:
    """One for each misplaced wall or floor, and one for each knot of loose bodies."""
    layout, count = subject.layout, len(subject.layout.names)
    sound = subject.touches.take(rows_where(~deep))
    at_fixed: dict[int, list[Intrusion]] = defaultdict(list)
    for each in intrusions:
        if not layout.loose[each.other]:
            at_fixed[each.other].append(each)
    content = np.bincount(sound.other, minlength=count)
    tangle = islands(_links(layout, intrusions), count)
    # What is in two fixed bodies at once is itself astray, and speaks against neither.
    hosts = Counter(each.body for own in at_fixed.values() for each in own)
    blamed = {
        row
        for row, own in at_fixed.items()
        if len({tangle[each.body] for each in own if hosts[each.body] == 1}) >= MANY
        and _is_misplaced(own, content[row], layout.up)
    }
    yield from (Case(row, at_fixed[row]) for row in sorted(blamed))

    rest = [each for each in intrusions if each.other not in blamed]
    buried = np.isin(sound.ends, [each.body for each in rest if each.kind != "overlap"]).all(axis=0)
    knot = islands(np.hstack([_links(layout, rest), sound.ends[:, buried]]), count)
    knots: dict[int, list[Intrusion]] = defaultdict(list)
    for each in rest:
        knots[knot[each.body]].append(each)

    lift = layout.up @ sound.normal
    rests = np.isin(np.arange(count), [*sound.body[lift > BEARS], *sound.other[lift < -BEARS]])
    for _, own in sorted(knots.items()):
        yield Case(_culprit(subject, own, rests), own)


def _links(layout: Layout, intrusions: list[Intrusion]) -> Array:
    """(2, M): the pairs of loose bodies that are in each other, or joined."""
    pairs = [(each.body, each.other) for each in intrusions if layout.loose[each.other]]
    return np.hstack([np.array(pairs, np.int64).reshape(-1, 2).T, layout.links])


def _is_misplaced(intrusions: list[Intrusion], content: int, up: Array) -> bool:
    """Of something fixed, at which `content` other bodies rest as they should."""
    if len(intrusions) < MOST * (len(intrusions) + content):
        return False
    depths = [each.depth for each in intrusions if abs(each.normal @ up) > BEARS]
    return len(depths) < len(intrusions) or max(depths) < ALIKE * min(depths)


def _culprit(subject: Subject, intrusions: list[Intrusion], rests: Array) -> int:
    """The one that is buried; else in most others; else adrift, the smallest, the latest."""
    layout = subject.layout
    partners: dict[int, int] = defaultdict(int)
    for each in intrusions:
        partners[each.body] += 1
        partners[each.other] += 1
    buried = {each.body for each in intrusions if each.kind != "overlap"}
    return max(
        (row for row in partners if layout.loose[row]),
        key=lambda row: (
            partners[row] >= MANY and partners[row],
            row in buried,
            partners[row],
            not layout.jointed[row],
            not rests[row],
            -round(float(layout.sizes[row]), 4),
            layout.names[row],
        ),
    )
