"""Who is to blame for the bodies that fell out of the world."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from ....engine.dynamics.sleep import islands
from ....engine.values import Array
from ...findings import Finding
from ...shapes.wording import counted
from .beneath import Survey, Underlay
from .causes import Cause, Causes
from .falling import extent
from .losses import Losses
from .run import Run, place
from .wording import along_with, figure

# Loose things go over an edge in any lively level. Where these sent them, that is no fault.
_SENT = Cause.STEERED | Cause.CARRIED | Cause.SHOT | Cause.BLOWN | Cause.AFLOAT

MOST_HOLES = 5  # with more places than this that lack a floor, it is the floor that is missing


class Why(NamedTuple):
    """Bodies that fell for the same reason share a finding."""

    kind: Literal["void", "edge", "sent", "loose", "trigger", "unmet", "scenery", "told"]
    name: str = ""  # of what was under them


def falls(run: Run, losses: Losses, causes: Causes) -> Iterator[Finding]:
    fallen = [body for group in causes.companies(losses.lost) for body in group]
    if not fallen:
        return
    groups = defaultdict(list)
    for body, why in _reasons(run, losses, causes, fallen).items():
        groups[why].append(body)
    groups.pop(Why("told"), None)
    for why, bodies in groups.items():
        if why.kind == "sent" or (why.kind == "void" and not losses.has_ground):
            yield from _remark(run, losses, why, bodies)
            continue
        causes.blame(bodies)
        if why.kind == "void":
            yield from (_unfloored(run, losses, each) for each in _holes(run, losses, bodies))
        elif why.kind == "edge":
            yield from (_over_edge(run, losses, why, each) for each in _parted(causes, bodies))
        else:
            yield _let_through(run, losses, why, bodies)


def _reasons(run: Run, losses: Losses, causes: Causes, fallen: list[int]) -> dict[int, Why]:
    """A body that stood on another which fell has that one's reason."""
    faulty = {each.object for each in causes.known}
    cracked = {
        n
        for each in causes.known
        if each.code == "floor-crack"
        for n in (each.object, *each.others)
    }
    survey, down = Survey(run, losses.down, faulty), losses.down
    starts = run.start.center.T[fallen]
    ends = np.array([losses.lost[body].center for body in fallen])
    over_ends = ends + np.outer((starts - ends) @ down, down)
    lower: dict[int, int] = {}
    reasons: dict[int, Why] = {}
    unders = survey.under(fallen, starts), survey.under(fallen, over_ends)
    for body, first, last in zip(fallen, *unders, strict=True):
        ground = run.bodies[losses.last_ground[body]].name if losses.last_ground[body] >= 0 else ""
        if first and first.kind == "body":
            if run.numbers[first.name] not in losses.lost:
                ground = ground or first.name
            elif not ground:
                lower[body] = run.numbers[first.name]
        why = _reason(run, causes, body, ground, last if ground else first)
        told = why.name in cracked or (why.kind != "edge" and why.name in faulty)
        reasons[body] = Why("told") if told else why
    for body in sorted(lower, key=lambda body: -down @ run.start.center[:, body]):
        base = lower[body]
        if base in reasons and reasons[base].kind == "void" and _is_floor(run, down, base):
            reasons[base] = Why("loose", run.bodies[base].name)
        reasons[body] = reasons.get(base, Why("told"))
    return reasons


def _reason(run: Run, causes: Causes, body: int, ground: str, under: Underlay | None) -> Why:
    """`ground` is what it left, if it ever had any."""
    shot = causes.own[body] & Cause.SHOT
    if run.is_piece(body) or shot or (ground and causes.of(body) & _SENT):
        return Why("sent")
    if under is None or under.kind == "body":
        if ground:
            return Why("edge", ground)
        return Why("sent" if causes.own[body] & Cause.AFLOAT else "void")
    return Why("told") if under.kind == "mesh" else Why(under.kind, under.name)


def _is_floor(run: Run, down: Array, number: int) -> bool:
    body = run.bodies[number]
    width = 2 * run.monitor.reach[number]
    is_large = width >= run.subject.settings.metrics.large
    return bool(is_large and extent(body, body.rotation, down) < width / 4)


