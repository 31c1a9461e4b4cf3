"""All checks, in their order."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..findings import Finding
from ..playtests.playing import play
from ..silencing import audible
from .budgets import exceeded, totals_of
from .colliders import stray_colliders
from .cracks import cracks
from .joints import broken_joints, unless_let_go
from .layers import lonely_bodies
from .masses import absurd_bodies
from .overlaps import overlaps
from .ratios import extreme_ratios
from .subject import Subject
from .trial.running import run_trial
from .verdict import Verdict, passes
from .wedges import wedged

_AT_REST = (
    absurd_bodies,
    lonely_bodies,
    stray_colliders,
    overlaps,
    cracks,
    broken_joints,
    extreme_ratios,
)


def check(
    subject: Subject,
    earlier: Sequence[Finding] = (),
    progress: Callable[[float], None] = lambda share: None,
) -> Verdict:
    """`progress` cancels the work by raising.

    `earlier` came up in making the Scene. It has the silenced findings too, so that the checks
    keep quiet about what follows from those.
    """
    found: list[Finding] = []
    for number, look in enumerate(_AT_REST):
        progress(0.2 * number / len(_AT_REST))
        found += unless_let_go(subject.found_by(look), earlier, subject)
    totals = totals_of(subject)
    found += exceeded(subject, totals)
    motion, in_trial = run_trial(subject, [*earlier, *found], lambda run: progress(0.2 + 0.5 * run))
    played, in_play = play(subject, lambda share: progress(0.7 + 0.3 * share))
    found += in_trial
    found += [*wedged(subject, [*earlier, *found]), *in_play]
    told = audible(found, subject.settings, subject.source)
    heard = audible(earlier, subject.settings, subject.source, subject.whole) + told
    silenced, strict = len(earlier) + len(found) - len(heard), subject.settings.checks.strict
    return Verdict(told, silenced, totals, motion, tuple(played), passes(heard, strict), strict)
