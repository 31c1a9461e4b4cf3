"""What a check comes to."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..findings import Finding
from ..playtests.statement import Played


@dataclass(frozen=True)
class Total:
    name: str  # its key under [budgets]
    label: str  # such as "Dynamic bodies"
    amount: int
    budget: int | None = None


@dataclass(frozen=True)
class Motion:
    """The trial run, sampled. All four are as long as each other; empty if nothing can move."""

    times: tuple[float, ...] = ()  # s
    speeds: tuple[float, ...] = ()  # m/s of the fastest dynamic body
    fastest: tuple[str, ...] = ()  # its name
    awake: tuple[int, ...] = ()  # dynamic bodies


@dataclass(frozen=True)
class Verdict:
    findings: tuple[Finding, ...] = ()  # the checks' own
    silenced: int = 0  # how many more there were
    totals: tuple[Total, ...] = ()
    motion: Motion = field(default_factory=Motion)
    playtests: tuple[Played, ...] = ()
    passed: bool = True  # by these findings and by those that came up in making the Scene
    strict: bool = False


def passes(findings: Iterable[Finding], strict: bool) -> bool:
    failing = ("error", "warning") if strict else ("error",)
    return not any(finding.severity in failing for finding in findings)
