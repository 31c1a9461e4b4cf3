"""A target's abilities as findings. Each code is the target's name and a feature's key."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from ..findings import Finding
from ..scene import Scene
from ..shapes.traits import MAX_TOLERANCE
from ..wording import error_text
from .abilities import Converted, Lost
from .features import FEATURES, Feature
from .target import Target

BUDGET_KEY = "hull-budget"


def converted(target: Target, feature: Feature | None, name: str | None, error: float) -> Finding:
    """With no `feature`, of a hull that was cut to the target's budget."""
    severity: Literal["warning", "note"] = "note"
    if feature is None:
        key, most = BUDGET_KEY, target.hull_vertices
        sentence = f"A hull is cut to {most} vertices for {target.title}"
        remedy = f"To preview what is exported, set max_hull_vertices to {most} or fewer."
    else:
        ability = target.abilities[feature]
        assert isinstance(ability, Converted)
        key, remedy, severity = feature.key, ability.remedy, ability.severity
        sentence = f"{_subject(feature, ability)} becomes {ability.into} in {target.title}"
    if error > MAX_TOLERANCE:  # more than any fit is allowed unless the artist says so
        severity = "warning"
    off = f", up to {error_text(error)} off" if error else ""
    return Finding(code_of(target, key), severity, name, f"{sentence}{off}.", remedy)


def other_changes(scene: Scene, target: Target) -> Iterator[Finding]:
    """What the writer converts, and what is left out."""
    groups: dict[Lost, list[Feature]] = defaultdict(list)
    for feature in FEATURES:
        ability = target.abilities[feature]
        if isinstance(ability, Converted) and not ability.by:
            names = _users(scene, feature, ability)
            yield from (converted(target, feature, name, 0.0) for name in names)
        elif isinstance(ability, Lost) and (names := _users(scene, feature, ability)):
            if ability.key:
                groups[ability].append(feature)
            else:
                yield from (_lost(target, [feature], ability, name) for name in names)
    yield from (_lost(target, features, ability, None) for ability, features in groups.items())


def code_of(target: Target, key: str) -> str:
    return f"{target.name}-{key}"


def codes_of(target: Target) -> set[str]:
    """All that this module can tell of `target`."""
    keys = {BUDGET_KEY}
    for feature, ability in target.abilities.items():
        if isinstance(ability, Converted | Lost):
            keys.add((isinstance(ability, Lost) and ability.key) or feature.key)
    return {code_of(target, key) for key in keys}


def _users(scene: Scene, feature: Feature, ability: Converted | Lost) -> list[str | None]:
    return list((ability.only or feature).users(scene))


def _lost(target: Target, features: Sequence[Feature], ability: Lost, name: str | None) -> Finding:
    subjects = [_subject(feature, ability) for feature in features]
    message = f"{subjects[0]} is left out of the {target.title} export, so {ability.outcome}."
    if others := "; ".join(subject[0].lower() + subject[1:] for subject in subjects[1:]):
        message += f" Also left out: {others}."
    code = code_of(target, ability.key or features[0].key)
    return Finding(code, ability.severity, name, message, ability.remedy)


def _subject(feature: Feature, ability: Converted | Lost) -> str:
    return ability.only.what if ability.only else feature.title
