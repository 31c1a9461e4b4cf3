"""What a run of the benchmark finds, and its JSON. Units are metres, seconds and bytes."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field

from grading import Grade

BASELINE = "blender"
OURS = "rigidkit"


@dataclass(frozen=True)
class Result:
    """One engine on one scene: either costs and a grade, or why it cannot run the scene."""

    scene: str
    engine: str
    cost: float | None = None  # CPU seconds for each simulated second, with building the world
    stepping: float | None = None  # the same without the building and the first frame
    grade: Grade | None = None
    runs: int = 1  # each cost is the least of so many
    refusal: str | None = None


@dataclass
class Results:
    versions: list[str] = field(default_factory=list)
    absent: dict[str, str] = field(default_factory=dict)  # why an engine could not be loaded
    results: list[Result] = field(default_factory=list)
    studies: dict[str, dict[str, float]] = field(default_factory=dict)

    def scenes(self) -> list[str]:
        return list(dict.fromkeys(result.scene for result in self.results))

    def find(self, scene: str, engine: str) -> Result | None:
        """The engine's result, if it ran the scene."""
        found = (r for r in self.results if (r.scene, r.engine) == (scene, engine) and r.cost)
        return next(found, None)

    def speed(self, result: Result) -> float | None:
        """How many times as fast as Blender on the same scene, if both ran it."""
        baseline = self.find(result.scene, BASELINE)
        return baseline.cost / result.cost if baseline and result.cost else None

    def to_json(self) -> str:
        rows = [asdict(result) | {"speed": self.speed(result)} for result in self.results]
        return json.dumps(asdict(self) | {"results": rows}, indent=2)

    @classmethod
    def from_json(cls, text: str) -> Results:
        data = json.loads(text)
        for row in data["results"]:
            del row["speed"]
            row["grade"] = row["grade"] and Grade(**row["grade"])
        return cls(**data | {"results": [Result(**row) for row in data["results"]]})
