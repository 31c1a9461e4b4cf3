"""Running a level's playtests."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count

from ...engine import Body
from ...engine.values import Array
from ..checks.subject import Subject
from ..findings import Finding
from .naming import Names
from .outcome import Incomplete, Outcome
from .statement import Played, Playtest
from .walker import walker_of
from .walking import walk
from .watching import Enters, Stays, Watch, unseen, watch

HALF_WAY = 1500  # ticks and strides at which a walk's progress shows half: its length is unknown

Progress = Callable[[float], None]


def play(subject: Subject, progress: Progress) -> tuple[list[Played], list[Finding]]:
    """A result for each of the Source's playtests, in their order, and a finding for each fault."""
    tests = subject.source.playtests if subject.source else ()
    if not tests:
        return [], []
    names, distinct = Names(subject), list(dict.fromkeys(tests))
    parts = 1 + sum(test.kind == "walks" for test in distinct)
    stages = (_part_of(progress, part, parts) for part in count())
    outcomes: dict[Playtest, Outcome] = {}
    findings: dict[Playtest, Finding] = {}
    watches: list[Watch] = []
    for test in distinct:
        try:
            begun = _begin(subject, names, test, next(stages) if test.kind == "walks" else progress)
        except Incomplete as problem:
            outcomes[test] = problem.outcome
            findings[test] = _incomplete(test, problem.outcome)
        else:
            if isinstance(begun, Watch):
                watches.append(begun)
            else:
                outcomes[test] = begun
    if watches:
        watch(subject.scene, watches, next(stages))
    outcomes |= {each.test: each.outcome() for each in watches}
    faults = (test for test in distinct if not outcomes[test].passed)
    told = [findings.get(test) or _failed(test, outcomes[test], names) for test in faults]
    return _played(tests, outcomes), told


def _begin(subject: Subject, names: Names, test: Playtest, progress: Progress) -> Outcome | Watch:
    """Raises Incomplete."""
    entry = names.body(test.body, "actor" if test.kind == "walks" else "body")
    if test.kind == "stays":
        return Stays(test, entry.body)
    goal = names.body(test.goal, "trigger") if test.kind == "enters" else names.only_body(test.goal)
    if goal is entry:
        raise Incomplete(f"{entry.name} is its own goal.", "Choose another goal.")
    if goal and goal.body.trigger and (outcome := unseen(entry.body, goal.body)):
        return outcome
    if goal and test.kind == "enters":
        return Enters(test, entry.body, goal.body)
    where: Body | Array = goal.body if goal else names.place(test.goal, "marker")
    ticks = count()
    return walk(
        test,
        walker_of(subject.scene, entry),
        where,
        lambda: progress(1 - HALF_WAY / (HALF_WAY + next(ticks))),
    )


def _part_of(progress: Progress, part: int, parts: int) -> Progress:
    return lambda share: progress((part + share) / parts)


def _played(tests: Sequence[Playtest], outcomes: dict[Playtest, Outcome]) -> list[Played]:
    pairs = ((test, outcomes[test]) for test in tests)
    return [
        Played(test.claim, each.passed, each.text, each.trail, each.remedy) for test, each in pairs
    ]


def _incomplete(test: Playtest, outcome: Outcome) -> Finding:
    message = f'The playtest "{test.claim}" was not run. {outcome.text}'
    return Finding("playtest-incomplete", "warning", test.body, message, outcome.remedy)


def _failed(test: Playtest, outcome: Outcome, names: Names) -> Finding:
    return Finding(
        "playtest-failed",
        "error",
        names.body(test.body, "body").name,
        f'The playtest "{test.claim}" fails. {outcome.text}',
        outcome.remedy,
        position=outcome.trail[-1],
        others=outcome.others,
    )