def _holes(run: Run, losses: Losses, bodies: list[int]) -> list[list[int]]:
    """`bodies`, in groups that start near each other as seen from above."""
    across = np.linalg.svd(losses.down[None])[2][1:]
    side = max(run.subject.settings.metrics.large, 2 * np.median(run.monitor.reach[bodies]))
    cells = [tuple(cell) for cell in (across @ run.start.center[:, bodies] // side).T.tolist()]
    holder = {cell: row for row, cell in enumerate(cells)}
    links = [
        (row, holder[near])
        for row, (x, y) in enumerate(cells)
        for near in itertools.product((x - 1, x, x + 1), (y - 1, y, y + 1))
        if near in holder
    ]
    holes = defaultdict(list)
    for body, label in zip(bodies, islands(np.array(links).T, len(bodies)).tolist(), strict=True):
        holes[label].append(body)
    return list(holes.values()) if len(holes) <= MOST_HOLES else [bodies]


def _parted(causes: Causes, bodies: list[int]) -> list[list[int]]:
    """By company, unless so many go over one edge that it is one matter."""
    parts = defaultdict(list)
    for body in bodies:
        parts[causes.company[body]].append(body)
    return list(parts.values()) if len(parts) < 3 else [bodies]


def _unfloored(run: Run, losses: Losses, bodies: list[int]) -> Finding:
    first, *rest = sorted(bodies, key=lambda body: -losses.down @ run.start.center[:, body])
    return Finding(
        "falls-out",
        "error",
        run.bodies[first].name,
        f"It has no floor under it, and falls out of the world{along_with(rest)}.",
        "Put a floor there, move it over one, or make it static.",
        place(run.start.center[:, first]),
        run.names(rest),
    )


def _over_edge(run: Run, losses: Losses, why: Why, bodies: list[int]) -> Finding:
    first, *rest = sorted(bodies, key=lambda body: losses.lost[body].time)
    return Finding(
        "falls-out",
        "error",
        run.bodies[first].name,
        f"It goes off {why.name}, and within {figure(losses.lost[first].time)} s falls out of the"
        f" world{along_with(rest)}.",
        "Set it where it stays, raise its Friction or Rolling friction, or put a wall in its way.",
        place(run.start.center[:, first]),
        run.names([*rest, run.numbers[why.name]]),
    )


def _let_through(run: Run, losses: Losses, why: Why, bodies: list[int]) -> Finding:
    culprit, others = why.name, [name for name in run.names(bodies) if name != why.name]
    who = f"{others[0]} falls" if len(others) == 1 else f"{len(others):,} bodies fall"
    message, remedy = {
        "scenery": (
            f"It has no collider, so {who} through it and out of the world.",
            "Give it the role Terrain or a passive rigid body, or turn on Auto.",
        ),
        "trigger": (
            f"It is a trigger, which holds nothing, so {who} through it and out of the world.",
            "Give it the role Terrain.",
        ),
        "loose": (
            f"It is dynamic and rests on nothing, so {who} out of the world with it.",
            "Give it the role Terrain, or make its rigid body passive.",
        ),
        "unmet": (
            f"Its collision layers let {counted(len(others), 'body', 'bodies')} through, and out of"
            " the world.",
            "Put it on a layer that they collide with.",
        ),
    }[why.kind]
    if why.kind == "unmet" and _is_the_odd_one(run, bodies, run.numbers[why.name]):
        culprit, others = others[0], [*others[1:], why.name]
        message = f"Its collision layers let it fall through {why.name}, and out of the world"
        message += f"{along_with(bodies[1:])}."
        remedy = f"Put it on a layer that {why.name} collides with."
    return Finding(
        "falls-out",
        "error" if losses.has_ground or why.kind != "scenery" else "warning",
        culprit,
        message,
        remedy,
        place(run.start.center[:, bodies[0]]),
        tuple(others),
    )


def _is_the_odd_one(run: Run, bodies: list[int], floor: int) -> bool:
    """Whether the layers of those that fell are rarer in the level than the floor's."""
    layers = [(body.group, body.mask) for body in run.bodies]
    return layers.count(layers[bodies[0]]) <= layers.count(layers[floor])


def _remark(run: Run, losses: Losses, why: Why, bodies: list[int]) -> Iterator[Finding]:
    names = run.names(sorted(bodies, key=lambda body: losses.lost[body].time))
    if why.kind == "void":
        yield Finding(
            "falls-out",
            "note",
            None,
            f"There is no ground, so {counted(len(bodies), 'body falls', 'bodies fall')} freely,"
            " and how things come to rest was not checked.",
            "If this is a level, give its floor the role Terrain. A prop needs none.",
            others=names,
        )
    elif names:
        yield Finding(
            "falls-out",
            "note",
            names[0],
            f"It is shot, driven or pushed out of the world{along_with(names[1:])}.",
            "If that is not meant, put a wall in the way. Else have the game remove it.",
            others=names[1:],
        )
