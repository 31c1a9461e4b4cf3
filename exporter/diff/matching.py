"""Which thing of the old Scene is which of the new."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...engine import Joint
from ..scene import SceneBody
from ..soft.entry import SceneSoftBody
from .members import type_of

Key = Callable[[Any, Mapping[str, str]], Hashable]  # of a thing, and new names by the old
_PLACE_DIGITS = 3  # of a metre: a rename moves nothing, so a millimetre is ample


@dataclass(frozen=True)
class Matching:
    pairs: list[tuple[Any, Any]]
    removed: list[Any]
    added: list[Any]

    @property
    def renames(self) -> dict[str, str]:
        return {old.name: new.name for old, new in self.pairs if old.name != new.name}


def match_objects(old: Sequence[Any], new: Sequence[Any]) -> Matching:
    """By name; then what is alike and in the same place; then what is like nothing else."""
    counts = [Counter(map(_form, side)) for side in (old, new)]

    def one_of_a_kind(entry: Any, _: object) -> Hashable:
        form = _form(entry)
        return form if any(form) and counts[0][form] == counts[1][form] == 1 else None

    keys: list[Key] = [
        _name,
        lambda entry, _: (_place(entry), _form(entry)),
        lambda entry, _: entry.visual and (_place(entry), entry.visual),
        lambda entry, _: _solids(entry) and (_place(entry), _solids(entry)),
        one_of_a_kind,
    ]
    return _match(old, new, keys, {})


def match_attached(old: Sequence[Any], new: Sequence[Any], renames: Mapping[str, str]) -> Matching:
    """Joints, controllers or surroundings: by name, or else by what they act on."""
    keys: list[Key] = [
        _name,
        lambda thing, _: thing,  # so that unnamed ones of one kind may come in any order
        lambda thing, names: (
            type_of(thing),
            _ends(thing, names),
            getattr(thing, "position", None),
        ),
        lambda thing, names: None if _name(thing) else (type_of(thing), _ends(thing, names)),
        lambda thing, names: None if _name(thing) else _ends(thing, names),
    ]
    return _match(old, new, keys, renames)


def _match(
    old: Sequence[Any], new: Sequence[Any], keys: Sequence[Key], renames: Mapping[str, str]
) -> Matching:
    """Each key pairs off, in their order, those that are left. A key that is empty pairs none."""
    left, right = dict(enumerate(old)), dict(enumerate(new))
    pairs = {}
    for key in keys:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, thing in left.items():
            waiting[key(thing, renames)].append(index)
        for index, thing in list(right.items()):
            if (value := key(thing, {})) and waiting[value]:
                pairs[index] = left.pop(waiting[value].popleft()), right.pop(index)
    in_order = [pairs[index] for index in sorted(pairs)]
    return Matching(in_order, list(left.values()), list(right.values()))


def _name(thing: object, _: object = None) -> str:
    return getattr(thing, "name", "")


def _ends(thing: Any, renames: Mapping[str, str]) -> tuple[str, ...]:
    ends = (thing.body, thing.base) if isinstance(thing, Joint) else (getattr(thing, "body", None),)
    return tuple(renames.get(str(end), str(end)) for end in ends if end is not None)


def _solids(entry: object) -> tuple[object, ...]:
    if isinstance(entry, SceneSoftBody):
        return (entry.body.points.tobytes(),)
    colliders = entry.body.colliders if isinstance(entry, SceneBody) else ()
    return tuple(collider.shape for collider in colliders)


def _form(entry: Any) -> tuple[object, ...]:
    return _solids(entry), entry.visual


def _place(entry: Any) -> tuple[float, ...]:
    point = entry.body.points[0].tolist() if isinstance(entry, SceneSoftBody) else entry.position
    return tuple(round(value, _PLACE_DIGITS) for value in point)
