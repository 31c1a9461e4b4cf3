"""The last check, and what has been edited since. None of it is saved."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from ...exporter import pipeline
from ...exporter.assembly import ObjectProgress
from ...exporter.checks.verdict import Verdict
from ...exporter.findings import Finding
from ...exporter.fixes import Move
from ...exporter.scene import Scene
from ...exporter.settings import Settings
from ...exporter.source import Source, SourceMesh, SourceObject
from ..live.ledger import is_same
from ..read.layout import object_names
from ..settings.playtests import read_playtests, stored_playtests
from ..units import metres_per_unit


@dataclass(frozen=True)
class Edits:
    objects: frozenset[str] = frozenset()  # changed, added or gone
    settings: bool = False

    def __bool__(self) -> bool:
        return self.settings or bool(self.objects)

    def outdate(self, finding: Finding) -> bool:
        """Whether its fix could now be wrong. How far to move depends on the neighbours too."""
        others = finding.others if isinstance(finding.fix, Move) else ()
        return not self.objects.isdisjoint((finding.object, *others))


@dataclass(eq=False)
class Result:
    source: Source
    settings: Settings
    earlier: tuple[Finding, ...]  # those that came up in making the Scene
    verdict: Verdict
    is_whole: bool = True  # and not of one collection
    _alike: dict[str, SourceObject] = field(default_factory=dict)  # as last found unchanged

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.earlier + self.verdict.findings

    def edits(self, now: Source, settings: Settings) -> Edits:
        """By content, so that a selection is no edit and an undo takes one back."""
        before = {item.name: item for item in self.source.objects}
        present = {item.name: item for item in now.objects}
        changed = before.keys() ^ present.keys() if self.is_whole else before.keys() - present
        for name in before.keys() & present.keys():
            if self._alike.get(name) is present[name] or _is_alike(before[name], present[name]):
                self._alike[name] = present[name]
            else:
                changed.add(name)
        is_set_anew = settings != self.settings or not is_same(_bare(now), _bare(self.source))
        return Edits(frozenset(changed), is_set_anew)

    def has_playtests_of(self, scene: Any) -> bool:
        """The live model does not follow these."""
        names = object_names() if len(stored_playtests(scene)) else {}
        stated = read_playtests(scene, metres_per_unit(scene), names)
        return not self.is_whole or stated == self.source.playtests


# By the scene's session_uid, which survives undo and is not used again in another file.
_last: dict[int, Result] = {}


def examine(
    source: Source, progress: ObjectProgress | None = None, *, is_whole: bool = True
) -> tuple[Scene, Result]:
    """For any thread. Raises RigidKitError."""
    settings = pipeline.settings_for(source)
    scene, earlier, verdict = pipeline.checked(source, progress=progress)
    return scene, Result(source, settings, earlier, verdict, is_whole)


def remember(result: Result) -> None:
    from .. import playtests  # late, as its panel needs the tab, which needs this module

    forget()
    source = result.source
    _last[source.scene_uid] = result
    if result.is_whole:
        playtests.remember(source.scene_uid, source.playtests, result.verdict.playtests)


def forget() -> None:
    _last.clear()


def last_result(scene: Any) -> Result | None:
    return _last.get(scene.session_uid)


def _is_alike(before: SourceObject, now: SourceObject) -> bool:
    """One more silence only hides a finding, which needs no new check."""
    if now.game.silenced > before.game.silenced:
        now = replace(now, game=replace(now.game, silenced=before.game.silenced))
    if before.mesh and now.mesh and _has_same_faces(before.mesh, now.mesh):
        now = replace(now, mesh=before.mesh)
    return is_same(before, now)


def _has_same_faces(before: SourceMesh, now: SourceMesh) -> bool:
    """No check looks at UVs or colours, and each reading gives a soft body a new mesh."""
    names = ("positions", "triangles", "slots")
    return all(is_same(getattr(before, name), getattr(now, name)) for name in names)


def _bare(source: Source) -> Source:
    return replace(source, objects=(), playtests=(), findings=(), path="", scene="")
