"""The findings for the bodies that fell out of the world."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from ....engine.dynamics.sleep import islands
from ...findings import Finding
from ...wording import counted
from .causes import Causes
from .fall_reasons import Why, reasons_of
from .fall_watch import Losses
from .run import Run, place
from .wording import along_with, figure

CROWD = 3  # if so many go off one piece of ground, that is one matter
MOST_SPILLS = 10  # with more, it is the level that lacks a floor


def falls(run: Run, losses: Losses, causes: Causes) -> Iterator[Finding]:
    fallen = [body for group in causes.companies(losses.lost) for body in group]
    if not fallen:
        return
    reasons, groups = reasons_of(run, losses, causes, fallen), defaultdict(list)
    for body, why in reasons.items():
        groups[why].append(body)
    causes.blame(groups.pop(Why("told"), []))
    sent = groups.pop(Why("sent"), [])
    if not losses.has_ground and Why("void") in groups:
        yield _groundless(run, groups.pop(Why("void")))
    layers = Counter((body.group, body.mask) for body in run.bodies)
    for kind in ("scenery", "trigger", "unmet", "loose"):
        whys = sorted(
            (why for why in groups if why.kind == kind), key=lambda why: -len(groups[why])
        )
        for floors in [whys] if len(whys) > MOST_SPILLS else ([why] for why in whys):
            bodies = [body for why in floors for body in groups.pop(why)]
            causes.blame(bodies)
            yield _let_through(run, losses, floors, bodies, layers)

    companies = causes.companies(itertools.chain(*groups.values()))
    for spill in _spills(run, losses, companies, reasons):
        causes.blame(spill)
        yield _spilt(run, losses, spill, reasons)
    untold = itertools.chain(*causes.companies(sent))
    if names := run.names(sorted(untold, key=lambda body: losses.lost[body].time)):
        yield Finding(
            "falls-out",
            "note",
            names[0],
            f"It is shot, driven or pushed out of the world{along_with(names[1:])}.",
            "If that is not meant, put a wall in the way. Else have the game remove it.",
            others=names[1:],
        )


def _spills(
    run: Run, losses: Losses, companies: list[list[int]], reasons: Mapping[int, Why]
) -> list[list[int]]:
    """The groups that fell together, through one hole, or in a crowd off one piece of ground."""
    bodies, alike = list(itertools.chain(*companies)), defaultdict(list)
    for body in bodies:
        alike[reasons[body]].append(body)
    links = _neighbours(run, losses, alike.pop(Why("void"), []))
    crowds = (group for group in alike.values() if len(group) >= CROWD)
    links += [(group[0], body) for group in (*companies, *crowds) for body in group]
    label, spills = islands(np.array(links, np.int64).reshape(-1, 2).T, len(run)), defaultdict(list)
    for body in bodies:
        spills[label[body]].append(body)
    return list(spills.values()) if len(spills) <= MOST_SPILLS else [bodies]


def _neighbours(run: Run, losses: Losses, bodies: list[int]) -> list[tuple[int, int]]:
    """Pairs that join up those of `bodies` which start near each other, as seen from above."""
    if not bodies:
        return []
    across = np.linalg.svd(losses.down[None])[2][1:]
    side = max(run.subject.settings.metrics.large, 2 * float(np.median(run.monitor.radius[bodies])))
    cells = [tuple(cell) for cell in (across @ run.start.center[:, bodies] // side).T.tolist()]
    holder = dict(zip(cells, bodies, strict=True))
    return [
        (body, holder[near])
        for body, (x, y) in zip(bodies, cells, strict=True)
        for near in itertools.product((x - 1, x, x + 1), (y - 1, y, y + 1))
        if near in holder
    ]


def _spilt(run: Run, losses: Losses, bodies: list[int], reasons: Mapping[int, Why]) -> Finding:
    """It blames the lowest of those with no floor, or else the first to go."""

    def rank(body: int) -> tuple[bool, float]:
        if reasons[body].kind == "void":
            return False, float(-losses.down @ run.start.center[:, body])
        return True, losses.lost[body].time

    first, *rest = sorted(bodies, key=rank)
    why, others = reasons[first], run.names(rest)
    message = "It has no floor under it, and falls out of the world"
    remedy = "Put a floor there, move it over one, or make it static."
    if why.kind == "edge":
        time, others = figure(losses.lost[first].time), (*others, why.name)
        message = f"It goes off {why.name}, and within {time} s falls out of the world"
        remedy = "Set it where it stays, raise its Friction or Rolling friction, or wall it in."
    message += f"{along_with(rest)}."
    position = place(run.start.center[:, first])
    return Finding("falls-out", "error", run.bodies[first].name, message, remedy, position, others)


def _let_through(
    run: Run, losses: Losses, floors: list[Why], bodies: list[int], layers: Counter[tuple[int, int]]
) -> Finding:
    """It blames the first of `floors`, which are all of one kind."""
    why, *more = floors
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
    if why.kind == "unmet" and _is_rarer(run, layers, bodies[0], run.numbers[why.name]):
        culprit, others = others[0], [*others[1:], why.name]
        message = f"Its collision layers let it fall through {why.name}, and out of the world"
        message += f"{along_with(bodies[1:])}."
        remedy = f"Put it on a layer that {why.name} collides with."
    elif more:
        message += f" The same goes for {counted(len(more), 'more piece')} of floor."
    return Finding(
        "falls-out",
        "error" if losses.has_ground or why.kind != "scenery" else "warning",
        culprit,
        message,
        remedy,
        place(run.start.center[:, bodies[0]]),
        tuple(dict.fromkeys([*others, *(each.name for each in more)])),
    )


def _is_rarer(run: Run, layers: Counter[tuple[int, int]], body: int, floor: int) -> bool:
    """Whether the body's layers are no commoner in the level than the floor's."""
    own, other = (layers[run.bodies[n].group, run.bodies[n].mask] for n in (body, floor))
    return own <= other


def _groundless(run: Run, bodies: list[int]) -> Finding:
    return Finding(
        "falls-out",
        "note",
        None,
        f"There is no ground, so {counted(len(bodies), 'body falls', 'bodies fall')} freely, and"
        " how things come to rest was not checked.",
        "If this is a level, give its floor the role Terrain. A prop needs none.",
        others=run.names(bodies),
    )
