"""A Scene made fit for a target, with a finding for each change and loss."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...engine import Collider
from ..assembly import ObjectProgress
from ..findings import Finding
from ..scene import Scene, SceneBody
from ..settings import Metrics
from ..shapes.request import Progress
from . import telling
from .abilities import Converted
from .conversions import Conversion, Means, within_budget
from .features import Feature
from .target import Target

# The error in metres that each conversion left, by its feature. None stands for the hull budget.
Errors = dict[Feature | None, float]
Steps = tuple[tuple[Feature | None, Conversion], ...]


def adapt(
    scene: Scene, target: Target, metrics: Metrics, progress: ObjectProgress | None = None
) -> tuple[Scene, tuple[Finding, ...]]:
    """`scene` with only such colliders as `target` holds, and all that the artist should know."""

    def report(index: int, share: float) -> None:
        if progress is not None:
            progress(index + share, len(scene.bodies))

    findings: list[Finding] = []
    scene = target.prepare(scene, findings)
    converter = _Converter(scene, target, metrics)
    bodies: list[SceneBody] = []
    for index, entry in enumerate(scene.bodies):
        body, errors = converter.body(entry, partial(report, index))
        bodies.append(body)
        findings += (telling.converted(target, key, entry.name, errors[key]) for key in errors)
    findings += telling.other_changes(scene, target)
    return replace(scene, bodies=tuple(bodies)), tuple(findings)


class _Converter:
    """Converts each distinct collider once."""

    def __init__(self, scene: Scene, target: Target, metrics: Metrics) -> None:
        self._steps: Steps = ()
        self._only: dict[Feature | None, set[str | None]] = {}  # the bodies that a step is for
        for feature, ability in target.abilities.items():
            if isinstance(ability, Converted) and ability.by:
                self._steps += ((feature, ability.by),)
                if ability.only:
                    self._only[feature] = set(ability.only.users(scene))
        self._steps += ((None, within_budget),)
        self._metrics = replace(metrics, max_hull_vertices=target.hull_vertices)
        self._known: dict[tuple[Collider, Steps], tuple[list[Collider], Errors]] = {}

    def body(self, entry: SceneBody, progress: Progress) -> tuple[SceneBody, Errors]:
        """Its mass, centre and inertia stay those of the shapes that it had."""
        spared = {feature for feature, names in self._only.items() if entry.name not in names}
        steps = tuple(step for step in self._steps if step[0] not in spared)
        colliders: list[Collider] = []
        errors: Errors = {}
        for collider in entry.body.colliders:
            if (collider, steps) not in self._known:
                progress(0.0)
                means = Means(self._metrics, progress)
                self._known[collider, steps] = _convert(collider, steps, means)
            parts, own = self._known[collider, steps]
            colliders += parts
            errors |= {key: max(error, errors.get(key, 0.0)) for key, error in own.items()}
        if not errors:
            return entry, errors
        return replace(entry, body=replace(entry.body, shape=colliders)), errors


def _convert(collider: Collider, steps: Steps, means: Means) -> tuple[list[Collider], Errors]:
    """By the first step that applies. Its parts may need others, whose errors add to its own."""
    for index, (feature, conversion) in enumerate(steps):
        if made := conversion(collider, means):
            others = steps[:index] + steps[index + 1 :]
            results = [_convert(part, others, means) for part in made.colliders]
            later = max((error for _, errors in results for error in errors.values()), default=0.0)
            return [part for parts, _ in results for part in parts], {feature: made.error + later}
    return [collider], {}
