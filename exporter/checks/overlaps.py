"""Bodies that start inside one another, or buried."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...engine.maths import rows_where
from ...engine.values import Array, vector
from ..findings import Finding
from ..fixes import Move
from ..wording import counted, length_text, shapes_text
from .burial import BEARS, Interiors
from .colliders import closer_fit, stray_colliders
from .escapes import escapes, without_clashes
from .hollows import Hollows
from .intrusions import Case, Intrusion, are_deep, cases_of, intrusions_of
from .masses import absurd_bodies
from .subject import Subject

DETOUR = 3.0  # a move of more than so many times the overlap's depth is no longer the obvious one
SAME_PLACE = 0.01  # twins are nearer to each other than this share of their size


def overlaps(subject: Subject) -> Iterator[Finding]:
    layout = subject.layout
    if not layout.loose.any():
        return
    interiors, deep = Interiors(layout), are_deep(subject, subject.touches)
    intrusions = intrusions_of(subject, interiors, deep)
    if not intrusions:
        return
    told = _told_of(subject)
    untold = [each for each in intrusions if each.body not in told and each.other not in told]
    plain, filled = _by_cause(subject, untold)
    cases = list(cases_of(subject, plain, deep))
    moves = _moves(subject, interiors, cases)
    for case in cases:
        yield replace(_finding(subject, case), fix=moves.get(case.culprit))
    culprits = {case.culprit for case in cases}
    yield from (_in_hollow(subject, case) for case in filled if case.culprit not in culprits)


def _by_cause(subject: Subject, intrusions: list[Intrusion]) -> tuple[list[Intrusion], list[Case]]:
    """Those that come of a wrong place, and those of each collider that fills a hollow."""
    hollows, loose = Hollows(subject), subject.layout.loose
    hosts = {each: hollows.filler(each) for each in intrusions}
    ends = (end for each, host in hosts.items() if host is None for end in (each.body, each.other))
    misplaced = {end for end in ends if loose[end]}
    plain: list[Intrusion] = []
    filled: dict[int, list[Intrusion]] = defaultdict(list)
    for each, host in hosts.items():
        (plain if host is None or host in misplaced else filled[host]).append(each)
    return plain, [Case(host, own) for host, own in filled.items()]


def _told_of(subject: Subject) -> set[int]:
    """The bodies whose colliders have the wrong size or place, which explains their overlaps."""
    oversized = (each for each in subject.found_by(absurd_bodies) if each.code == "size-absurd")
    names = {each.object for each in (*oversized, *subject.found_by(stray_colliders))}
    return {row for name, row in subject.layout.rows.items() if name in names}


def _moves(subject: Subject, interiors: Interiors, cases: list[Case]) -> dict[int, Move]:
    """For each culprit that can be freed alone. Any of them can be made, or all."""
    layout, attached = subject.layout, _attached(subject)
    worst = [
        case.own[0]
        for case in cases
        if layout.loose[case.culprit]
        and layout.names[case.culprit] not in attached
        and len(case.own) == len(case.intrusions)
        and not _is_twin(subject, case.own[0])
    ]
    if not worst:
        return {}
    rows, hosts = np.array([(each.body, each.other) for each in worst]).T
    normals, ups = np.array([each.normal for each in worst]).T, layout.ups(len(rows))
    kinds = np.array([each.kind for each in worst])
    covered, lift = np.isin(kinds, ("sealed", "under")), layout.up @ normals
    limits = DETOUR * np.array([each.depth for each in worst])
    in_floor = (kinds != "overlap") & (np.abs(lift) > BEARS)
    to_top = layout.reach(hosts, ups) + layout.reach(rows, -ups) + layout.sizes.take(rows)
    limits = np.where(in_floor, to_top, limits)

    # Out of a floor or a ceiling, up is tried first; out of a wall, the shortest way.
    offsets = np.full((3, len(rows)), np.nan)
    for ways in np.where(np.abs(lift) > BEARS, [ups, normals], [normals, ups]):
        left = rows_where(np.isnan(offsets[0]) & ~(in_floor & (layout.up @ ways < 0)))
        offsets[:, left] = escapes(
            layout, interiors, rows[left], ways[:, left], limits[left], covered[left]
        )
    offsets = without_clashes(layout, rows, offsets)
    known = rows_where(np.isfinite(offsets[0]))
    return {int(rows[i]): Move(vector("a move", offsets[:, i].round(7) + 0.0)) for i in known}


def _attached(subject: Subject) -> set[str]:
    """The bodies that cannot be moved alone: jointed, keyframed, or with bodies as children."""
    scene, layout = subject.scene, subject.layout
    names = {layout.names[row] for row in rows_where(layout.jointed)}
    names |= {entry.name for entry in scene.bodies if entry.body.keyframes or entry.bone}
    parents = {each.name: each.parent for each in subject.source.objects} if subject.source else {}
    for entry in scene.bodies:
        above = parents.get(entry.name) if entry.body.colliders else None
        while above is not None:
            names.add(above)
            above = parents.pop(above, None) if above not in layout.rows else None
    return names


def _is_twin(subject: Subject, intrusion: Intrusion) -> bool:
    one, other = (subject.scene.bodies[row].body for row in (intrusion.body, intrusion.other))
    near = SAME_PLACE * subject.layout.sizes[intrusion.body]
    apart: Array = np.subtract(one.position, other.position)
    return bool(np.linalg.norm(apart) < near) and one.colliders == other.colliders


def _finding(subject: Subject, case: Case) -> Finding:
    names, worst = subject.layout.names, case.own[0]
    host, depth, others = f'"{names[worst.other]}"', length_text(worst.depth), case.others
    more = counted(len(others) - 1, "more body", "more bodies")
    is_fixed = not subject.layout.loose[case.culprit]
    buried = (case.intrusions[0] if is_fixed else worst).kind != "overlap"
    remedy = "Move it clear, or put the two on different collision layers."
    if is_fixed:
        state = "are buried in it or under it" if buried else "start inside it"
        message = f"{len(others):,} bodies {state}: {host} by {depth}."
        remedy = "Move it clear of them, or move them all out."
    elif worst.kind == "sealed":
        message = f"It is sealed inside the mesh of {host}, {depth} under its surface."
        remedy = "Move it out. If that mesh is a room, flip its normals, or give it thick walls."
    elif worst.kind == "under":
        message = f"It reaches {depth} under the top of {host}, with nothing below to land on."
        remedy = "Move it up on to the floor."
    elif worst.kind == "sunk":
        message = f"It is buried in {host}, {depth} deep."
    elif _is_twin(subject, worst):
        message = f"It starts in the same place as {host}, and has the same shape."
        remedy = "If it is a stray duplicate, delete it. Otherwise move it clear."
    else:
        message = f"It starts {depth} inside {host}, and will be pushed out."
    culprit, involved = names[case.culprit], [names[row] for row in others]
    if not is_fixed and subject.layout.are_joined(np.array([[worst.body], [worst.other]]))[0]:
        remedy = "Tick Disable Collisions on the constraint that joins them, or move them apart."
        joint = subject.joint_names.get(frozenset((culprit, names[worst.other])))
        if joint and not buried:
            message = f'It lets "{culprit}" collide with {host}, which it starts {depth} inside.'
            culprit, involved = joint, [culprit, *involved]
    if len(others) > 1 and not is_fixed:
        message += f" This involves {more}."
    told = culprit, message, remedy, vector("a place", worst.point), tuple(involved)
    if buried:
        return Finding("buried", "error", *told)
    return Finding("starts-inside", "warning", *told)


def _in_hollow(subject: Subject, case: Case) -> Finding:
    names, worst = subject.layout.names, case.own[0]
    entry, count = subject.scene.bodies[case.culprit], len(case.others) - 1
    more = f" and {counted(count, 'more body', 'more bodies')}" if count else ""
    return Finding(
        "starts-inside",
        "warning",
        entry.name,
        f"Its collider ({shapes_text(entry.body.colliders)}) fills room that its mesh leaves free, "
        f'and so overlaps "{names[worst.other]}"{more}, by up to {length_text(worst.depth)}. '
        "They will be pushed apart.",
        "Give it a shape that keeps its hollows: Compound, or Mesh if it is static.",
        vector("a place", worst.point),
        tuple(names[row] for row in case.others),
        closer_fit(entry),
    )
