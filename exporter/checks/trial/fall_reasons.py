"""Why each body fell out of the world."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from ....engine.values import Array
from .beneath import Survey, Underlay
from .causes import Cause, Causes
from .fall_watch import Losses
from .falling import extent
from .run import Run

# Loose things go over an edge in any lively level. Where these sent them, that is no fault.
_SENT = Cause.STEERED | Cause.CARRIED | Cause.SHOT | Cause.BLOWN | Cause.AFLOAT


class Why(NamedTuple):
    """`kind` is one of an Underlay's, or else:

    void   nothing was under it
    edge   it had ground, and went off that
    sent   it was shot, driven or pushed
    loose  it stood on a floor that fell
    told   it follows from an earlier finding
    """

    kind: Literal["void", "edge", "sent", "loose", "told", "trigger", "unmet", "scenery"]
    name: str = ""  # of what was under it


def reasons_of(run: Run, losses: Losses, causes: Causes, fallen: list[int]) -> dict[int, Why]:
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
        if first is None and _is_floor(run, down, body):
            ground = ""  # it only brushed the pieces beside it
        elif first and first.kind == "body":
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
    width = 2 * run.monitor.radius[number]
    is_large = width >= run.subject.settings.metrics.large
    return bool(is_large and extent(body, body.rotation, down) < width / 4)
