"""What a run finds, and whether it shows the targets. Errors are shares of the mesh's diagonal."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from statistics import median

from targets import Verdict

OURS = "RigidKit"
COACD = "CoACD, defaults"
RECORDED = "CoACD, as recorded"  # at its defaults, in another run


@dataclass(frozen=True)
class Score:
    """One tool on one prop."""

    prop: str
    tool: str
    parts: int = 0
    numbers: int = 0  # stored
    indices: int = 0  # so many of the numbers are indices; none of a peer's are counted
    seconds: float = 0.0  # CPU
    error: float = 0.0  # by the judge
    own_error: float | None = None  # as the tool reports it
    kinds: dict[str, int] = field(default_factory=dict)
    failure: str | None = None  # why there are no figures

    @property
    def measures(self) -> int:
        """The numbers without indices, which is how CoACD's were recorded."""
        return self.numbers - self.indices


@dataclass(frozen=True)
class Large:
    """A fit of the mesh of 100,000 triangles."""

    name: str
    seconds: float = 0.0  # CPU
    peak_memory: int | None = None  # bytes, of the whole process; None where that is not known
    reason: str = ""
    failure: str | None = None


@dataclass
class Scores:
    max_parts: int
    versions: list[str] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    large: list[Large] = field(default_factory=list)

    def pairs(self, tool: str) -> list[tuple[Score, Score]]:
        """Our score and the tool's, on each prop where both have one."""
        theirs = {s.prop: s for s in self.scores if s.tool == tool and not s.failure}
        return [(s, theirs[s.prop]) for s in self.scores if s.tool == OURS and s.prop in theirs]

    def to_json(self) -> str:
        return json.dumps(asdict(self) | {"verdicts": list(map(asdict, verdicts(self)))}, indent=2)


def verdicts(found: Scores) -> Iterator[Verdict]:
    if pairs := found.pairs(RECORDED):
        yield _share("median parts at most half of CoACD's", pairs, "parts", 1 / 2)
        yield _share("median stored numbers at most a tenth of CoACD's", pairs, "measures", 1 / 10)
        timed = found.pairs(COACD)
        yield _share("median time at most a fiftieth of CoACD's", timed, "seconds", 1 / 50)
        slowest = max((ours for ours, _ in pairs), key=lambda score: score.seconds)
        measured = f"{slowest.seconds:.2f} s ({slowest.prop})"
        yield Verdict("no prop over 10 s", measured, slowest.seconds <= 10)
        ratio, prop = max((ours.error / theirs.error, ours.prop) for ours, theirs in pairs)
        yield Verdict("no prop over 1.1x its tolerance", f"{ratio:.2f}x ({prop})", ratio <= 1.1)
    for large in found.large:
        yield _large(large)


def _share(target: str, pairs: list[tuple[Score, Score]], figure: str, most: float) -> Verdict:
    if not pairs:
        return Verdict(target, "", None)
    ours, theirs = (median(getattr(s, figure) for s in side) for side in zip(*pairs, strict=True))
    measured = f"1/{theirs / ours:.1f} ({ours:.5g} against {theirs:.5g}, on {len(pairs)})"
    return Verdict(target, measured, ours <= most * theirs)


def _large(large: Large) -> Verdict:
    target = f"100,000 triangles, {large.name}: under 20 s and 1 GB"
    if large.failure:
        return Verdict(target, large.failure, False)
    if large.peak_memory is None:
        return Verdict(target, f"{large.seconds:.1f} s", None if large.seconds < 20 else False)
    measured = f"{large.seconds:.1f} s, {large.peak_memory / 1e6:.0f} MB ({large.reason})"
    return Verdict(target, measured, large.seconds < 20 and large.peak_memory < 1e9)
