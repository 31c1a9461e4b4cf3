"""Checks a level, and holds the findings against what was planted."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from rigidkit.exporter.findings import Finding, RigidKitError
from rigidkit.exporter.pipeline import checked
from rigidkit.exporter.source import Source

from . import figures, placing, running
from .fault import Fault
from .sound import sound_level

SOUND = "sound"
FAULTS = {
    fault.name: fault
    for module in (placing, figures, running)
    for fault in vars(module).values()
    if isinstance(fault, Fault)
}


@dataclass(frozen=True)
class Score:
    name: str  # of the fault, or SOUND
    seed: int
    culprits: Collection[str | None]
    alarms: Sequence[Finding]  # warnings and errors

    @property
    def found(self) -> bool:
        return any(alarm.code in FAULTS[self.name].codes for alarm in self.alarms)

    @property
    def blamed(self) -> bool:
        codes = FAULTS[self.name].codes
        return any(alarm.code in codes and alarm.object in self.culprits for alarm in self.alarms)

    @property
    def told_once(self) -> bool:
        """A playtest that fails by the fault is the artist's own question, and no repetition."""
        asked = "playtest-failed" not in FAULTS[self.name].codes
        told = [alarm for alarm in self.alarms if not (asked and alarm.code == "playtest-failed")]
        return self.blamed and len(told) == 1

    @property
    def is_perfect(self) -> bool:
        return not self.alarms if self.name == SOUND else self.told_once


def planted(name: str, seed: int) -> tuple[Source, Collection[str | None]]:
    """The level, and the objects that may be blamed for its fault."""
    random = Random(f"{name} {seed}")
    if name == SOUND:
        return sound_level(random)[0].source(), ()
    fault = FAULTS[name]
    level, parts = sound_level(random, fault.needs, fault.habits, fault.floors)
    culprits = fault.slip(level, parts)
    return level.source(), culprits


def score(name: str, seed: int) -> Score:
    source, culprits = planted(name, seed)
    try:
        _, findings, verdict = checked(source)
    except RigidKitError as refusal:
        return Score(name, seed, culprits, [refusal.finding])
    alarms = [each for each in (*findings, *verdict.findings) if each.severity != "note"]
    return Score(name, seed, culprits, alarms)
