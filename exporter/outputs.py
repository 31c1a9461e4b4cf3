"""A Scene in each of the chosen formats, in two steps: without Blender, and then with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .assembly import ObjectProgress
from .assembly.digest import digest
from .findings import Finding, RigidKitError
from .formats import FORMATS, encode
from .playback.pieces import apart_from_skin
from .scene import Placement, Scene
from .settings import Metrics
from .source import Source
from .spelling import quote, suggest
from .targets.adaptation import adapt
from .targets.fractures import INFIX, pieces_apart
from .targets.known import TARGETS
from .targets.target import Order, Painter, Target
from .wording import counted

# Of each format's main file, by the format's name. A folder has none.
SUFFIXES = {name: each.suffix for table in (FORMATS, TARGETS) for name, each in table.items()}
# These take pieces as one skinned mesh, which the painter adds apart from the Scene's entries.
_WITH_SKINS = ("gltf", "godot")

Contents = dict[str, bytes]  # each file's, by what follows the stem in its path
PainterMaker = Callable[[Source, Scene, list[Finding]], Painter]


@dataclass(frozen=True)
class Draft:
    """An export, but for what only Blender can add. It can be made on any thread."""

    source: Source
    scene: Scene
    findings: tuple[Finding, ...]  # those of the Scene, in whatever format
    native: Contents
    adapted: Mapping[Target, tuple[Scene, tuple[Finding, ...]]]
    late: tuple[Finding, ...] = ()  # those that only an export comes upon, and no live model has
    clipped: Scene | None = None  # what the targets get, where clips stand for its soft bodies
    pieces: Draft | None = None  # those of its fractures, which the targets get in further files
    sift: Callable[[Iterable[Finding]], tuple[Finding, ...]] = tuple  # leaves out the silenced

    @property
    def content(self) -> str:
        """Such as "3 bodies and 1 animation"."""
        bodies = counted(len(self.scene.bodies), "body", "bodies")
        played = sum(bool(entry.clip or entry.keyframes) for entry in self.scene.scenery)
        if soft := len(self.scene.soft_bodies):
            bodies += (", " if played else " and ") + counted(soft, "soft body", "soft bodies")
        return f"{bodies} and {counted(played, 'animation')}" if played else bodies

    def finish(self, stem: str, painter_for: PainterMaker) -> tuple[Contents, tuple[Finding, ...]]:
        """All files, and the `late` findings and the formats'. Raises RigidKitError."""
        contents = dict(self.native)
        findings = list(self.late)
        painter = painter_for(self.source, self.clipped or self.scene, findings)
        for target, (scene, changes) in self.adapted.items():
            findings += changes
            contents |= target.write(Order(scene, stem, painter, findings))
        if self.pieces is not None:
            more, on_pieces = self.pieces.finish(stem + INFIX, painter_for)
            contents |= {INFIX + end: data for end, data in more.items()}
            findings += (each for each in on_pieces if each.object)  # the rest were told just now
        return contents, digest(self.sift(findings))


def draft_of(
    source: Source,
    scene: Scene,
    findings: tuple[Finding, ...],
    formats: Sequence[str],
    metrics: Metrics,
    progress: ObjectProgress | None = None,
    clipped: Scene | None = None,
) -> Draft:
    adapted = {
        target: adapt(_entries_for(target, clipped or scene), target, metrics, progress)
        for target in targets_among(formats)
    }
    pieces = None
    if adapted and (clipped or scene).pieces:
        names = [target.name for target in adapted]
        pieces = draft_of(source, pieces_apart(clipped or scene), (), names, metrics, progress)
    native = [name for name in formats if name in FORMATS]
    contents, late = (encode(scene, native), tuple(_standing(scene))) if native else ({}, ())
    return Draft(source, scene, findings, contents, adapted, late, clipped, pieces)


def targets_among(formats: Sequence[str]) -> list[Target]:
    """Raises RigidKitError for a format that is unknown."""
    for name in formats:
        check_format(name)
    return [TARGETS[name] for name in formats if name in TARGETS]


def _standing(scene: Scene) -> Iterator[Finding]:
    """Skins, and the actions of what is no body, which only the painter records."""
    for entry in scene.entries:
        is_free = isinstance(entry, Placement) and not entry.keyframes
        moves = (one.deforming == "skin" or (is_free and one.keyframed) for one in entry.sources)
        if not entry.clip and any(moves):
            yield Finding(
                "actions-left-out",
                "note",
                entry.name,
                "The JSON and binary formats leave out its actions, and keep its first pose.",
                "Export glTF or Godot. To move it as a whole, make it an Animated rigid body.",
            )


def _entries_for(target: Target, scene: Scene) -> Scene:
    return apart_from_skin(scene)[0] if target.name in _WITH_SKINS else scene


def placed(contents: Mapping[str, bytes], folder: Path, stem: str) -> dict[Path, bytes]:
    """By path. A folder's name ends in no dot: ".." would lead out, and Windows drops it."""
    inner = stem.rstrip(". ") or "_"
    return {
        folder / ((inner if end.startswith("/") else stem) + end): data
        for end, data in contents.items()
    }


def check_format(name: str) -> None:
    if name not in SUFFIXES:
        message = f"There is no format {quote(name)}."
        raise RigidKitError("format-unknown", message, suggest(name, SUFFIXES))
