"""What came of the last run of each playtest. None of it is saved."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...exporter.playtests.statement import Played, Playtest
from ..read.layout import object_names
from ..read.text import name_of
from ..settings.playtests import read_playtest
from ..units import metres_per_unit

# By the scene's session_uid, which survives undo, and then by what was stated: a playtest that is
# edited has no result, and one that is edited back has it again.
_last: dict[int, dict[Playtest, Played]] = {}


def remember(scene_uid: int, tests: Sequence[Playtest], played: Sequence[Played]) -> None:
    forget()
    _last[scene_uid] = dict(zip(tests, played, strict=True))


def forget() -> None:
    _last.clear()


def has_results(scene: Any) -> bool:
    return bool(_last.get(scene.session_uid))


def stated(scene: Any, item: Any) -> Playtest:
    """Only a linked object can need another name than its own, which takes a look at all."""
    objects = [obj for obj in (item.body, item.goal) if obj]
    is_linked = any(obj.library for obj in objects)
    names = object_names() if is_linked else {obj: name_of(obj) for obj in objects}
    return read_playtest(item, metres_per_unit(scene), names)


def result_of(scene: Any, item: Any) -> Played | None:
    if not (item.enabled and has_results(scene)):
        return None
    return _last[scene.session_uid].get(stated(scene, item))
