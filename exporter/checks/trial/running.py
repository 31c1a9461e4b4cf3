"""Running the level, and judging the run."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from ....engine import Explosion, ForceField, PathFollower
from ....engine.definitions import is_ever_dynamic
from ...findings import Finding
from ...scene import Scene
from ..subject import Subject
from ..verdict import Motion
from .causes import Causes
from .fall_findings import falls
from .fall_watch import Losses
from .falling import walkers_of
from .flinging import Flings
from .joints import Breaks, Tears
from .run import Run
from .settling import Settling
from .soft import SoftFaults
from .tunnels import Tunnels

MOST_SAMPLES = 300  # of the motion: about what a plot can show

_Sample = tuple[float, float, str, int]


def run_trial(
    subject: Subject, known: Sequence[Finding], progress: Callable[[float], None]
) -> tuple[Motion, list[Finding]]:
    """What follows from a `known` finding is not told again."""
    scene, seconds = subject.scene, subject.settings.checks.seconds
    ticks = math.floor(seconds * scene.settings.tick_rate + 1e-9)
    movable = any(is_ever_dynamic(entry.body) for entry in scene.bodies) or walkers_of(scene)
    if not ticks or not (movable or (scene.soft_bodies and scene.bodies)):
        return Motion(), []
    run = Run(subject)
    causes, losses = Causes(run, known), Losses(run)
    breaks, flings, tears = Breaks(run), Flings(run), Tears(run)
    tunnels, settling = Tunnels(run), Settling(run, seconds)
    soft = SoftFaults(run, losses)
    samples, last_cue = [_sample(run)], _last_cue(scene)
    for tick in range(ticks):
        progress(tick / ticks)
        run.advance()
        for watcher in (causes, breaks, flings, tears, tunnels, settling, losses, soft):
            watcher.watch()
        samples.append(_sample(run))
        if run.now.time > last_cue and not run.now.awake.any() and soft.are_done():
            break
    losses.close()
    causes.close()
    # Causes come before their effects: each of these is quiet about what an earlier one told.
    found = [*breaks.findings(causes), *flings.findings(causes), *tears.findings(causes)]
    found += soft.findings(causes)
    found += falls(run, losses, causes)
    found += settling.findings(causes)
    found += tunnels.findings(causes)
    return _motion(samples), found


def _last_cue(scene: Scene) -> float:
    """The time (s) after which nothing wakes a level that has come to rest."""
    cues = [0.0]
    for keys in (entry.body.keyframes for entry in scene.bodies):
        cues += [math.inf if keys.loop else float(keys.times[-1]), *keys.handovers] if keys else []
    for each in scene.surroundings:
        if isinstance(each, Explosion):
            cues.append(each.time or 0.0)
        elif isinstance(each, ForceField) and (each.keyframes or each.strengths):
            cues.append(math.inf)
    pausing = any(isinstance(each, PathFollower) for each in scene.controllers)
    return math.inf if pausing else max(cues)


def _sample(run: Run) -> _Sample:
    speeds = np.where(run.now.dynamic, run.speeds, -1)
    fastest = int(speeds.argmax())
    name = run.bodies[fastest].name if speeds[fastest] > 0 else ""
    awake = int(np.count_nonzero(run.now.dynamic & run.now.awake))
    return run.now.time, max(float(speeds[fastest]), 0.0), name, awake


def _motion(samples: list[_Sample]) -> Motion:
    """The first and the last, and the fastest of each stretch between, so that no peak is lost."""
    first, *between, last = samples
    stride = max(1, math.ceil(len(between) / (MOST_SAMPLES - 2)))
    stretches = (between[start : start + stride] for start in range(0, len(between), stride))
    peaks = (max(stretch, key=lambda sample: sample[1]) for stretch in stretches)
    return Motion(*zip(first, *peaks, last, strict=True))
